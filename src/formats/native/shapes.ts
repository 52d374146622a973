// A quicker way from a native line to its fields. A logger writes its keys in one order, so a few regular expressions,
// learned from lines already parsed, match nearly all. Each accepts only valid JSON whose values have their usual
// types. Any other line goes to JSON.parse and the schema.

import type { LineParser } from "../../input/records.js";
import { parseLine } from "../../input/records.js";
import type { Plan } from "../../model/plan.js";
import { isObject } from "../../text/json.js";
import { parseTime } from "../../text/time.js";
import type { Key, NativeLine } from "./keys.js";
import { BLANK_LINE, KEY_ENTRIES } from "./keys.js";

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

/** The usual values of each kind of key. Each has two groups, so that a key's groups follow from its place. */
const VALUES: Record<Key["kind"], string> = {
  name: String.raw`"([^\s"\\\0-\x1f]+)"|(?!)()`,
  flag: "(t)rue|(f)alse|null",
  count: `(${WHOLE})|(?!)()|null`,
  id: `"(${PLAIN}+)"|(${WHOLE})|null`,
  time: `"(${PLAIN}*)"|(${NUMBER})|null`,
  text: `"(${PLAIN}*)"|("${TEXT}")|null`,
  json: String.raw`(?=\{)(${anyValue(3)})|("${TEXT}")|null`,
};

function read(kind: Key["kind"], first: string | undefined, second: string | undefined): unknown {
  if (first === undefined && second === undefined) return undefined;
  if (kind === "flag") return first !== undefined;
  if (kind === "count") return Number(first);
  if (kind === "id") return first ?? second;
  const value = first ?? JSON.parse(second ?? "");
  return kind === "time" ? parseTime(value) : value;
}

/** A line that has been held to the schema already. */
export class SkimmedLine {
  constructor(readonly fields: NativeLine) {}
}

/** The keys whose values are read, each with its kind. */
type Wanted = [name: string, { kind: Key["kind"] }][];

interface Shape {
  keys: string[];
  pattern: RegExp;
  captured: Wanted;
}

/** Every key but `tool` and `ok` may be absent, so a shape also fits lines that have only some of its keys. */
function learn(record: Record<string, unknown>, wanted: Wanted): Shape | undefined {
  const keys = Object.keys(record);
  if (!keys.includes("tool") || !keys.includes("ok") || !keys.every((key) => /^\w+$/.test(key))) return undefined;
  const captured = keys.flatMap((key) => wanted.filter(([name]) => name === key));
  const members = keys.map((key, index) => {
    const kind = captured.find(([name]) => name === key)?.[1].kind;
    const value = kind ? VALUES[kind] : anyValue(typeof record[key] === "object" ? 3 : 0);
    const member = `${index > 0 ? ", ?" : ""}"${key}": ?${key === "ok" ? "(?!null)" : ""}(?:${value})`;
    return index === 0 || key === "tool" || key === "ok" ? member : `(?:${member})?`;
  });
  return { keys, pattern: new RegExp(String.raw`\{${members.join("")}\}\r?\n`, "y"), captured };
}

function tryShape({ pattern, captured }: Shape, text: string, start: number): SkimmedLine | undefined {
  pattern.lastIndex = start;
  const match = pattern.exec(text);
  if (match === null) return undefined;
  const fields: Record<string, unknown> = { ...BLANK_LINE };
  for (const [index, [name, { kind }]] of captured.entries())
    fields[name] = read(kind, match[2 * index + 1], match[2 * index + 2]);
  return new SkimmedLine(fields as NativeLine);
}

/** Undefined if the plan needs more of a line than a shape reads. */
export function shapeParser({ labels, turns, ownKeys }: Plan): LineParser | undefined {
  const isPlain = (label: string): boolean =>
    /^\w+$/.test(label) && KEY_ENTRIES.every(([name, { kind }]) => name !== label || kind === "id");
  if (ownKeys || !labels.every(isPlain)) return undefined;
  const keys = KEY_ENTRIES.filter(([name]) => !labels.includes(name) && name !== "model" && (name !== "turn" || turns));
  const wanted: Wanted = [...keys, ...labels.map((label): Wanted[number] => [label, { kind: "id" }])];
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
