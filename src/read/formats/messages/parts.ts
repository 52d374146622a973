// Finds the calls and results in one part of a message, however its SDK writes them.
import type { CallResult } from "../../../core/outcome.js";
import { asText, dig, firstOf, isNonEmpty, isObject, listAt, nameAt, toName } from "../../../text/json.js";
import { denied, exited, failedAs, notUnderstood, toExitCode, unflaggedResult } from "../../helpers/results.js";
import { resultByStatus } from "../../helpers/statuses.js";
import { flaggedFailure } from "../../helpers/text-rule.js";
import { isBareBlocks, textOf } from "../../helpers/wrapping.js";
import { claudeErrorResult } from "../claude.js";

export interface PartCall {
  /** The object that it was read from. */
  node: unknown;
  id: string | undefined;
  name: string | undefined;
  args: unknown;
  server: string | undefined;
}

export interface PartResult {
  node: unknown;
  id: string | undefined;
  /** The tool's name, which helps to match a result that has no id. */
  name: string | undefined;
  result: CallResult;
  /** It is an MCP result whose `isError` the framework has dropped. */
  lostFlag?: boolean;
}

export interface CallsAndResults {
  calls: PartCall[];
  results: PartResult[];
}

const CALL_ID = ["call_id", "callId", "toolCallId", "tool_call_id", "tool_call_ids", "tool_use_id", "toolUseId", "id"];
const NAME = ["name", "toolName", "tool_name"];
const CONTENT = ["content", "output", "result", "response", "value"];

const CALL_TYPES = new Set([
  "tool_use",
  "mcp_tool_use",
  "tool-call",
  "tool_call",
  "tool-input-available",
  "tool-input-error",
  "function_call",
  "custom_tool_call",
  "mcp_call",
]);
const RESULT_TYPES = new Set([
  "tool_result",
  "mcp_tool_result",
  "tool-result",
  "tool-error",
  "tool-return",
  "retry-prompt",
  "tool_call_response",
  "tool-input-error",
  "tool-output-available",
  "tool-output-error",
  "tool-output-denied",
  "function_call_output",
  "function_call_result",
  "custom_tool_call_output",
  "shell_call_output",
  "local_shell_call_output",
  "apply_patch_call_output",
  "mcp_call",
]);
/** In the Responses API, these items have no name. Their type says which tool they call. */
const TOOL_ITEMS = new Map([
  ["shell_call", "shell"],
  ["local_shell_call", "shell"],
  ["apply_patch_call", "apply_patch"],
]);

/** Returns the call's name, with its `namespace` in front if it has one. */
export function qualifiedName(call: unknown): string | undefined {
  const [name, namespace] = [toName(firstOf(call, ...NAME)), nameAt(call, "namespace")];
  return name && namespace ? `${namespace.replace(/__$/, "")}__${name}` : name;
}

export function callIn(node: unknown, name?: string): PartCall {
  const inner = firstOf(node, "function", "custom");
  const named = isObject(inner) ? inner : node;
  return {
    node,
    id: toName(firstOf(node, ...CALL_ID)),
    // In Inspect's logs, `function` is the name itself.
    name: name ?? qualifiedName(named) ?? toName(inner),
    args: firstOf(named, "arguments", "input", "args", "rawInput", "action", "operation"),
    server: toName(firstOf(node, "server_label", "server_name")),
  };
}

/**
 * Returns nothing if the object has none of a result's keys, so that what we do not understand never counts as a
 * success.
 */
export function resultsIn(node: unknown, body: unknown = node): PartResult[] {
  if (!isObject(body) || ![...CONTENT, "error", "errorText", "status", "type"].some((key) => key in body)) return [];
  const ids = [firstOf(body, ...CALL_ID)].flat().map(toName);
  if (ids[0] === undefined && !CONTENT.some((key) => key in body)) return [];
  const result = resultOf(body);
  // OpenAI Agents keeps the blocks as they are, and gives a result of its own tools as one.
  const content = firstOf(body, ...CONTENT);
  const lostFlag = (typeof content === "string" || body.type === "function_call_result") && isBareBlocks(content);
  return ids.map((id) => ({ node, id, name: toName(firstOf(body, ...NAME)), result, lostFlag }));
}

/** Returns undefined if the part is neither a call nor a result. */
export function readPart(part: unknown): CallsAndResults | undefined {
  if (!isObject(part)) return undefined;
  // Gemini and Bedrock have no `type`. They say what a part is with its key.
  const call = firstOf(part, "functionCall", "function_call", "toolUse");
  const result = firstOf(part, "functionResponse", "function_response", "toolResult");
  if (call || result) return { calls: call ? [callIn(call)] : [], results: resultsIn(result) };

  const type = asText(part.type ?? part.part_kind);
  // Pydantic AI also sends a retry prompt when it rejects the model's final answer, which is not a tool call.
  if (type === "retry-prompt" && !part.tool_name) return { calls: [], results: [] };
  if (type === "tool-approval-response" && part.approved === false && isObject(part.toolCall))
    return { calls: [], results: [{ ...callIn(part.toolCall), node: part, result: denied() }] };
  const invocation = type === "tool-invocation" ? part.toolInvocation : part;
  if (/^(tool-|dynamic-tool$)/.test(type) && nameAt(invocation, "state"))
    return readInvocation(part, Object(invocation), type);
  const isCall = CALL_TYPES.has(type) || TOOL_ITEMS.has(type);
  if (!isCall && !RESULT_TYPES.has(type)) return undefined;
  return {
    calls: isCall ? [callIn(part, TOOL_ITEMS.get(type))] : [],
    results: RESULT_TYPES.has(type) ? resultsIn(part) : [],
  };
}

/** In the UI messages of the AI SDK and of Mastra, a single part holds both a call and its result. */
function readInvocation(node: unknown, part: Record<string, unknown>, type: string): CallsAndResults {
  const call = { ...callIn(part, toName(part.toolName) ?? type.slice("tool-".length)), node };
  const state = asText(part.state);
  const isOpen = /^(input-|approval-|call$|partial-call$)/.test(state);
  const isRefused = state === "output-denied" || dig(part, "approval", "approved") === false;
  const known = /^(output-available|output-error|result)$/.test(state)
    ? resultOf({ ...part, type: state })
    : notUnderstood(`a part in the state "${state}"`);
  return {
    calls: [call],
    results: isOpen && !isRefused ? [] : [{ node, id: call.id, name: call.name, result: isRefused ? denied() : known }],
  };
}

/** The AI SDK wraps a result as `{ type, value }`, with one of these types. */
const WRAPPERS = /^(text|json|content|error-text|error-json|execution-denied)$/;

function resultOf(body: Record<string, unknown>): CallResult {
  const { error, output, extra } = body;
  const wrapper = WRAPPERS.exec(asText(dig(output, "type")))?.[0];
  const kinds = `${body.type ?? body.part_kind} ${wrapper}`;
  const content = (wrapper && dig(output, "value")) ?? firstOf(body, ...CONTENT);
  const text = textOf(content);
  if (/denied/.test(kinds) || dig(error, "type") === "approval") return denied();
  if (/retry-prompt/.test(kinds))
    return Array.isArray(content) ? failedAs("args", asText(content)) : flaggedFailure(text);
  if (dig(error, "type") === "parsing") return failedAs("args", asText(dig(error, "message")));

  const exception = dig(extra, "exception_info");
  const errorValue = [
    body.errorText,
    dig(error, "message") ?? dig(error, "cause", "message"),
    error === true ? undefined : error,
    exception,
  ].find(isNonEmpty);
  if (errorValue || /error/.test(kinds) || firstOf(body, "is_error", "isError", "error") === true) {
    const message = errorValue ? asText(errorValue) : text;
    return claudeErrorResult(message) ?? flaggedFailure(message);
  }
  const code = toExitCode(dig(extra, "returncode"));
  if (code !== undefined) return exited(code, asText(dig(extra, "raw_output")) || text);
  if (body.type === "shell_call_output") return commandsResult(listAt(output));
  const status = body.status ?? body.outcome;
  return status === undefined || status === null
    ? unflaggedResult(text)
    : resultByStatus(status, text, unflaggedResult);
}

/** In the Responses API, one shell call runs several commands. The first that fails decides the result. */
function commandsResult(runs: unknown[]): CallResult {
  const codeOf = (run: unknown): number | undefined =>
    toExitCode(firstOf(dig(run, "outcome"), "exit_code", "exitCode"));
  const failed = runs.find((run) => codeOf(run) !== 0);
  const output = (failed ? [failed] : runs)
    .flatMap((run) => [dig(run, "stdout"), dig(run, "stderr")])
    .map(asText)
    .filter(Boolean)
    .join("\n");
  const code = failed ? codeOf(failed) : 0;
  return code !== undefined
    ? exited(code, output)
    : failedAs("error", `${nameAt(failed, "outcome", "type")}\n${output}`);
}
