// A quicker way from a native line to its fields. A logger writes its keys in one order, so a few regular expressions,
// learned from lines already parsed, match nearly all. Each accepts only valid JSON whose values have their usual
// types. Any other line goes to JSON.parse and the schema. They run on the bytes as Latin-1, which costs no decoding.

import type { ReadOptions } from "../../../core/options/read-options.js";
import { BLAME_NAMES } from "../../../core/outcome.js";
import { isObject, parseJson, toName } from "../../../text/json.js";
import { isMeantAsTime, parseTime } from "../../../text/time.js";
import { shellOfTool } from "../../helpers/commands.js";
import type { FastLineParser, LogRecord } from "../../input/parsed-item.js";
import { KEY_ENTRIES, type NativeKey, type NativeLine, namesOfKey } from "./keys.js";

const MAX_SHAPES = 3;
const MAX_ATTEMPTS = 12;
/** If this many lines have fitted no shape, the logger is taken to keep no order. */
const ORDERED_ATTEMPTS = 6;
/** A pattern takes longer to compile than a file of wide lines takes to parse. */
const MAX_KEYS = 32;
const MAX_NESTED = 3;
/** Each key may double the time that a line without an order takes to fail. */
const MAX_UNORDERED_KEYS = 12;
/** A regular expression keeps a stack that grows with the line. */
const MAX_BLOCK = 256 * 1024;

const ASCII = String.raw`[ !#-[\]-~]`;
const PLAIN = String.raw`[^"\\\0-\x1f]`;
const STRING = String.raw`"${PLAIN}*(?:\\(?:["\\/bfnrt]|u[\da-fA-F]{4})${PLAIN}*)*"`;
const NUMBER = String.raw`-?(?:0|[1-9]\d*)(?:\.\d+)?(?:[eE][+-]?\d+)?`;
const SCALAR = `${NUMBER}|${STRING}|true|false|null`;
const WHOLE = String.raw`0|[1-9]\d{0,14}`;

function anyValue(depth: number): string {
  if (depth === 0) return SCALAR;
  const inner = `(?:${anyValue(depth - 1)})`;
  const array = String.raw`\[(?:${inner}(?:, ?(?!\])|(?=\])))*\]`;
  const object = String.raw`\{(?:${STRING}: ?${inner}(?:, ?(?!\})|(?=\})))*\}`;
  return `${SCALAR}|${array}|${object}`;
}

type ScalarKind = Exclude<NativeKey["kind"], "json">;

/** The usual values of each kind of key, in two groups: text that stands as it is, and JSON. */
const VALUES: Record<ScalarKind, string> = {
  name: String.raw`"([!#-[\]-~]+)"|(${STRING})`,
  flag: "(t)rue|(f)alse|null",
  count: `(0)|(${WHOLE})|null`,
  id: `"(${ASCII}+)"|(${WHOLE}|${STRING})|null`,
  time: `"(${ASCII}*)"|(${NUMBER})|null`,
  text: `"(${ASCII}*)"|(${STRING})|null`,
  blame: `"(${BLAME_NAMES.join("|")})"|(?!)()|null`,
};

function fromJson(latin1: string): unknown {
  return JSON.parse(/[^\0-\x7f]/.test(latin1) ? Buffer.from(latin1, "latin1").toString() : latin1);
}

type ValueReader = (text: string | undefined, json: string | undefined) => unknown;

/** From the two groups of each kind to its value. */
const READERS: Record<ScalarKind, ValueReader> = {
  name: (text, json) => text ?? (json && String(fromJson(json)).trim()),
  flag: (yes, no) => (yes === undefined ? no && false : true),
  count: (zero, digits) => (zero === undefined ? digits && Number(digits) : 0),
  id: (text, json) => text ?? (json && toName(fromJson(json))),
  // NaN sends the line the plain way, which warns of it.
  time: (text, json) =>
    parseTime(text ?? Number(json)) ?? (isMeantAsTime(text ?? Number(json)) ? Number.NaN : undefined),
  text: (text, json) => text ?? (json && fromJson(json)),
  blame: (text) => text,
};

/** A line that has been held to the schema already. */
export class FastParsedLine implements LogRecord {
  readonly array = 0;

  constructor(
    readonly value: NativeLine,
    readonly line: number,
    readonly end: number,
  ) {}
}

/** A value that is read. `spellings` are the keys that a line may have it under. */
interface WantedField {
  name: string;
  kind: ScalarKind;
  spellings: string[];
}

interface LineShape {
  keys: string[];
  pattern: RegExp;
  hasArgs: boolean;
  toLine(groups: RegExpExecArray): NativeLine;
}

/** A key, and the pattern of the key with its value. */
interface Member {
  key: string;
  pattern: string;
  isRead: boolean;
}

/** Every key but `tool` and `ok` may be absent, so a shape also fits lines that have only some of its keys. */
function inOrder(members: Member[]): string {
  const parts = members.map(({ key, pattern }, index) => {
    if (index === 0) return pattern;
    return key === "tool" || key === "ok" ? `, ?${pattern}` : `(?:, ?${pattern})?`;
  });
  return parts.join("");
}

/** Slower, and only for lines without nesting. A repeated group keeps no captures, so each value is looked ahead for. */
function inAnyOrder(members: Member[]): string {
  const values = members.filter(({ isRead }) => isRead).map(({ pattern }) => `(?=.*${pattern}[,}]|)`);
  const anyMember = members.map(({ pattern }) => pattern).join("|");
  return `${values.join("")}(?:(?:${anyMember})(?:, ?(?!\\})|(?=\\}))){1,${members.length}}`;
}

function learnShape(record: unknown, wanted: WantedField[], keepsOrder: boolean): LineShape | undefined {
  if (!isObject(record) || !("tool" in record && "ok" in record)) return undefined;
  const keys = Object.keys(record);
  const nested = keys.filter((key) => typeof record[key] === "object" && record[key] !== null);
  if (keys.length > MAX_KEYS || nested.length > MAX_NESTED || !keys.every((key) => /^\w+$/.test(key))) return undefined;
  const fields = keys.flatMap((key) => wanted.filter(({ spellings }) => spellings.includes(key)));
  if (new Set(fields).size < fields.length) return undefined;
  const members = keys.map((key): Member => {
    const kind = fields.find(({ spellings }) => spellings.includes(key))?.kind;
    const value = kind ? VALUES[kind] : anyValue(nested.includes(key) ? 3 : 0);
    return { key, pattern: `"${key}": ?(?:${value})`, isRead: kind !== undefined };
  });
  const isPlain = nested.length === 0 && keys.length <= MAX_UNORDERED_KEYS;
  const body = keepsOrder || !isPlain ? inOrder(members) : inAnyOrder(members);
  return {
    keys,
    pattern: new RegExp(String.raw`\{${body}\}\r?\n`, "y"),
    hasArgs: keys.includes("args"),
    toLine: builderOf(fields),
  };
}

/** One object literal, written out: setting keys in a loop takes three times as long. No text of the log is in it. */
function builderOf(fields: WantedField[]): LineShape["toLine"] {
  const values = new Map(KEY_ENTRIES.map(([name]): [string, string] => [name, "undefined"]));
  for (const [index, { name, kind }] of fields.entries())
    values.set(name, `${kind}(groups[${2 * index + 1}], groups[${2 * index + 2}])`);
  const members = [...values].map(([name, value]) => `${JSON.stringify(name)}: ${value}`);
  return new Function(...Object.keys(READERS), `return (groups) => ({ ${members} })`)(...Object.values(READERS));
}

function matchShape(
  { pattern, toLine }: LineShape,
  text: string,
  start: number,
  line: number,
): FastParsedLine | undefined {
  pattern.lastIndex = start;
  const groups = pattern.exec(text);
  const value = groups && toLine(groups);
  return value?.tool && value.ok !== undefined && !Number.isNaN(value.ts)
    ? new FastParsedLine(value, line, pattern.lastIndex)
    : undefined;
}

/** Undefined if the plan needs more of a line than a shape can read. */
function fieldsFor({ labels, turns, keepsExtraKeys, map, toolFrom }: ReadOptions): WantedField[] | undefined {
  const keys = KEY_ENTRIES.flatMap(([name, { kind }]): WantedField[] =>
    kind === "json" ? [] : [{ name, kind, spellings: namesOfKey(name) }],
  );
  const isId = (label: string): boolean =>
    /^\w+$/.test(label) && KEY_ENTRIES.every(([name, { kind }]) => kind === "id" || !namesOfKey(name).includes(label));
  if (keepsExtraKeys || map.length > 0 || toolFrom !== undefined || !labels.every(isId)) return undefined;
  const unused = [...labels, "model", ...(turns ? [] : ["turn"])];
  return [
    ...keys.filter(({ name }) => !unused.includes(name)),
    ...labels.map((name): WantedField => ({ name, kind: "id", spellings: [name] })),
  ];
}

/** The next range or file starts with these, which the engine has optimised by then. */
let latest: { fieldsKey: string; shapes: LineShape[] } = { fieldsKey: "", shapes: [] };

export function fastLineParser(readOptions: ReadOptions): FastLineParser | undefined {
  const wanted = fieldsFor(readOptions);
  if (!wanted) return undefined;
  const fieldsKey = JSON.stringify(wanted);
  let shapes = latest.fieldsKey === fieldsKey ? latest.shapes : [];
  let attempts = 0;
  let [bytes, text]: [Buffer | undefined, string] = [undefined, ""];
  return (block, start, line) => {
    if (block.length > MAX_BLOCK) return undefined;
    if (block !== bytes) [bytes, text] = [block, block.toString("latin1")];
    for (const shape of shapes) {
      const parsed = matchShape(shape, text, start, line);
      if (parsed) return shape.hasArgs && needsArgs(readOptions, parsed) ? undefined : parsed;
    }
    if (attempts++ >= MAX_ATTEMPTS) return undefined;
    const shape = learnShape(
      parseJson(text.slice(start, text.indexOf("\n", start))),
      wanted,
      attempts <= ORDERED_ATTEMPTS,
    );
    if (shape && matchShape(shape, text, start, line)) {
      const covered = ({ keys }: LineShape): boolean =>
        `${shape.keys.filter((key) => keys.includes(key))}` === `${keys}`;
      shapes = [...shapes.filter((known) => !covered(known)), shape].slice(-MAX_SHAPES);
      latest = { fieldsKey, shapes };
    }
    return undefined;
  };
}

/** A shape does not read arguments. */
function needsArgs(readOptions: ReadOptions, { value: { tool, ok, args_ok, err } }: FastParsedLine): boolean {
  if (readOptions.args === "all" || readOptions.args.includes(tool) || readOptions.findsRetries) return true;
  const hasFailed = !ok || args_ok === false || Boolean(err);
  return (
    (hasFailed && readOptions.hidesValues) || ((hasFailed || readOptions.programs) && shellOfTool(tool) !== undefined)
  );
}
