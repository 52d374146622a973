import { BLAME_NAMES, type Blame } from "../../../core/outcome.js";
import { toName } from "../../../text/json.js";
import { parseTime } from "../../../text/time.js";

// Checks the keys of a native line. Only `tool`, `ok`, `retry` and `args_ok` can make a line unreadable, because
// only they decide the rate. A bad value in any other key counts as absent.

export interface NativeLine {
  tool: string;
  ok: boolean;
  retry: number | undefined;
  args_ok: boolean | undefined;
  useful: boolean | undefined;
  err: unknown;
  blame: Blame | undefined;
  hidden: boolean | undefined;
  conversation: string | undefined;
  turn: string | undefined;
  ts: number | undefined;
  model: string | undefined;
  args: unknown;
}

/**
 * Returns the checked line, or else the reason why it cannot be read. The reason never quotes a value, which may be
 * private.
 */
export function checkLine(line: Record<string, unknown>): NativeLine | string {
  const tool = typeof line.tool === "string" ? line.tool.trim().normalize() : "";
  const ok = toFlag(line.ok);
  const retry = toNumber(line.retry ?? undefined);
  const argsOk = toFlag(line.args_ok ?? undefined);
  if (!tool) return complaint(line, "tool", "must be a name");
  if (typeof ok !== "boolean") return complaint(line, "ok", "must be true or false");
  if (retry !== undefined && !isCount(retry)) return complaint(line, "retry", "must be a number, 0 or more");
  if (argsOk !== undefined && typeof argsOk !== "boolean") return complaint(line, "args_ok", "must be true or false");

  return {
    tool,
    ok,
    retry,
    args_ok: argsOk,
    useful: toFlag(line.useful) === true || undefined,
    err: line.err,
    blame: BLAME_NAMES.find((blame) => blame === line.blame),
    hidden: toFlag(line.hidden) === true || undefined,
    conversation: toName(line.conversation),
    turn: toName(line.turn),
    ts: parseTime(line.ts),
    model: toName(line.model),
    args: line.args,
  };
}

export function hasValue(line: Record<string, unknown>, key: string): boolean {
  return line[key] !== undefined && line[key] !== null;
}

function complaint(line: Record<string, unknown>, key: string, requirement: string): string {
  return `"${key}" ${hasValue(line, key) ? requirement : "is missing"}`;
}

function isCount(value: unknown): value is number {
  return typeof value === "number" && Number.isFinite(value) && value >= 0;
}

const FLAG_WORDS = new Map([
  ["true", 1],
  ["t", 1],
  ["false", 0],
  ["f", 0],
]);

/**
 * Loggers write `"0"`, `0.0`, `"False"` and the like, and we take them at their word. Any other value is returned as
 * it is.
 */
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
