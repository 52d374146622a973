// OTLP JSON -> spans, with the GenAI, OpenInference and AI SDK conventions under one set of names.
import * as z from "zod";
import type { Labels, Result } from "../../model/call.js";
import { asText, dig, listAt, nameAt, parseJson, toName } from "../../text/json.js";
import { failure, failureInText, resultByText } from "../kit/results.js";
import type { Log } from "../log.js";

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
  conversation: ["gen_ai.conversation.id", "session.id"],
  model: ["gen_ai.request.model", "llm.model_name", "ai.model.id"],
  history: ["ai.prompt.messages", "gen_ai.input.messages"],
} as const;

/** Google ADK writes this span over parallel calls that also have their own. */
const FALSE_TOOL = "(merged tools)";

// As doubles, nanoseconds are good to a quarter of a microsecond: enough to order spans.
const nanoseconds = z.union([z.string().regex(/^\d+$/).transform(Number), z.number()]).optional();
const label = z.unknown().transform(toName).optional();
const attributeList = z.array(z.object({ key: z.string(), value: z.unknown().optional() })).nullish();
const rawSpan = z.object({
  traceId: z.string(),
  spanId: z.string(),
  parentSpanId: label,
  name: label,
  startTimeUnixNano: nanoseconds,
  endTimeUnixNano: nanoseconds,
  attributes: attributeList,
  status: z.unknown().optional(),
  events: z.array(z.object({ name: label, attributes: attributeList })).nullish(),
});

type Attributes = Map<string, unknown>;

export interface Span {
  traceId: string;
  spanId: string;
  parentId: string | undefined;
  start: number;
  end: number;
  conversation: string | undefined;
  model: string | undefined;
  labels: Labels | undefined;
  /** Set on a tool span. */
  use: { tool: string; callId: string | undefined; args: unknown; result: Result } | undefined;
  /** On a model span: the messages that it was sent, and those that it answered with. */
  history: unknown[];
  reply: unknown[];
}

export function isEnvelope(record: unknown): boolean {
  return (
    Array.isArray(dig(record, "resourceSpans")) || listAt(record, "batches").some((batch) => scopesOf(batch).length > 0)
  );
}

function scopesOf(resource: unknown): unknown[] {
  return [...listAt(resource, "scopeSpans"), ...listAt(resource, "instrumentationLibrarySpans")];
}

export function readSpans(log: Log, envelope: unknown, line: number): Span[] {
  return [...listAt(envelope, "resourceSpans"), ...listAt(envelope, "batches")]
    .flatMap((batch) => {
      const resource = toAttributes(attributeList.safeParse(dig(batch, "resource", "attributes")).data);
      return scopesOf(batch).flatMap((scope) => listAt(scope, "spans").map((value) => ({ value, resource })));
    })
    .flatMap(({ value, resource }) => {
      const { data, error } = rawSpan.safeParse(value);
      if (error) log.unreadable(line, `a span's "${error.issues[0]?.path.join(".")}" is missing or wrong`);
      return data ? [toSpan(data, (attributes) => log.labelsIn(Object.fromEntries([...resource, ...attributes])))] : [];
    });
}

function toSpan(span: z.output<typeof rawSpan>, labelsIn: (attributes: Attributes) => Labels | undefined): Span {
  const attributes = toAttributes(span.attributes);
  const get = (name: keyof typeof NAMES): string | undefined =>
    asText(NAMES[name].map((key) => attributes.get(key)).find((value) => value !== undefined)) || undefined;
  // The conventions name a span "execute_tool NAME", "tools/call NAME" or just "NAME".
  const tool = isToolSpan(attributes) && (get("tool") ?? span.name?.replace(/^(execute_tool|tools\/call) /, ""));
  const isCall = tool && tool !== FALSE_TOOL;
  const start = span.startTimeUnixNano ?? 0;
  const aiCalls = jsonList(attributes.get("ai.response.toolCalls"));
  return {
    traceId: span.traceId,
    spanId: span.spanId,
    parentId: span.parentSpanId,
    start,
    end: span.endTimeUnixNano ?? start,
    conversation: get("conversation"),
    model: get("model"),
    labels: labelsIn(attributes),
    use: isCall
      ? { tool, callId: get("callId"), args: get("args"), result: resultOf(span, attributes, get("result")) }
      : undefined,
    history: jsonList(get("history")),
    reply:
      aiCalls.length > 0
        ? [{ role: "assistant", tool_calls: aiCalls }]
        : jsonList(attributes.get("gen_ai.output.messages")),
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

function resultOf(span: z.output<typeof rawSpan>, attributes: Attributes, output = ""): Result {
  // The AI SDK writes even a plain string as JSON.
  const text = output.startsWith('"') ? asText(parseJson(output) ?? output) : output;
  const code = nameAt(span.status, "code");
  const errorType = attributes.get("error.type");
  if (code !== "2" && code !== "STATUS_CODE_ERROR" && !errorType) return resultByText(text, false);
  const exception = toAttributes(span.events?.find((event) => event.name === "exception")?.attributes);
  const message = asText(dig(span.status, "message") || exception.get("exception.message") || text || errorType);
  return failureInText(message) ?? failure(message);
}

function toAttributes(list: z.output<typeof attributeList>): Attributes {
  return new Map(list?.map(({ key, value }) => [key, plainValue(value, 0)]));
}

const MAX_VALUE_DEPTH = 20;

/** `{ stringValue: "a" }` as "a", and so on for lists and maps. */
function plainValue(value: unknown, depth: number): unknown {
  if (depth > MAX_VALUE_DEPTH) return undefined;
  if (dig(value, "arrayValue")) return listAt(value, "arrayValue", "values").map((item) => plainValue(item, depth + 1));
  if (!dig(value, "kvlistValue")) return Object.values(Object(value))[0];
  const entries = listAt(value, "kvlistValue", "values");
  return Object.fromEntries(
    entries.map((entry) => [asText(dig(entry, "key")), plainValue(dig(entry, "value"), depth + 1)]),
  );
}

function jsonList(value: unknown): unknown[] {
  return listAt(typeof value === "string" ? parseJson(value) : value);
}
