// Reads Langfuse's exports: either a trace with its observations, or a list of observations.

import { type CallResult, NO_RESULT } from "../../core/outcome.js";
import { asText, dig, firstOf, isObject, listAt, nameAt, toName } from "../../text/json.js";
import { parseTime } from "../../text/time.js";
import type { CallBuilder } from "../call-builder.js";
import { type FormatReader, type LogFormat, sureIf } from "../format.js";
import { inBatches, type TimedCall } from "../helpers/overlap.js";
import { textOf } from "../helpers/wrapping.js";
import { spanFailure, spanOutput } from "./otlp/spans.js";

const isObservation = (value: unknown): boolean =>
  Boolean(firstOf(value, "traceId", "trace_id") && firstOf(value, "startTime", "start_time") && nameAt(value, "type"));

function observationsIn(record: unknown): Record<string, unknown>[] {
  const all = [
    record,
    ...listAt(record, "observations"),
    ...listAt(record, "trace", "observations"),
    ...listAt(record, "data"),
  ];
  return all.filter(isObject).filter(isObservation);
}

/**
 * Langfuse's scheduled export has snake_case keys, and UTC times without an offset. This converts one to the shape that
 * its API returns.
 */
function asInApi(node: Record<string, unknown>): Record<string, unknown> {
  if (node.trace_id === undefined) return node;
  const inUtc = (time: unknown): unknown => (/[T ][\d:.]+$/.test(asText(time)) ? `${time}Z` : time);
  const { trace_id: traceId, session_id: sessionId, status_message: statusMessage } = node;
  const model = toName(node.model ?? node.provided_model_name);
  return {
    ...node,
    traceId,
    sessionId,
    statusMessage,
    model,
    startTime: inUtc(node.start_time),
    endTime: inUtc(node.end_time),
  };
}

function resultOf({ level, statusMessage, output, endTime }: Record<string, unknown>): CallResult {
  if (level === "ERROR") return spanFailure(asText(statusMessage) || textOf(output));
  return endTime || output ? spanOutput(textOf(output)) : NO_RESULT;
}

function open(log: CallBuilder): FormatReader {
  const timed: TimedCall[] = [];
  const seen = new Set<string>();
  /** The model of each trace, by the trace's id. */
  const models = new Map<unknown, string>();
  return {
    read(record, { line }) {
      const observations = observationsIn(record);
      const hasTools = observations.some(({ type }) => type === "TOOL");
      // If tools have observations of their own, everything else only repeats them. We assume that this is so when the
      // record is a single observation.
      if (hasTools || observations[0] === record) log.markUnderstood(record);
      else log.expectExtras();
      for (const node of observations.map(asInApi)) {
        const { traceId, name, model } = node;
        const id = `${traceId}/${node.id}`;
        if (typeof model === "string" && !models.has(traceId)) models.set(traceId, model);
        if (node.type !== "TOOL" || seen.has(id)) continue;
        seen.add(id);
        const conversation =
          toName(node.sessionId ?? dig(record, "trace", "sessionId") ?? dig(record, "sessionId")) ?? asText(traceId);
        const tool = asText(name).replace(/^(running tool: |execute_tool )/, "");
        const time = parseTime(node.startTime);
        const call = log.create(node, {
          id,
          tool,
          args: node.input,
          line,
          conversation,
          turn: asText(traceId),
          time,
          repeats: {},
        });
        log.setResult(call, resultOf(node));
        if (call) timed.push({ call, start: time ?? 0, end: parseTime(node.endTime) ?? time ?? 0 });
      }
    },
    end() {
      for (const call of inBatches(timed))
        log.emit({ ...call, labels: { ...call.labels, model: models.get(call.turn) } });
    },
  };
}

export const langfuse: LogFormat = {
  name: "langfuse",
  recognise: (record) => sureIf(observationsIn(record).length > 0),
  open,
};
