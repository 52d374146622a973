// The project's own log: one object a call.
import * as z from "zod";
import { readsLikeValidator } from "../../diagnose/causes/validator-text.js";
import type { Result } from "../../model/call.js";
import { OK } from "../../model/call.js";
import { asText, isObject } from "../../text/json.js";
import type { Format } from "../format.js";
import { succeeded } from "../kit/results.js";
import type { NativeLine } from "./keys.js";
import { BLANK_LINE, nativeLine, ownKeysOf } from "./keys.js";
import { SkimmedLine, shapeParser } from "./shapes.js";

export const NATIVE_EXAMPLE = '{"tool":"run_test","ok":false,"retry":0,"args_ok":false,"err":"missing field: cwd"}';

/** Compiling the schema makes it six times as fast, and takes as long as this many lines. */
const LINES_BEFORE_COMPILING = 5000;
let schema: z.ZodType<NativeLine> = nativeLine;
let linesChecked = 0;

/** The line's fields, or why it cannot be read. */
function check(record: unknown): NativeLine | string {
  if (record instanceof SkimmedLine) return record.fields;
  if (!isObject(record)) return "not a JSON object";
  if (++linesChecked === LINES_BEFORE_COMPILING) schema = z.compile(nativeLine);
  // Where key order varies from line to line, looking up an absent key is most of the cost of validation.
  const { data, error } = schema.safeParse({ ...BLANK_LINE, ...record });
  if (data) return data;
  // Names the key at fault and never quotes its value, which may be private.
  const key = String(error.issues[0]?.path[0]);
  return `"${key}" ${(record[key] ?? null) === null ? "is missing" : error.issues[0]?.message}`;
}

function resultOf({ ok, args_ok, useful, err }: NativeLine): Result {
  const message = asText((isObject(err) && err.message) || err || undefined);
  if (args_ok === false) return { outcome: "args", message };
  if (ok) return message ? succeeded(message) : OK;
  if (useful) return { outcome: "useful", message };
  return { outcome: args_ok !== true && readsLikeValidator(message) ? "args" : "error", message };
}

export const native: Format = {
  name: "native",
  recognise: (record) => isObject(record) && "tool" in record && typeof check(record) !== "string",
  open: (log) => ({
    parseLine: shapeParser(log.plan),
    read(record, { line }) {
      const fields = check(record);
      if (typeof fields === "string") return log.unreadable(line, fields);
      const { tool, args, conversation, turn, ts: time } = fields;
      const [result, retry, { file }] = [resultOf(fields), fields.retry ?? undefined, log.source];
      const labels = log.labelsIn(record instanceof SkimmedLine ? fields : record);
      const own = log.plan.ownKeys ? ownKeysOf(record) : undefined;
      const call = {
        tool,
        args,
        result,
        format: "native",
        file,
        line,
        conversation,
        turn,
        retry,
        time,
        labels,
        own,
      };
      if (result.outcome === "ok" && result.message) log.settle(call, result);
      log.emit(log.applyPlan(call));
    },
  }),
};
