// A quicker way from a native line to its fields. A logger writes its keys in one order, so a few regular expressions,
// learned from lines already parsed, match nearly all. Each accepts only valid JSON whose values have their usual
// types. Any other line goes to JSON.parse and the schema.
import { isObject } from "../../excerpt.js";
import type { Options } from "../../options.js";
import { CheckedLine } from "../../read/formats/native.js";
import { type LineParser, parseLine } from "../../read/records.js";
import { parseTime } from "../../time.js";

const MAX_SHAPES = 3;
const MAX_LESSONS = 40;
/** A regular expression keeps a stack that grows with the line. */
const MAX_LINE = 16_384;

const PLAIN = String.raw`[^"\\\0-\x1f]`;
const TEXT = String.raw`${PLAIN}*(?:\\(?:["\\/bfnrt]|u[\da-fA-F]{4})${PLAIN}*)*`;
const NUMBER = String.raw`-?(?:0|[1-9]\d*)(?:\.\d+)?(?:[eE][+-]?\d+)?`;
const SCALAR = `${NUMBER}|"${TEXT}"|true|false|null`;
const WHOLE = String.raw`0|[1-9]\d{0,14}`;

function anyValue(depth: number): string {
  if (depth === 0) return SCALAR;
  const inner = `(?:${anyValue(depth - 1)})`;
  const array = String.raw`\[(?:${inner}(?:, ?(?!\])|(?=\])))*\]`;
  const object = String.raw`\{(?:"${TEXT}": ?${inner}(?:, ?(?!\})|(?=\})))*\}`;
  return `${SCALAR}|${array}|${object}`;
}

const LABEL = `"(${PLAIN}+)"|(${WHOLE})|null`;
const FLAG = "(t)rue|(f)alse|null";

/** Each has two groups, so that a key's groups follow from its place. */
const VALUES = {
  tool: String.raw`"([^\s"\\\0-\x1f]+)"|(?!)()`,
  ok: "(t)rue|(f)alse",
  retry: `(${WHOLE})|(?!)()|null`,
  args_ok: FLAG,
  useful: FLAG,
  err: `"(${PLAIN}*)"|("${TEXT}")|null`,
  ts: `"(${PLAIN}*)"|(${NUMBER})|null`,
  conversation: LABEL,
  turn: LABEL,
  model: LABEL,
};
type Key = keyof typeof VALUES;
const KEYS = Object.keys(VALUES) as Key[];

interface Shape {
  keys: string[];
  pattern: RegExp;
  /** The number of each key's first group, or 0 if the shape does not read it. */
  at: Record<Key, number>;
}

/** Every key but `tool` and `ok` may be absent, so a shape also fits lines that have only some of its keys. */
function learn(record: Record<string, unknown>, wanted: Key[]): Shape | undefined {
  const keys = Object.keys(record);
  if (!keys.includes("tool") || !keys.includes("ok") || !keys.every((key) => /^\w+$/.test(key))) return undefined;
  const read = keys.filter((key): key is Key => wanted.includes(key as Key));
  const members = keys.map((key, index) => {
    const value = read.includes(key as Key) ? VALUES[key as Key] : anyValue(typeof record[key] === "object" ? 3 : 0);
    const member = `${index > 0 ? ", ?" : ""}"${key}": ?(?:${value})`;
    return index === 0 || key === "tool" || key === "ok" ? member : `(?:${member})?`;
  });
  const at = Object.fromEntries(KEYS.map((key) => [key, read.includes(key) ? 2 * read.indexOf(key) + 1 : 0]));
  return { keys, pattern: new RegExp(String.raw`\{${members.join("")}\}\r?\n`, "y"), at: at as Shape["at"] };
}

function either(match: RegExpExecArray, group: number): string | undefined {
  return group === 0 ? undefined : (match[group] ?? match[group + 1]);
}

function flag(match: RegExpExecArray, group: number): boolean | undefined {
  const letter = either(match, group);
  return letter === undefined ? undefined : letter === "t";
}

/** The first group is a string as it stands, and the second is JSON. */
function value(match: RegExpExecArray, group: number): unknown {
  const json = group === 0 ? undefined : match[group + 1];
  return json === undefined ? either(match, group) : JSON.parse(json);
}

function tryShape({ pattern, at }: Shape, text: string, start: number): CheckedLine | undefined {
  pattern.lastIndex = start;
  const match = pattern.exec(text);
  if (match === null) return undefined;
  const retry = either(match, at.retry);
  return new CheckedLine({
    tool: match[at.tool] as string,
    ok: match[at.ok] !== undefined,
    retry: retry === undefined ? undefined : retry === "0" ? 0 : Number(retry),
    args_ok: flag(match, at.args_ok),
    err: value(match, at.err),
    useful: flag(match, at.useful),
    turn: either(match, at.turn),
    conversation: either(match, at.conversation),
    ts: at.ts === 0 ? undefined : parseTime(value(match, at.ts)),
    model: either(match, at.model),
  });
}

/** Leaves out `args`, and the keys that make no difference to the report under these options. */
export function shapeParser({ retries, by }: Options): LineParser {
  const wanted = KEYS.filter((key) => (key !== "turn" || retries === "turn") && (key !== "model" || by === "model"));
  let shapes: Shape[] = [];
  let lessons = 0;
  return (text, start, end) => {
    if (end - start > MAX_LINE) return parseLine(text, start, end);
    for (const shape of shapes) {
      const line = tryShape(shape, text, start);
      if (line !== undefined) return line;
    }
    const record = parseLine(text, start, end);
    const learning = shapes.length < MAX_SHAPES && lessons++ < MAX_LESSONS;
    const shape = learning && isObject(record) ? learn(record, wanted) : undefined;
    if (shape && tryShape(shape, text, start)) {
      const covered = ({ keys }: Shape): boolean => `${shape.keys.filter((key) => keys.includes(key))}` === `${keys}`;
      shapes = [...shapes.filter((known) => !covered(known)), shape];
    }
    return record;
  };
}
