// A message of any dialect in one shape. Message histories and traces both hold them.

import { asText, dig, firstOf, isObject, listAt, nameAt, toName } from "../../../text/json.js";
import { parseTime } from "../../../text/time.js";
import { failedAs } from "../../helpers/results.js";
import { type CallsAndResults, callIn, readPart, resultsIn } from "./parts.js";

export interface Message extends CallsAndResults {
  role: "user" | "assistant" | "tool" | "system";
  /** What it holds apart from calls and results. */
  content: unknown[];
  /** An `item` joins the items next to it in one model response, and a `part` of a stream joins its `step`. */
  form: "message" | "item" | "part" | "step";
  /** Of the model's response. */
  id?: string | undefined;
  time?: number | undefined;
  model?: string | undefined;
  /** A failure that names its call only in its words. */
  unmatchedError?: string;
}

const ROLES = new Map<string, Message["role"]>([
  ...["user", "human", "request"].map((name) => [name, "user"] as const),
  ...["assistant", "ai", "model", "response"].map((name) => [name, "assistant"] as const),
  ...["tool", "function"].map((name) => [name, "tool"] as const),
  ...["system", "developer"].map((name) => [name, "system"] as const),
]);
const STEP_MARK = /^(start-step|step-start)$/;

/** The message inside what a framework puts around it, with its role. */
function unwrapMessage(value: Record<string, unknown>): {
  body: Record<string, unknown>;
  role: Message["role"] | undefined;
} {
  const { type, content } = value;
  const roleOf = (name: unknown): Message["role"] | undefined =>
    ROLES.get(
      asText(name)
        .replace(/Message(Chunk)?$/, "")
        .toLowerCase(),
    );
  // LangChain's two serialisations.
  if (type === "constructor" && isObject(value.kwargs))
    return { body: value.kwargs, role: roleOf(listAt(value, "id").at(-1)) };
  if (isObject(value.data) && "content" in value.data && roleOf(type)) return { body: value.data, role: roleOf(type) };
  // An event of ADK, or a message of Mastra.
  if (Array.isArray(dig(content, "parts")))
    return {
      body: { ...value, ...Object(content), content: undefined },
      role: roleOf(dig(content, "role") ?? value.role),
    };
  // A step of the AI SDK.
  if ("finishReason" in value && Array.isArray(content) && !("steps" in value))
    return { body: value, role: "assistant" };
  // An item of OpenAI Agents or Mastra's stream, or a choice. With a type of its own, it is another program's line.
  const inner =
    firstOf(value, "rawItem", "raw_item") ?? (type === undefined && !value.role ? value.message : undefined);
  if (isObject(inner)) return unwrapMessage({ type: "", ...inner });
  if (isObject(value.payload) && "runId" in value) return { body: { ...value.payload, type }, role: undefined };
  const named =
    value.role ??
    ("parts" in value
      ? value.kind
      : "content" in value && !/^(request|response|model|function)$/.test(asText(type))
        ? type
        : undefined);
  return { body: value, role: roleOf(named) };
}

/** One for each model response in it. None for anything that is not a message, such as a reasoning item. */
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
    if (read) message.calls.push(...read.calls);
    if (read) message.results.push(...read.results);
    else if (STEP_MARK.test(asText(dig(part, "type")))) {
      message = blank();
      steps.push(message);
    } else message.content.push(part);
  }
  if (role === "tool" && message.results.length === 0) return [{ ...blank(), results: resultsIn(value, body) }];
  // LangChain lists a call both here and in the content.
  const listed = [
    ...listAt(body, "tool_calls"),
    ...listAt(body, "invalid_tool_calls"),
    ...(body.function_call ? [body.function_call] : []),
  ];
  if (listed.length > 0) message.calls = listed.map((call) => callIn(call));
  // LangChain gives arguments that it could not parse an error of their own, and no answer.
  for (const node of listAt(body, "invalid_tool_calls").filter((call) => dig(call, "error")))
    message.results.push({ ...callIn(node), result: failedAs("args", asText(dig(node, "error"))) });
  if ("finishReason" in body) recoverErrors(message, listAt(body, "response", "messages"));
  return steps;
}

/** A call or a result that stands alone, as in the Responses API and in streams. */
function readItem(value: Record<string, unknown>, body: Record<string, unknown>): Message[] {
  const nothing = { content: [], calls: [], results: [] };
  const type = asText(body.type);
  if (STEP_MARK.test(type)) return [{ ...nothing, role: "assistant", form: "step" }];
  const unmatchedError = "author" in body ? toName(body.errorMessage ?? body.error_message) : undefined;
  if (unmatchedError) return [{ ...nothing, role: "tool", form: "message", unmatchedError }];
  // Other programs' logs have lines of these types too, with other keys.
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

/** A step of the AI SDK saves a thrown error as `{}`. Its message is in the step's copy of the history. */
function recoverErrors({ results }: Message, history: unknown[]): void {
  for (const found of results) {
    if (found.result.outcome !== "error" || found.result.message) continue;
    const copies = readMessages(history.at(-1)).flatMap((message) => message.results);
    found.result = copies.find(({ id }) => id === found.id)?.result ?? found.result;
  }
}
