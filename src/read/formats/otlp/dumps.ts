// Reads spans as OpenTelemetry's Python SDK prints them, with its console exporter or `to_json()`, and as Phoenix exports them.
import { asText, dig, firstOf, isObject, leavesOf, listAt } from "../../../text/json.js";
import { parseTime } from "../../../text/time.js";

type DumpedSpan = Record<string, unknown>;

const idOf = (span: unknown, key: string): unknown => dig(span, "context", key) ?? firstOf(span, key, `context.${key}`);

const isDumped = (span: unknown): span is DumpedSpan =>
  idOf(span, "span_id") !== undefined &&
  idOf(span, "trace_id") !== undefined &&
  (isObject(dig(span, "attributes")) || dig(span, "span_kind") !== undefined);

/** A span may be the record itself, an element of a list, or under `spans` or `data`. */
export function dumpedSpansIn(record: unknown): DumpedSpan[] {
  return isDumped(record) ? [record] : listAt(firstOf(record, "spans", "data") ?? record).filter(isDumped);
}

/** Converts a span to OTLP's keys. Its attributes stay a plain object. */
export function asOtlp(span: DumpedSpan): DumpedSpan {
  const { name, events } = span;
  // Phoenix has the status in columns of its own.
  const status = span.status ?? { code: span.status_code, message: span.status_message };
  const hasFailed = /error$|^2$/i.test(asText(firstOf(status, "status_code", "code") ?? status));
  return {
    name,
    attributes: span.span_kind === undefined ? span.attributes : attributesOfPhoenixRow(span),
    events,
    traceId: idOf(span, "trace_id"),
    spanId: idOf(span, "span_id"),
    parentSpanId: firstOf(span, "parent_id", "parent_span_id") ?? dig(span, "parent", "span_id"),
    startTimeUnixNano: nanosecondsOf(span.start_time),
    endTimeUnixNano: nanosecondsOf(span.end_time),
    status: { code: hasFailed ? 2 : 0, message: firstOf(status, "description", "message") },
  };
}

/**
 * Phoenix may nest the attributes, as in `{ tool: { name } }`, or give each a column, such as `attributes.tool.name`.
 */
function attributesOfPhoenixRow(row: DumpedSpan): Record<string, unknown> {
  const columns = Object.entries(row).filter(([key, value]) => key.startsWith("attributes.") && value !== null);
  return Object.fromEntries([
    ["openinference.span.kind", row.span_kind],
    ...leavesOf(row.attributes, 4),
    ...columns.map(([key, value]) => [key.slice("attributes.".length), value]),
  ]);
}

/** We keep the digits below a millisecond, or calls that take only microseconds would seem to overlap. */
function nanosecondsOf(time: unknown): number {
  // pandas writes milliseconds, which `parseTime` accepts. A larger number is already in nanoseconds.
  if (Number.isFinite(Number(time)) && parseTime(time) === undefined) return Number(time);
  const belowMs = Number(`0.${/\.\d{3}(\d+)/.exec(asText(time))?.[1] ?? 0}`);
  return (Math.floor(parseTime(time) ?? 0) + belowMs) * 1e6;
}
