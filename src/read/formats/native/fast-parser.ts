// A faster way to read native lines than JSON.parse. It is only an optimisation: any line that it does not match is
// read the plain way, with the same result.
//
// A logger usually writes its keys in the same order every time. So from a line such as
// `{"tool":"a","ok":true,"retry":0}` we learn a shape, which is a regular expression for lines with those keys. A shape
// matches only valid JSON whose values have their usual types, and it captures the values that we need. It runs on the
// bytes as Latin-1, which saves decoding them.

import type { ReadOptions } from "../../../core/options/read-options.js";
import { BLAME_NAMES } from "../../../core/outcome.js";
import { MAY_SPEAK_OF_CREDENTIAL } from "../../../text/credentials.js";
import { isObject, parseJson, toName } from "../../../text/json.js";
import { isMeantAsTime, parseTime } from "../../../text/time.js";
import { shellOfTool } from "../../helpers/commands.js";
import type { FastLineParser, LogRecord } from "../../input/parsed-item.js";
import type { NativeLine } from "./check-line.js";
import { KEY_ENTRIES, type NativeKey, namesOfKey } from "./keys.js";

const MAX_SHAPES = 3;
/** After this many lines that fit no shape, we stop trying to learn new ones. */
const MAX_ATTEMPTS = 12;
/** After this many lines that fit no shape, we assume that the logger writes its keys in no fixed order. */
const ORDERED_ATTEMPTS = 6;
/** With more keys than this, the expression would take longer to compile than the file takes to parse. */
const MAX_KEYS = 32;
const MAX_NESTED = 3;
/** In a shape without a fixed order, each key may double the time that it takes to reject a line. */
const MAX_UNORDERED_KEYS = 12;
/**
 * The regular expression engine keeps a stack that grows with the line, so very long lines are parsed the plain way.
 */
const MAX_BLOCK = 256 * 1024;

// These are the pieces of JSON's grammar, as regular expressions.
/** A printable ASCII character that needs no escape. */
const ASCII = String.raw`[ !#-[\]-~]`;
/** Any character that may stand in a string without an escape. */
const PLAIN = String.raw`[^"\\\0-\x1f]`;
const STRING = String.raw`"${PLAIN}*(?:\\(?:["\\/bfnrt]|u[\da-fA-F]{4})${PLAIN}*)*"`;
const NUMBER = String.raw`-?(?:0|[1-9]\d*)(?:\.\d+)?(?:[eE][+-]?\d+)?`;
const SCALAR = `${NUMBER}|${STRING}|true|false|null`;
/** A whole number that is small enough to be exact. */
const WHOLE = String.raw`0|[1-9]\d{0,14}`;

/** Matches any JSON value that is nested no deeper than `depth`. */
function anyValue(depth: number): string {
  if (depth === 0) return SCALAR;
  const inner = `(?:${anyValue(depth - 1)})`;
  const array = String.raw`\[(?:${inner}(?:, ?(?!\])|(?=\])))*\]`;
  const object = String.raw`\{(?:${STRING}: ?${inner}(?:, ?(?!\})|(?=\})))*\}`;
  return `${SCALAR}|${array}|${object}`;
}

type ScalarKind = Exclude<NativeKey["kind"], "json">;

/**
 * The usual values for each kind of key. Each has exactly two groups: the first for text that can be used as it stands,
 * and the second for JSON that must be parsed. A flag uses them for true and false, and `(?!)()` is a group that never
 * matches.
 */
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

/** For each kind of key, turns the two groups into the value. */
const READERS: Record<ScalarKind, ValueReader> = {
  name: (text, json) => text ?? (json && String(fromJson(json)).trim().normalize()),
  flag: (yes, no) => (yes === undefined ? no && false : true),
  count: (zero, digits) => (zero === undefined ? digits && Number(digits) : 0),
  id: (text, json) => text ?? (json && toName(fromJson(json))),
  // NaN makes us read the line the plain way, which warns that its time cannot be read.
  time: (text, json) =>
    parseTime(text ?? Number(json)) ?? (isMeantAsTime(text ?? Number(json)) ? Number.NaN : undefined),
  text: (text, json) => text ?? (json && fromJson(json)),
  blame: (text) => text,
};

/** A line that a shape has matched, and that therefore needs no further check. `end` is where the next line starts. */
export class FastParsedLine implements LogRecord {
  readonly array = 0;

  constructor(
    readonly value: NativeLine,
    readonly line: number,
    readonly end: number,
  ) {}
}

/** A value that we need from each line. `spellings` are the keys that it may be logged under. */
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

/** One key of a line, with the pattern that matches both the key and its value. */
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

/**
 * This is slower, and is only for lines without nested values. A repeated group forgets its earlier captures, so we
 * capture each value in a lookahead.
 */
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

/**
 * Generates a function that builds a line from a shape's groups, such as
 * `(groups) => ({ tool: name(groups[1], groups[2]), … })`. Setting the keys in a loop instead takes three times as
 * long. No text from the log goes into this code.
 */
function builderOf(fields: WantedField[]): LineShape["toLine"] {
  const values = new Map(KEY_ENTRIES.map(([name]): [string, string] => [name, "undefined"]));
  for (const [index, { name, kind }] of fields.entries()) {
    values.set(name, `${kind}(groups[${2 * index + 1}], groups[${2 * index + 2}])`);
  }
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
  if (!value?.tool || value.ok === undefined || Number.isNaN(value.ts)) return undefined;
  return new FastParsedLine(value, line, pattern.lastIndex);
}

/** Returns undefined if the run needs more from a line than a shape can capture. */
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
    // The last two say whether the line was exported from the traffic of an MCP server.
    ...[...new Set([...labels, "agent", "server"])].map(
      (name): WantedField => ({ name, kind: "id", spellings: [name] }),
    ),
  ];
}

/** The next range or file starts with these shapes, because the engine has already optimised them. */
let latest: { fieldsKey: string; shapes: LineShape[] } = { fieldsKey: "", shapes: [] };

export function fastLineParser(readOptions: ReadOptions): FastLineParser | undefined {
  const wanted = fieldsFor(readOptions);
  if (!wanted) return undefined;
  const fieldsKey = JSON.stringify(wanted);
  let shapes = latest.fieldsKey === fieldsKey ? latest.shapes : [];
  let attempts = 0;
  let currentBlock: Buffer | undefined;
  let text = "";
  return (block, start, line) => {
    if (block.length > MAX_BLOCK) return undefined;
    if (block !== currentBlock) {
      currentBlock = block;
      text = block.toString("latin1");
    }
    for (const shape of shapes) {
      const parsed = matchShape(shape, text, start, line);
      if (parsed)
        return shape.hasArgs && needsArgs(readOptions, parsed, text.slice(start, parsed.end)) ? undefined : parsed;
    }

    // No shape fits. The caller will parse this line the plain way, but we try to learn from it for the next one.
    if (attempts++ >= MAX_ATTEMPTS) return undefined;
    const record = parseJson(text.slice(start, text.indexOf("\n", start)));
    const shape = learnShape(record, wanted, attempts <= ORDERED_ATTEMPTS);
    if (shape && matchShape(shape, text, start, line)) {
      // The new shape replaces any whose keys it includes, in the same order.
      const covered = ({ keys }: LineShape): boolean =>
        `${shape.keys.filter((key) => keys.includes(key))}` === `${keys}`;
      shapes = [...shapes.filter((known) => !covered(known)), shape].slice(-MAX_SHAPES);
      latest = { fieldsKey, shapes };
    }
    return undefined;
  };
}

/** A shape skips the arguments, so a line whose arguments we need must be parsed the plain way. */
function needsArgs(
  readOptions: ReadOptions,
  { value: { tool, ok, args_ok, err } }: FastParsedLine,
  text: string,
): boolean {
  if (readOptions.args === "all" || readOptions.args.includes(tool) || readOptions.findsRetries) return true;
  const hasFailed = !ok || args_ok === false || Boolean(err);
  // The message may repeat a secret from the arguments.
  if (hasFailed && MAY_SPEAK_OF_CREDENTIAL.test(text)) return true;
  return (
    (hasFailed && readOptions.hidesValues) || ((hasFailed || readOptions.programs) && shellOfTool(tool) !== undefined)
  );
}
