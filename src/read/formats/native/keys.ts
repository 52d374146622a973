// The keys of a native line, declared once. The schema, the fast path and `export` all follow from this table.
import * as z from "zod";
import { argsOf, type Call } from "../../../core/call.js";
import type { Role } from "../../../core/classifier.js";
import { labelOf, PARENT_LABEL } from "../../../core/labels.js";
import { BLAME_NAMES, fullMessage } from "../../../core/outcome.js";
import { hasAnyKey, limitDepth, toName } from "../../../text/json.js";
import { isoTime, parseTime } from "../../../text/time.js";

/** What a key's value may be. `kind` tells the fast path how its usual values are written. */
export interface NativeKey {
  kind: "name" | "flag" | "count" | "id" | "time" | "text" | "blame" | "json";
  schema: z.ZodType;
  /** Other names that loggers give it. */
  aliases?: string[];
  /** Its value for `export`. Undefined leaves the key out. */
  write(call: Call, role: Role): unknown;
}

const FLAG_WORDS = new Map([
  ["true", 1],
  ["t", 1],
  ["false", 0],
  ["f", 0],
]);

/** Loggers write `"0"`, `0.0`, `"False"` and the like. They mean what they say. */
function toNumber(value: unknown): unknown {
  if (typeof value === "boolean") return Number(value);
  if (typeof value !== "string") return value;
  return /^\s*\d+(\.\d+)?(e[+-]?\d+)?\s*$/i.test(value)
    ? Number(value)
    : (FLAG_WORDS.get(value.trim().toLowerCase()) ?? value);
}

export function toFlag(value: unknown): unknown {
  if (typeof value === "boolean") return value;
  const number = toNumber(value);
  return number === 0 || number === 1 ? number === 1 : value;
}

const NAME = { error: "must be a name" };
const COUNT = { error: "must be a number, 0 or more" };
const flag = z.preprocess(toFlag, z.boolean({ error: "must be true or false" }));

/** A key whose bad values count as absent. `type` is for the published JSON Schema, which says what to write. */
function lenient<Value>(
  read: (value: unknown) => Value,
  type: string[],
  description: string,
): z.ZodOptional<z.ZodType<Value>> {
  return z
    .unknown()
    .transform(read)
    .optional()
    .meta({ type: [...type, "null"], description });
}

const TEXT_OR_NUMBER = ["string", "number"];

/** In the order that `export` writes them. */
export const NATIVE_KEYS = {
  tool: {
    kind: "name",
    schema: z.string(NAME).trim().min(1, NAME).describe("The tool's name, as the model sent it."),
    write: ({ tool }) => tool,
  },
  ok: {
    kind: "flag",
    schema: flag.describe("True if the call gave a result that is not an error."),
    write: ({ result }) => result.outcome === "ok",
  },
  retry: {
    kind: "count",
    schema: z
      .preprocess(toNumber, z.number(COUNT).min(0, COUNT))
      .nullish()
      .describe("0 for a first try, above 0 for a retry."),
    write: ({ retry }, role) => (role === "first" ? 0 : role === "retry" ? retry || 1 : undefined),
  },
  args_ok: {
    kind: "flag",
    schema: flag.nullish().describe("False if validation rejected the arguments."),
    write: ({ result }) => result.outcome !== "args",
  },
  useful: {
    kind: "flag",
    schema: lenient(
      (value) => toFlag(value) === true,
      ["boolean"],
      "True on a failure that still answered, such as a command that exited non-zero.",
    ),
    write: ({ result }) => result.outcome === "useful" || undefined,
  },
  err: {
    kind: "text",
    aliases: ["error"],
    schema: z.unknown().optional().describe("The failure's message. An object gives its `message`, or else its JSON."),
    write: ({ result }) => fullMessage(result) || undefined,
  },
  blame: {
    kind: "blame",
    schema: lenient(
      (value) => BLAME_NAMES.find((blame) => blame === value),
      ["string"],
      `Whose fault a failure is: ${BLAME_NAMES.join(", ")}. Worked out if absent.`,
    ),
    write: ({ diagnosis }) => diagnosis?.blame,
  },
  hidden: {
    kind: "flag",
    schema: lenient(
      (value) => toFlag(value) === true,
      ["boolean"],
      "True on a success whose command hid a failure, as behind a pipe.",
    ),
    write: ({ result }) => result.hidden,
  },
  conversation: {
    kind: "id",
    schema: lenient(toName, TEXT_OR_NUMBER, "Names one agent's thread."),
    write: ({ conversation }) => conversation,
  },
  turn: {
    kind: "id",
    schema: lenient(toName, TEXT_OR_NUMBER, "Changes when a person speaks."),
    write: ({ turn }) => (/^(0|[1-9]\d{0,14})$/.test(`${turn}`) ? Number(turn) : turn),
  },
  ts: {
    kind: "time",
    aliases: ["time", "timestamp"],
    schema: lenient(parseTime, TEXT_OR_NUMBER, "ISO 8601, or epoch seconds or milliseconds."),
    write: ({ time }) => (time === undefined ? undefined : isoTime(time)),
  },
  model: {
    kind: "id",
    schema: lenient(toName, TEXT_OR_NUMBER, "The model's name."),
    write: ({ labels }) => labels?.model,
  },
  args: {
    kind: "json",
    schema: z.unknown().optional().describe("The arguments as the model sent them."),
    write: (call) => limitDepth(argsOf(call)),
  },
} satisfies Record<string, NativeKey>;

export type KeyName = keyof typeof NATIVE_KEYS;
export const KEY_ENTRIES = Object.entries(NATIVE_KEYS) as [KeyName, NativeKey][];

type LineSchemas = { [Name in KeyName]: (typeof NATIVE_KEYS)[Name]["schema"] };
export const nativeLine = z.object(
  Object.fromEntries(KEY_ENTRIES.map(([name, { schema }]) => [name, schema])) as LineSchemas,
);
export type NativeLine = z.output<typeof nativeLine>;

/** A line with every key and no value. Lines that are made from it have one shape, which keeps their readers fast. */
const BLANK_LINE = Object.fromEntries(KEY_ENTRIES.map(([name]) => [name, undefined]));

const ALIASES = new Map(KEY_ENTRIES.flatMap(([name, { aliases = [] }]) => aliases.map((alias) => [alias, name])));

/** A key's name, then its aliases. */
export function namesOfKey(name: string): string[] {
  return [name, ...(KEY_ENTRIES.find(([key]) => key === name)?.[1].aliases ?? [])];
}

/** Has every native key and no other, since where key order varies, looking up an absent one is most of the cost of validation. */
export function withNativeNames(record: Record<string, unknown>): Record<string, unknown> {
  const line: Record<string, unknown> = { ...BLANK_LINE };
  for (const key in record) if (Object.hasOwn(NATIVE_KEYS, key)) line[key] = record[key];
  if (hasAnyKey(record, ALIASES)) for (const [alias, name] of ALIASES) line[name] ??= record[alias];
  return line;
}

export function extraKeysOf(record: unknown): Record<string, unknown> {
  return Object.fromEntries(
    Object.entries(Object(record)).filter(([key]) => !Object.hasOwn(NATIVE_KEYS, key) && !ALIASES.has(key)),
  );
}

export function toNativeLine(call: Call, role: Role): object {
  const keys = Object.fromEntries(KEY_ENTRIES.map(([name, { write }]) => [name, write(call, role)]));
  const [project, server] = [labelOf(call, "project"), labelOf(call, "server")];
  const agent = call.format === "native" ? undefined : labelOf(call, "agent");
  return { ...keys, project, agent, server, [PARENT_LABEL]: call.parent, ...Object(limitDepth(call.extraKeys)) };
}
