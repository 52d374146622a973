import type { Result } from "../../model/call.js";
import { DENIED } from "../../model/call.js";
import { asText, dig, firstOf, listAt, nameAt, toName } from "../../text/json.js";
import { parseTime } from "../../text/time.js";
import { resultByText, textOf } from "../kit/results.js";

export interface Message {
  role: "user" | "assistant" | "tool" | "system";
  /** What it holds apart from calls and results. */
  said: unknown[];
  calls: MessageCall[];
  results: MessageResult[];
  /** An item of the Responses API. Adjacent ones are one model response. */
  isItem: boolean;
  time: number | undefined;
  model: string | undefined;
}

export interface MessageCall {
  id: string | undefined;
  name: unknown;
  args: unknown;
}

export interface MessageResult {
  id: string | undefined;
  text: string;
  flag: "failed" | "denied" | undefined;
}

const ROLES = new Map<unknown, Message["role"]>([
  ["user", "user"],
  ["human", "user"],
  ["assistant", "assistant"],
  ["ai", "assistant"],
  ["tool", "tool"],
  ["function", "tool"],
  ["system", "system"],
  ["developer", "system"],
]);
const CALL_ITEMS = new Set<unknown>(["function_call", "custom_tool_call"]);
const RESULT_ITEMS = new Set<unknown>(["function_call_output", "custom_tool_call_output"]);
const CALL_PARTS = new Set<unknown>(["tool_use", "tool-call", "tool_call"]);
const RESULT_PARTS = new Set<unknown>(["tool_result", "tool-result", "tool_call_response"]);

function roleOf(value: unknown): Message["role"] | undefined {
  const type = dig(value, "type");
  if (CALL_ITEMS.has(type)) return "assistant";
  if (RESULT_ITEMS.has(type)) return "tool";
  const role = ROLES.get(dig(value, "role") ?? (dig(value, "content") === undefined ? undefined : type));
  return firstOf(value, "content", "parts", "tool_calls", "function_call") === undefined && role !== "tool"
    ? undefined
    : role;
}

export function isMessage(value: unknown): boolean {
  return roleOf(value) !== undefined;
}

/** Undefined for anything that is not a message, such as a reasoning item. */
export function readMessage(value: unknown): Message | undefined {
  const role = roleOf(value);
  if (!role) return undefined;
  const type = dig(value, "type");
  const parts = [firstOf(value, "content", "parts") ?? []].flat();
  const resultParts = parts.filter((part) => RESULT_PARTS.has(dig(part, "type")));
  const callParts = parts.filter((part) => CALL_PARTS.has(dig(part, "type")));
  const isResult = role === "tool" && resultParts.length === 0;
  const calls = role === "assistant" ? callsIn(value, callParts) : [];
  return {
    role,
    said: isResult
      ? []
      : parts.filter((part) => !RESULT_PARTS.has(dig(part, "type")) && !CALL_PARTS.has(dig(part, "type"))),
    calls: calls.map(callFields),
    results: (isResult ? [value] : resultParts).flatMap(resultsOf),
    isItem: CALL_ITEMS.has(type) || type === "message",
    time: parseTime(dig(value, "timestamp")),
    model: nameAt(value, "model"),
  };
}

export function resultOfMessage({ text, flag }: MessageResult): Result {
  return flag === "denied" ? DENIED : resultByText(text, flag === "failed");
}

function callsIn(message: unknown, callParts: unknown[]): unknown[] {
  if (CALL_ITEMS.has(dig(message, "type"))) return [message];
  // LangChain lists a call both here and in the content.
  const listed = [...listAt(message, "tool_calls"), ...listAt(message, "invalid_tool_calls")];
  if (listed.length > 0) return listed;
  const legacy = dig(message, "function_call");
  return legacy ? [legacy] : callParts;
}

function callFields(call: unknown): MessageCall {
  const named = firstOf(call, "function", "custom") ?? call;
  const id = toName(firstOf(call, "call_id", "toolCallId", "id"));
  return { id, name: firstOf(named, "name", "toolName"), args: firstOf(named, "arguments", "input", "args") };
}

function resultsOf(value: unknown): MessageResult[] {
  // The AI SDK wraps a result as { type, value }.
  const wrapper = dig(value, "type") === "tool-result" ? nameAt(value, "output", "type") : undefined;
  const content = wrapper ? dig(value, "output", "value") : firstOf(value, "content", "output", "result", "response");
  const flagged = firstOf(value, "is_error", "isError", "error") === true || dig(value, "status") === "error";
  const failed = flagged || wrapper?.startsWith("error-") ? "failed" : undefined;
  const flag = wrapper === "execution-denied" ? "denied" : failed;
  const ids = [firstOf(value, "tool_call_id", "tool_call_ids", "call_id", "tool_use_id", "toolCallId", "id")].flat();
  return ids.map((id) => ({ id: asText(id) || undefined, text: textOf(content), flag }));
}
