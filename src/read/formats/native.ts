// The project's own log: one object a call.
import * as z from "zod";
import type { Outcome } from "../../call.js";
import { readsLikeValidator } from "../../causes/validator-text.js";
import { asText, isObject } from "../../excerpt.js";
import { anything, label, time, toolName } from "../fields.js";
import type { Format } from "../format.js";

export const NATIVE_EXAMPLE = '{"tool":"run_test","ok":false,"retry":0,"args_ok":false,"err":"missing field: cwd"}';

const FLAG_WORDS = new Map([
  ["true", 1],
  ["false", 0],
]);

/** Loggers write `"0"`, `0.0`, `"False"` and the like. They mean what they say. */
function toNumber(value: unknown): unknown {
  if (typeof value === "boolean") return Number(value);
  if (typeof value !== "string") return value;
  return /^\s*\d+(\.\d+)?\s*$/.test(value) ? Number(value) : (FLAG_WORDS.get(value.trim().toLowerCase()) ?? value);
}

function toFlag(value: unknown): unknown {
  if (typeof value === "boolean") return value;
  const number = toNumber(value);
  return number === 0 || number === 1 ? number === 1 : value;
}

const flag = z.preprocess(toFlag, z.boolean({ error: "must be true or false" }));
const retryError = "must be a number, 0 or more";
const retry = z.preprocess(toNumber, z.number({ error: retryError }).min(0, { error: retryError }));

/** For the published JSON Schema, which says what to write. The reader takes any other value as absent. */
const TEXT_OR_NUMBER = ["string", "number", "null"];

export const nativeLine = z.object({
  tool: toolName.describe("The tool's name, as the model sent it."),
  ok: flag.describe("True if the call gave a result that is not an error."),
  retry: retry.nullish().describe("0 for a first try, above 0 for a retry."),
  args_ok: flag.nullish().describe("False if validation rejected the arguments."),
  err: anything.describe("The failure's message. An object gives its `message`, or else its JSON."),
  args: anything.describe("The arguments as the model sent them."),
  useful: anything.meta({
    type: ["boolean", "null"],
    description: "True on a failure that still answered, such as a command that exited non-zero.",
  }),
  turn: label.meta({ type: TEXT_OR_NUMBER, description: "Changes when a person speaks." }),
  conversation: label.meta({ type: TEXT_OR_NUMBER, description: "Names one agent's thread." }),
  ts: time.meta({ type: TEXT_OR_NUMBER, description: "ISO 8601, or epoch seconds or milliseconds." }),
  model: label.meta({ type: TEXT_OR_NUMBER, description: "The model's name." }),
});

const NO_VALUES = Object.fromEntries(Object.keys(nativeLine.shape).map((key) => [key, undefined]));

type NativeLine = z.output<typeof nativeLine>;

/** A line that a faster parser has already held to the schema. */
export class CheckedLine {
  constructor(readonly fields: NativeLine) {}
}

/** Compiling the schema makes it six times as fast, and takes as long as this many lines. */
const LINES_BEFORE_COMPILING = 5000;
let schema: z.ZodType<NativeLine> = nativeLine;
let linesChecked = 0;

/** Where key order varies from line to line, looking up an absent key is most of the cost of validation. */
function withEveryKey(value: unknown): unknown {
  return isObject(value) ? Object.assign({ ...NO_VALUES }, value) : value;
}

function outcomeOf(line: NativeLine, message: string): Outcome {
  if (line.args_ok === false) return "args";
  if (line.ok) return "ok";
  if (toFlag(line.useful) === true) return "useful";
  return line.args_ok !== true && readsLikeValidator(message) ? "args" : "error";
}

export const native: Format = {
  name: "native",
  recognise: (record) => isObject(record) && "tool" in record && nativeLine.safeParse(record).success,
  open: (sink) => ({
    record(value, line) {
      if (++linesChecked === LINES_BEFORE_COMPILING) schema = z.compile(nativeLine);
      const fields = value instanceof CheckedLine ? value.fields : sink.check(schema, withEveryKey(value), line);
      if (!fields) return;
      const { tool, args, conversation, turn, model, err } = fields;
      const retry = fields.retry ?? undefined;
      const call = sink.draft({ tool, args, line, conversation, turn, retry, time: fields.ts, model });
      const message = asText((isObject(err) && err.message) || err || undefined);
      call.outcome = outcomeOf(fields, message);
      if (call.outcome !== "ok") call.message = message;
      else if (message) Object.assign(call, sink.success(message));
      sink.emit(call);
    },
    end() {},
  }),
};
