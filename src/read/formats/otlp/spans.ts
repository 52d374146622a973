// Reads a span's attributes. There are three naming conventions for them (GenAI, OpenInference and the AI SDK's), and
// this gives them one set of names.
import type { Labels } from "../../../core/call.js";
import { CANCELLED, type CallResult, NO_RESULT } from "../../../core/outcome.js";
import { asText, dig, isObject, listAt, nameAt, parseJson, toName } from "../../../text/json.js";
import type { CallBuilder } from "../../call-builder.js";
import { unflaggedResult } from "../../helpers/results.js";
import { resultByStatus } from "../../helpers/statuses.js";
import { flaggedFailure } from "../../helpers/text-rule.js";
import { textOf } from "../../helpers/wrapping.js";
import { countUnreadable } from "../../summary.js";
import { readMessages } from "../messages/dialects.js";
import { asOtlp, dumpedSpansIn } from "./dumps.js";

/** The attributes that hold each thing, in order of preference. */
const NAMES = {
  tool: ["gen_ai.tool.name", "tool.name", "ai.toolCall.name"],
  callId: ["gen_ai.tool.call.id", "ai.toolCall.id", "tool.id"],
  args: [
    "gen_ai.tool.call.arguments",
    "ai.toolCall.args",
    "ai.toolCall.input",
    "gcp.vertex.agent.tool_call_args",
    "input.value",
  ],
  result: [
    "gen_ai.tool.call.result",
    "ai.toolCall.result",
    "ai.toolCall.output",
    "gcp.vertex.agent.tool_response",
    "output.value",
  ],
  conversation: ["gen_ai.conversation.id", "session.id", "mcp.session.id"],
  model: ["gen_ai.request.model", "llm.model_name", "ai.model.id"],
  history: ["ai.prompt.messages", "gen_ai.input.messages"],
} as const;

/** Google's ADK writes a span with this name around parallel calls, each of which also has its own span. */
const FALSE_TOOL = "(merged tools)";

type Attributes = Map<string, unknown>;

export interface Span {
  node: unknown;
  traceId: string;
  spanId: string;
  parentId: string | undefined;
  /**
   * Times are in nanoseconds. A double holds them to a quarter of a microsecond, which is enough to put spans in order.
   */
  start: number;
  end: number;
  conversation: string | undefined;
  model: string | undefined;
  labels: Labels | undefined;
  /** Set on a tool span. */
  toolCall: { tool: string; callId: string | undefined; args: unknown; result: CallResult } | undefined;
  isFromAiSdk: boolean;
  /** On a model span: the messages that it was sent, and those that it answered with. */
  history: unknown[];
  reply: unknown[];
}

export function holdsSpans(record: unknown): boolean {
  const isEnvelope =
    Array.isArray(dig(record, "resourceSpans")) ||
    listAt(record, "batches").some((batch) => scopesOf(batch).length > 0);
  return isEnvelope || dumpedSpansIn(record).length > 0;
}

function scopesOf(batch: unknown): unknown[] {
  return [...listAt(batch, "scopeSpans"), ...listAt(batch, "instrumentationLibrarySpans")];
}

export function readSpans(log: CallBuilder, record: unknown, line: number): Span[] {
  const read = (node: unknown, span: unknown, resource: Attributes): Span[] => {
    if (nameAt(span, "traceId") && nameAt(span, "spanId")) return [toSpan(log, node, Object(span), resource)];
    log.markUnderstood(node);
    countUnreadable(log.summary, line, 'a span has no "traceId" or no "spanId"');
    return [];
  };
  const enveloped = [...listAt(record, "resourceSpans"), ...listAt(record, "batches")].flatMap((batch) => {
    const resource = attributesOf(dig(batch, "resource"));
    return scopesOf(batch).flatMap((scope) => listAt(scope, "spans").flatMap((node) => read(node, node, resource)));
  });
  return [
    ...enveloped,
    ...dumpedSpansIn(record).flatMap((node) => read(node, asOtlp(node), attributesOf(node.resource))),
  ];
}

function toSpan(log: CallBuilder, node: unknown, span: Record<string, unknown>, resource: Attributes): Span {
  const attributes = attributesOf(span);
  const get = (name: keyof typeof NAMES): string | undefined =>
    asText(NAMES[name].map((key) => attributes.get(key)).find((value) => value !== undefined)) || undefined;
  // The conventions name a span "execute_tool NAME", "tools/call NAME" or just "NAME".
  const tool =
    isToolSpan(attributes) && (get("tool") ?? toName(span.name)?.replace(/^(execute_tool|tools\/call) /, ""));
  if (tool) log.markUnderstood(node);
  const start = Number(span.startTimeUnixNano) || 0;
  const aiCalls = jsonList(attributes.get("ai.response.toolCalls"));
  const reply =
    aiCalls.length > 0
      ? [{ role: "assistant", tool_calls: aiCalls }]
      : jsonList(attributes.get("gen_ai.output.messages"));
  const history = jsonList(get("history"));
  const isCall = tool && tool !== FALSE_TOOL;
  return {
    node,
    traceId: asText(span.traceId),
    spanId: asText(span.spanId),
    parentId: toName(span.parentSpanId),
    start,
    end: Number(span.endTimeUnixNano) || start,
    conversation: get("conversation"),
    model: get("model"),
    labels:
      log.readOptions.labels.length > 0 ? log.labelsIn(Object.fromEntries([...resource, ...attributes])) : undefined,
    toolCall: isCall
      ? { tool, callId: get("callId"), args: get("args"), result: resultOf(span, attributes, get("result")) }
      : undefined,
    isFromAiSdk: attributes.has("ai.toolCall.name"),
    history: history.length > 0 ? history : unflattened(attributes, "llm.input_messages."),
    reply: reply.length > 0 ? reply : unflattened(attributes, "llm.output_messages."),
  };
}

function isToolSpan(attributes: Attributes): boolean {
  return (
    attributes.get("gen_ai.operation.name") === "execute_tool" ||
    attributes.get("mcp.method.name") === "tools/call" ||
    attributes.get("openinference.span.kind") === "TOOL" ||
    attributes.has("ai.toolCall.name")
  );
}

function resultOf(span: Record<string, unknown>, attributes: Attributes, output = ""): CallResult {
  if (attributes.has("pydantic_ai.tool.deferral.name")) return NO_RESULT;
  const event = (name: string): Attributes =>
    attributesOf(listAt(span, "events").find((one) => dig(one, "name") === name));
  // The AI SDK writes even a plain string as JSON, and Strands puts the result in an event.
  const text = output.startsWith('"')
    ? asText(parseJson(output) ?? output)
    : output || textOf(jsonList(event("gen_ai.choice").get("message")));
  const [code, errorType] = [nameAt(span.status, "code"), asText(attributes.get("error.type"))];
  if (code !== "2" && code !== "STATUS_CODE_ERROR" && !errorType) {
    const status = attributes.get("gen_ai.tool.status");
    return status === undefined ? spanOutput(text) : resultByStatus(status, text, spanOutput);
  }
  const exception = event("exception");
  const message = asText(dig(span.status, "message") || exception.get("exception.message") || text || errorType);
  return spanFailure(message, `${errorType} ${asText(exception.get("exception.type"))}`);
}

/**
 * The result of a span that is marked as failed. When LangGraph pauses for the user it raises an error, which is not a
 * failure.
 */
export function spanFailure(message: string, type = ""): CallResult {
  return /GraphInterrupt/.test(type) || /^(\S*GraphInterrupt|\(?Interrupt\(value)/.test(message)
    ? CANCELLED
    : flaggedFailure(message);
}

/**
 * The result of a span that is not marked as failed. A LangChain tool that catches its error returns a tool message
 * that says so.
 */
export function spanOutput(text: string): CallResult {
  const [message] = text.includes("tool_call_id") ? readMessages(parseJson(text)) : [];
  return message?.results[0]?.result ?? unflaggedResult(text);
}

/**
 * Rebuilds messages from OpenInference's attributes, which have one key for each field, such as
 * `llm.input_messages.0.message.tool_calls.1.tool_call.id`.
 */
function unflattened(attributes: Attributes, prefix: string): unknown[] {
  type Flat = { fields: Record<string, unknown>; calls: Map<string, Record<string, unknown>> };
  const messages = new Map<number, Flat>();
  for (const [key, value] of attributes) {
    const [, index, call, field] =
      (key.startsWith(prefix) && /\.(\d+)\.message\.(?:tool_calls\.(\d+)\.)?(?:.*\.)?(\w+)$/.exec(key)) || [];
    if (!field) continue;
    const message: Flat = messages.get(Number(index)) ?? { fields: {}, calls: new Map() };
    messages.set(Number(index), message);
    if (call) message.calls.set(call, { ...message.calls.get(call), [field]: value });
    else if (field !== "type") message.fields[field === "text" ? "content" : field] = value;
  }
  return [...messages]
    .sort(([a], [b]) => a - b)
    .map(([, { fields, calls }]) => ({ ...fields, tool_calls: [...calls.values()] }));
}

function attributesOf(owner: unknown): Attributes {
  const plain = dig(owner, "attributes");
  if (isObject(plain)) return new Map(Object.entries(plain));
  return new Map(
    listAt(owner, "attributes").map((entry) => [asText(dig(entry, "key")), attributeValue(dig(entry, "value"), 0)]),
  );
}

const MAX_VALUE_DEPTH = 20;

/** Unwraps an OTLP value, so that `{ stringValue: "a" }` becomes "a". Lists and maps are unwrapped all the way down. */
function attributeValue(value: unknown, depth: number): unknown {
  if (depth > MAX_VALUE_DEPTH) return undefined;
  if (dig(value, "arrayValue"))
    return listAt(value, "arrayValue", "values").map((item) => attributeValue(item, depth + 1));
  // OTLP writes a whole number as text.
  if (Number.isSafeInteger(Number(dig(value, "intValue")))) return Number(dig(value, "intValue"));
  if (!dig(value, "kvlistValue")) return Object.values(Object(value))[0];
  const entries = listAt(value, "kvlistValue", "values");
  return Object.fromEntries(
    entries.map((entry) => [asText(dig(entry, "key")), attributeValue(dig(entry, "value"), depth + 1)]),
  );
}

function jsonList(value: unknown): unknown[] {
  return listAt(typeof value === "string" ? parseJson(value) : value);
}
