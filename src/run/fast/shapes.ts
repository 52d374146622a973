// A quicker JSON.parse for native lines. A logger writes its keys in one order, so a few regular expressions, learned
// from lines already parsed, match nearly all. Each accepts only valid JSON; any other line goes to JSON.parse.
import { isObject } from "../../excerpt.js";
import { type LineParser, parseLine } from "../../read/records.js";

const MAX_SHAPES = 8;
const MAX_LESSONS = 40;
/** A regular expression keeps a stack that grows with the line. */
const MAX_LINE = 16_384;

const TEXT = String.raw`[^"\\\0-\x1f]*(?:\\(?:["\\/bfnrt]|u[\da-fA-F]{4})[^"\\\0-\x1f]*)*`;
const NUMBER = String.raw`-?(?:0|[1-9]\d*)(?:\.\d+)?(?:[eE][+-]?\d+)?`;
const SCALAR = `"${TEXT}"|${NUMBER}|true|false|null`;

function anyValue(depth: number): string {
  if (depth === 0) return `(?:${SCALAR})`;
  const inner = anyValue(depth - 1);
  const array = String.raw`\[(?:${inner}(?:, ?(?!\])|(?=\])))*\]`;
  const object = String.raw`\{(?:"${TEXT}": ?${inner}(?:, ?(?!\})|(?=\})))*\}`;
  return `(?:${SCALAR}|${array}|${object})`;
}

const CAPTURES: Record<string, string> = { string: `"(${TEXT})"`, number: `(${NUMBER})`, boolean: "(?:(t)rue|false)" };

/** The keys that the report needs. `args` is not among them. */
const KEYS = ["tool", "ok", "retry", "args_ok", "err", "useful", "turn", "conversation", "ts", "model"] as const;
type Slot = { group: number; type: string } | undefined;

interface Shape {
  pattern: RegExp;
  slots: Record<(typeof KEYS)[number], Slot>;
}

function learn(record: Record<string, unknown>): Shape | undefined {
  const slots = Object.fromEntries(KEYS.map((key): [string, Slot] => [key, undefined]));
  const members: string[] = [];
  let group = 0;
  for (const [key, value] of Object.entries(record)) {
    const needed = Object.hasOwn(slots, key);
    const capture = value === null ? "null" : CAPTURES[typeof value];
    if (!/^\w+$/.test(key) || (needed && !capture)) return undefined;
    if (needed && value !== null) slots[key] = { group: ++group, type: typeof value };
    members.push(`"${key}": ?${needed ? capture : anyValue(typeof value === "object" && value !== null ? 3 : 0)}`);
  }
  return { pattern: new RegExp(String.raw`\{${members.join(", ?")}\}\r?\n`, "y"), slots: slots as Shape["slots"] };
}

function read(match: RegExpExecArray, slot: Slot): unknown {
  if (slot === undefined) return undefined;
  const text = match[slot.group];
  if (slot.type === "boolean") return text !== undefined;
  if (slot.type === "number") return Number(text);
  return text?.includes("\\") ? JSON.parse(`"${text}"`) : text;
}

function tryShape({ pattern, slots }: Shape, text: string, start: number): unknown {
  pattern.lastIndex = start;
  const match = pattern.exec(text);
  if (match === null) return undefined;
  return {
    tool: read(match, slots.tool),
    ok: read(match, slots.ok),
    retry: read(match, slots.retry),
    args_ok: read(match, slots.args_ok),
    err: read(match, slots.err),
    useful: read(match, slots.useful),
    turn: read(match, slots.turn),
    conversation: read(match, slots.conversation),
    ts: read(match, slots.ts),
    model: read(match, slots.model),
  };
}

export function shapeParser(): LineParser {
  const shapes: Shape[] = [];
  let lessons = 0;
  return (text, start, end) => {
    if (end - start > MAX_LINE) return parseLine(text, start, end);
    for (const shape of shapes) {
      const record = tryShape(shape, text, start);
      if (record !== undefined) return record;
    }
    const record = parseLine(text, start, end);
    if (shapes.length < MAX_SHAPES && lessons++ < MAX_LESSONS && isObject(record)) {
      const shape = learn(record);
      if (shape && tryShape(shape, text, start) !== undefined) shapes.push(shape);
    }
    return record;
  };
}
