// Reads spans as OpenTelemetry's Python SDK prints them, with its console exporter or `to_json()`.
import { asText, dig, firstOf, isObject, listAt } from "../../../text/json.js";
import { parseTime } from "../../../text/time.js";

type DumpedSpan = Record<string, unknown>;

const idOf = (span: unknown, key: string): unknown => dig(span, "context", key) ?? dig(span, key);

const isDumped = (span: unknown): span is DumpedSpan =>
  isObject(dig(span, "attributes")) && idOf(span, "trace_id") !== undefined && idOf(span, "span_id") !== undefined;

/** A span may be the record itself, an element of a list, or under `spans`. */
export function dumpedSpansIn(record: unknown): DumpedSpan[] {
  return isDumped(record) ? [record] : listAt(dig(record, "spans") ?? record).filter(isDumped);
}

/** Converts a span to OTLP's keys. Its attributes stay a plain object. */
export function asOtlp(span: DumpedSpan): DumpedSpan {
  const { name, attributes, events, status } = span;
  const hasFailed = /error$|^2$/i.test(asText(firstOf(status, "status_code", "code") ?? status));
  return {
    name,
    attributes,
    events,
    traceId: idOf(span, "trace_id"),
    spanId: idOf(span, "span_id"),
    parentSpanId: firstOf(span, "parent_id", "parent_span_id") ?? dig(span, "parent", "span_id"),
    startTimeUnixNano: nanosecondsOf(span.start_time),
    endTimeUnixNano: nanosecondsOf(span.end_time),
    status: { code: hasFailed ? 2 : 0, message: firstOf(status, "description", "message") },
  };
}

/** We keep the digits below a millisecond, or calls that take only microseconds would seem to overlap. */
function nanosecondsOf(time: unknown): number {
  if (Number.isFinite(Number(time))) return Number(time);
  const belowMs = Number(`0.${/\.\d{3}(\d+)/.exec(asText(time))?.[1] ?? 0}`);
  return (Math.floor(parseTime(time) ?? 0) + belowMs) * 1e6;
}
