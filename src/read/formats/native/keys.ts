import { argsOf, type Call } from "../../../core/call.js";
import type { Role } from "../../../core/classifier.js";
import { labelOf, PARENT_LABEL } from "../../../core/labels.js";
import { fullMessage } from "../../../core/outcome.js";
import { hasAnyKey, limitDepth } from "../../../text/json.js";
import { isoTime } from "../../../text/time.js";
import type { NativeLine } from "./check-line.js";

// The keys of a native line. The fast parser, `--map` and `export` all work from this table. The keys are described
// for users in docs/schemas/.

export interface NativeKey {
  /** Tells the fast parser how the key's values are usually written. */
  kind: "name" | "flag" | "count" | "id" | "time" | "text" | "blame" | "json";
  /** Other names that loggers use for the key. */
  aliases?: string[];
  /** The value that `export` writes. Undefined leaves the key out. */
  write(call: Call, role: Role): unknown;
}

/** `export` writes the keys in this order. */
export const NATIVE_KEYS: Record<keyof NativeLine, NativeKey> = {
  tool: { kind: "name", write: ({ tool }) => tool },
  ok: { kind: "flag", write: ({ result }) => result.outcome === "ok" },
  retry: { kind: "count", write: retryNumberOf },
  args_ok: { kind: "flag", write: ({ result }) => result.outcome !== "args" },
  useful: { kind: "flag", write: ({ result }) => result.outcome === "useful" || undefined },
  err: { kind: "text", aliases: ["error"], write: ({ result }) => fullMessage(result) || undefined },
  blame: { kind: "blame", write: ({ diagnosis }) => diagnosis?.blame },
  hidden: { kind: "flag", write: ({ result }) => result.hidden },
  conversation: { kind: "id", write: ({ conversation }) => conversation },
  turn: { kind: "id", write: ({ turn }) => (/^(0|[1-9]\d{0,14})$/.test(`${turn}`) ? Number(turn) : turn) },
  ts: {
    kind: "time",
    aliases: ["time", "timestamp"],
    write: ({ time }) => (time === undefined ? undefined : isoTime(time)),
  },
  model: { kind: "id", write: ({ labels }) => labels?.model },
  args: { kind: "json", write: (call) => limitDepth(argsOf(call)) },
};

function retryNumberOf({ retry }: Call, role: Role): number | undefined {
  if (role === "first") return 0;
  return role === "retry" ? retry || 1 : undefined;
}

export const KEY_ENTRIES = Object.entries(NATIVE_KEYS);

/** A line that has every key, but no values. */
const BLANK_LINE = Object.fromEntries(KEY_ENTRIES.map(([name]) => [name, undefined]));

const ALIASES = new Map(KEY_ENTRIES.flatMap(([name, { aliases = [] }]) => aliases.map((alias) => [alias, name])));

/** Returns a key's name followed by its aliases. */
export function namesOfKey(name: string): string[] {
  return [name, ...(KEY_ENTRIES.find(([key]) => key === name)?.[1].aliases ?? [])];
}

/**
 * Copies the native keys out of a record, and resolves their aliases. Every copy has the same keys in the same order,
 * which makes the code that reads them much faster.
 */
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
