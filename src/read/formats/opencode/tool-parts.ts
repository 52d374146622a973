import { CANCELLED, type CallResult } from "../../../core/outcome.js";
import { asText, dig, listAt, nameAt, toName } from "../../../text/json.js";
import {
  denied,
  exited,
  failedAs,
  failedWith,
  type Markers,
  resultByMarkers,
  toExitCode,
  unflaggedResult,
} from "../../helpers/results.js";
import { resultByStatus } from "../../helpers/statuses.js";
import { flaggedFailure } from "../../helpers/text-rule.js";
import { textOf } from "../../helpers/wrapping.js";

// Reads one tool part of OpenCode, which holds both a call and its result.

export const OPENCODE_MARKERS: Markers = [
  ["denied", /^(Error: )?(The user rejected permission|The user has specified a rule|Permission denied: [\w.-]+$)/],
  ["cancelled", /^Tool execution aborted/],
  ["args", /^(Error: )?The \S+ tool was called with invalid arguments/],
];

export function isToolPart(part: unknown): part is Record<string, unknown> {
  return dig(part, "type") === "tool";
}

export interface ToolCall {
  id: string | undefined;
  tool: unknown;
  args: unknown;
  result: CallResult;
  metadata: unknown;
  start: unknown;
}

/**
 * A part is usually one call. But version 2 calls MCP tools from a script, and then we count the calls that the
 * script made.
 */
export function toolCallsIn(part: Record<string, unknown>): ToolCall[] {
  const call = ownCallOf(part);
  return call.tool === "execute" && call.result.outcome === "ok" ? callsOfScript(call) : [call];
}

/**
 * A script is `completed` even if it threw. Its metadata lists the calls that it made, but the only text is what the
 * script returned or threw.
 */
function callsOfScript(script: ToolCall): ToolCall[] {
  const made = listAt(script.metadata, "toolCalls");
  const text = script.result.message ?? "";
  const hasThrown = dig(script.metadata, "error") === true;
  const lastFailed = made.findLast((one) => dig(one, "status") === "error");

  const calls = made.map((one, index): ToolCall => {
    const isAboutThisCall = hasThrown ? one === lastFailed : made.length === 1;
    const result = resultByStatus(dig(one, "status"), isAboutThisCall ? text : "", unflaggedResult);
    // The script says `desk.search` for the tool that is otherwise called `desk_search`.
    const tool = nameAt(one, "tool")?.replaceAll(".", "_");
    return { ...script, id: `${script.id}/${index}`, tool, args: dig(one, "input"), result };
  });
  if (hasThrown && !lastFailed) return [...calls, { ...script, result: failedWith(text) }];
  return calls.length > 0 ? calls : [script];
}

/** Where a value can be in two places, the first is version 1's and the second is version 2's. */
function ownCallOf(part: Record<string, unknown>): ToolCall {
  const { state } = part;
  const id = toName(part.callID ?? part.id);
  const tool = part.tool ?? part.name;
  const args = dig(state, "input");
  const start = dig(state, "time", "start") ?? dig(part, "time", "created");
  // The stream of version 2 nests the metadata one level deeper.
  const metadata = dig(state, "metadata", "metadata") ?? dig(state, "metadata");

  // Version 1 logs broken JSON and an unknown tool as a completed call of a tool named `invalid`.
  if (tool === "invalid" && nameAt(args, "tool")) {
    const result = flaggedFailure(asText(dig(args, "error")));
    return { id, tool: dig(args, "tool"), args: undefined, result, metadata, start };
  }
  return { id, tool, args, result: resultOf(Object(state), metadata), metadata, start };
}

function resultOf({ status, output, content, error }: Record<string, unknown>, metadata: unknown): CallResult {
  const text = asText(dig(error, "message") ?? error ?? output ?? textOf(content));
  if (dig(error, "type") === "permission.rejected") return denied(text);
  if (dig(error, "type") === "aborted") return CANCELLED;
  const byMarker = status === "error" ? resultByMarkers(OPENCODE_MARKERS, text) : undefined;
  return byMarker ?? resultByStatus(status, text, () => completedResult(text, metadata));
}

/** A command is `completed` whatever its exit code. If it was stopped, it has none. */
function completedResult(text: string, metadata: unknown): CallResult {
  const exit = dig(metadata, "exit");
  const ending = text.slice(-300);
  if (dig(metadata, "timeout") === true || (exit === null && ending.includes("exceeding timeout"))) {
    return failedAs("error", `The command timed out.\n${text}`);
  }
  if (exit === null) return ending.includes("User aborted the command") ? CANCELLED : failedAs("error", text);
  const code = toExitCode(exit);
  return code === undefined ? unflaggedResult(text) : exited(code, text.replace(/\n?Exited with code \d+$/, ""));
}
