// Every SDK writes messages in its own way. This reads them all into one shape, for message histories and traces alike.

import { asText, dig, firstOf, isObject, listAt, nameAt, parseJson, toName } from "../../../text/json.js";
import { parseTime } from "../../../text/time.js";
import { failedAs } from "../../helpers/results.js";
import { type CallsAndResults, callIn, readPart, resultsIn } from "./parts.js";

export interface Message extends CallsAndResults {
  role: "user" | "assistant" | "tool" | "system";
  /** Everything in the message other than its calls and results. */
  content: unknown[];
  /**
   * Some SDKs split a response into pieces. Neighbouring `item`s form one response. In a stream, a `step` starts a
   * response, and the `part`s after it belong to it.
   */
  form: "message" | "item" | "part" | "step";
  /** The id of the model's response. */
  id?: string | undefined;
  time?: number | undefined;
  model?: string | undefined;
  /** An error that has no call id, but names its tool in its text. */
  unmatchedError?: string;
}

const ROLES = new Map<string, Message["role"]>([
  ...["user", "human", "request"].map((name) => [name, "user"] as const),
  ...["assistant", "ai", "model", "response"].map((name) => [name, "assistant"] as const),
  ...["tool", "function"].map((name) => [name, "tool"] as const),
  ...["system", "developer"].map((name) => [name, "system"] as const),
]);
const STEP_MARK = /^(start-step|step-start)$/;

/** Takes a message out of the wrapper that its framework put around it, and finds its role. */
function unwrapMessage(value: Record<string, unknown>): {
  body: Record<string, unknown>;
  role: Message["role"] | undefined;
} {
  const { type, content } = value;
  // LangChain has two ways to serialise a message.
  if (type === "constructor" && isObject(value.kwargs))
    return { body: value.kwargs, role: roleOf(listAt(value, "id").at(-1)) };
  if (isObject(value.data) && "content" in value.data && roleOf(type)) return { body: value.data, role: roleOf(type) };
  // This is an event of Google's ADK, or a message of Mastra.
  if (Array.isArray(dig(content, "parts")))
    return {
      body: { ...value, ...Object(content), content: undefined },
      role: roleOf(dig(content, "role") ?? value.role),
    };
  // This is a step of the AI SDK.
  if ("finishReason" in value && Array.isArray(content) && !("steps" in value))
    return { body: value, role: "assistant" };
  // This is an item of OpenAI Agents, or a choice in a chat completion. A `message` beside a `type` belongs to some
  // other program's log.
  const inner =
    firstOf(value, "rawItem", "raw_item") ?? (type === undefined && !value.role ? value.message : undefined);
  if (isObject(inner)) return unwrapMessage({ type: "", ...inner });
  // This is a part of Mastra's stream.
  if (isObject(value.payload) && "runId" in value) return { body: { ...value.payload, type }, role: undefined };
  return { body: value, role: roleOf(value.role ?? roleNameWithoutRoleKey(value)) };
}

/** Pydantic AI gives the role as `kind`, and LangChain as `type`. */
function roleNameWithoutRoleKey(value: Record<string, unknown>): unknown {
  if ("parts" in value) return value.kind;
  const isTooCommonAsType = /^(request|response|model|function)$/.test(asText(value.type));
  return "content" in value && !isTooCommonAsType ? value.type : undefined;
}

/** Accepts a role such as `ai`, or a class name such as `AIMessageChunk`. */
function roleOf(name: unknown): Message["role"] | undefined {
  const bare = asText(name).replace(/Message(Chunk)?$/, "");
  return ROLES.get(bare.toLowerCase());
}

/**
 * Usually returns one message, but a UI message may hold several model responses. Returns none for anything else, such
 * as a reasoning item.
 */
export function readMessages(value: unknown): Message[] {
  if (!isObject(value)) return [];
  const { body, role } = unwrapMessage(value);
  if (role === undefined) return readItem(value, body);
  const content = firstOf(body, "parts", "content");
  if (role !== "tool" && (content ?? firstOf(body, "tool_calls", "function_call")) === undefined) return [];
  const model =
    toName(firstOf(body, "model", "model_name")) ??
    nameAt(body, "model", "modelId") ??
    toName(firstOf(body.response_metadata ?? body.metadata, "model_name", "modelId"));
  const time = parseTime(body.timestamp ?? body.createdAt ?? dig(body, "response", "timestamp"));
  const form = body.type === "message" ? "item" : "message";
  const blank = (): Message => ({ role, form, content: [], calls: [], results: [], id: toName(body.id), time, model });

  let message = blank();
  const steps = [message];
  const parts = [content ?? []].flat();
  for (const part of parts) {
    const read = readPart(part);
    if (read) {
      message.calls.push(...read.calls);
      message.results.push(...read.results);
    } else if (STEP_MARK.test(asText(dig(part, "type")))) {
      message = blank();
      steps.push(message);
    } else message.content.push(part);
  }
  if (role === "tool" && message.results.length === 0) return [{ ...blank(), results: resultsIn(value, body) }];
  // LangChain lists each call both here and in the content, so this list replaces what we found there.
  const listed = [
    // A database row holds the list as JSON text.
    ...listAt(typeof body.tool_calls === "string" ? parseJson(body.tool_calls) : body.tool_calls),
    ...listAt(body, "invalid_tool_calls"),
    ...(body.function_call ? [body.function_call] : []),
  ];
  if (listed.length > 0) message.calls = listed.map((call) => callIn(call));
  // If LangChain cannot parse a call's arguments, it puts an error on the call itself, and no result follows.
  for (const node of listAt(body, "invalid_tool_calls").filter((call) => dig(call, "error")))
    message.results.push({ ...callIn(node), result: failedAs("args", asText(dig(node, "error"))) });
  if ("finishReason" in body) recoverErrors(message, listAt(body, "response", "messages"));
  return steps;
}

/** Reads a call or a result that is not inside a message, as in the Responses API and in streams. */
function readItem(value: Record<string, unknown>, body: Record<string, unknown>): Message[] {
  const nothing = { content: [], calls: [], results: [] };
  const type = asText(body.type);
  if (STEP_MARK.test(type)) return [{ ...nothing, role: "assistant", form: "step" }];
  const unmatchedError = "author" in body ? toName(body.errorMessage ?? body.error_message) : undefined;
  if (unmatchedError) return [{ ...nothing, role: "tool", form: "message", unmatchedError }];
  // Other programs log lines with these types too, so we also require one of these keys.
  const part =
    firstOf(body, "call_id", "callId", "toolCallId", "toolCall", "server_label") === undefined
      ? undefined
      : readPart(body);
  if (!part || part.calls.some(({ name }) => name === undefined)) return [];
  const withNode = <Found extends { node: unknown }>(found: Found): Found => ({ ...found, node: value });
  const role = part.calls.length > 0 ? "assistant" : "tool";
  return [
    {
      role,
      form: "toolCallId" in body ? "part" : "item",
      content: [],
      calls: part.calls.map(withNode),
      results: part.results.map(withNode),
    },
  ];
}

/** A step of the AI SDK saves a thrown error as `{}`. We get the message from the step's own copy of the history. */
function recoverErrors({ results }: Message, history: unknown[]): void {
  for (const found of results) {
    if (found.result.outcome !== "error" || found.result.message) continue;
    const copies = readMessages(history.at(-1)).flatMap((message) => message.results);
    found.result = copies.find(({ id }) => id === found.id)?.result ?? found.result;
  }
}
