// One message of any dialect (OpenAI Chat and Responses, Anthropic, Vercel AI SDK, LangChain, OpenTelemetry GenAI)
// in one shape. Message histories and traces both hold them.
import * as z from "zod";
import type { Result } from "../call.js";
import { asText } from "../excerpt.js";
import { parseTime } from "../time.js";
import { anything, dig, label, labelAt, listAt, toolName } from "./fields.js";
import type { Sink } from "./format.js";
import { judgeByText, textOf } from "./results.js";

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

const messageCall = z.object({ id: label, name: toolName, args: anything });
export type MessageCall = z.output<typeof messageCall>;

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
  return first(value, "content", "parts", "tool_calls", "function_call") === undefined && role !== "tool"
    ? undefined
    : role;
}

export function isMessage(value: unknown): boolean {
  return roleOf(value) !== undefined;
}

/** Undefined for anything that is not a message, such as a reasoning item. */
export function readMessage(sink: Sink, value: unknown, line: number): Message | undefined {
  const role = roleOf(value);
  if (!role) return undefined;
  const type = dig(value, "type");
  const parts = [first(value, "content", "parts") ?? []].flat();
  const resultParts = parts.filter((part) => RESULT_PARTS.has(dig(part, "type")));
  const callParts = parts.filter((part) => CALL_PARTS.has(dig(part, "type")));
  const isResult = role === "tool" && resultParts.length === 0;
  const calls = role === "assistant" ? callsIn(value, callParts) : [];
  return {
    role,
    said: isResult
      ? []
      : parts.filter((part) => !RESULT_PARTS.has(dig(part, "type")) && !CALL_PARTS.has(dig(part, "type"))),
    calls: calls.flatMap((call) => sink.check(messageCall, callFields(call), line) ?? []),
    results: (isResult ? [value] : resultParts).flatMap(resultsOf),
    isItem: CALL_ITEMS.has(type) || type === "message",
    time: parseTime(dig(value, "timestamp")),
    model: labelAt(value, "model"),
  };
}

export function judgeResult(sink: Sink, { text, flag }: MessageResult): Result {
  return flag === "denied" ? { outcome: "denied" } : judgeByText(sink, text, flag === "failed");
}

function callsIn(message: unknown, callParts: unknown[]): unknown[] {
  if (CALL_ITEMS.has(dig(message, "type"))) return [message];
  // LangChain lists a call both here and in the content.
  const listed = [...listAt(message, "tool_calls"), ...listAt(message, "invalid_tool_calls")];
  if (listed.length > 0) return listed;
  const legacy = dig(message, "function_call");
  return legacy ? [legacy] : callParts;
}

function callFields(call: unknown): unknown {
  const named = first(call, "function", "custom") ?? call;
  const id = first(call, "call_id", "toolCallId", "id");
  return { id, name: first(named, "name", "toolName"), args: first(named, "arguments", "input", "args") };
}

function resultsOf(value: unknown): MessageResult[] {
  // The AI SDK wraps a result as { type, value }.
  const wrapper = dig(value, "type") === "tool-result" ? labelAt(value, "output", "type") : undefined;
  const content = wrapper ? dig(value, "output", "value") : first(value, "content", "output", "result", "response");
  const flagged = first(value, "is_error", "isError", "error") === true || dig(value, "status") === "error";
  const failed = flagged || wrapper?.startsWith("error-") ? "failed" : undefined;
  const flag = wrapper === "execution-denied" ? "denied" : failed;
  const ids = [first(value, "tool_call_id", "tool_call_ids", "call_id", "tool_use_id", "toolCallId", "id")].flat();
  return ids.map((id) => ({ id: asText(id) || undefined, text: textOf(content), flag }));
}

/** The dialects name one thing in several ways. */
function first(value: unknown, ...keys: string[]): unknown {
  for (const key of keys) {
    const found = dig(value, key);
    if (found !== undefined && found !== null) return found;
  }
  return undefined;
}
