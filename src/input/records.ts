// Text -> records: the top-level JSON objects, and the elements of top-level arrays.
// One splitter serves JSON lines, pretty-printed objects and arrays, because real files mix them and get cut.
// No streaming parser that we know of resumes after damage; this one only finds where values end, for JSON.parse.

import type { Problem } from "../model/source.js";
import { parseJson } from "../text/json.js";

export const MAX_RECORD_BYTES = 128 * 1024 * 1024;

export interface Place {
  line: number;
  /** Marks the first element of a top-level array. */
  opensArray: boolean;
}

/** A record, or why one could not be read. */
export type Found = (Place & { value: unknown }) | Problem;

/** Parses `text` from `start` to `end` as one JSON value. Undefined if it is not one. */
export type LineParser = (text: string, start: number, end: number) => unknown;

export const parseLine: LineParser = (text, start, end) => parseJson(text.slice(start, end));

const [NEWLINE, SPACE, QUOTE, COMMA, COLON, BACKSLASH] = [0x0a, 0x20, 0x22, 0x2c, 0x3a, 0x5c];
const [OPEN_ARRAY, CLOSE_ARRAY, OPEN_OBJECT, CLOSE_OBJECT, BYTE_ORDER_MARK] = [0x5b, 0x5d, 0x7b, 0x7d, 0xfeff];

const opens = (char: number): boolean => char === OPEN_OBJECT || char === OPEN_ARRAY;
const closes = (char: number): boolean => char === CLOSE_OBJECT || char === CLOSE_ARRAY;

const PLAIN_TEXT = /[^"\\\n]*/y;

/** Strings are most of a log, and a regular expression crosses them faster than a loop. */
function endOfPlainText(text: string, start: number): number {
  PLAIN_TEXT.lastIndex = start;
  PLAIN_TEXT.test(text);
  return PLAIN_TEXT.lastIndex;
}

const QUOTE_OR_NAN = /\\.|"|NaN|-?Infinity/g;

/** Python's json module writes NaN and Infinity, which JSON does not have. They are read as null. */
function withoutNaN(text: string): string {
  let inString = false;
  return text.replace(QUOTE_OR_NAN, (token) => {
    if (token === '"') inString = !inString;
    return inString || token === '"' || token.startsWith("\\") ? token : "null";
  });
}

/** A value whose end has not been seen yet. */
interface Pending {
  /** Junk is a line that is not JSON, and a scalar is an array element that cannot be a record. */
  kind: "record" | "scalar" | "junk";
  line: number;
  indent: number;
  /** Emptied once `bytes` passes the limit. */
  parts: string[];
  bytes: number;
  depth: number;
  inString: boolean;
  escaped: boolean;
  /** The last character outside a string that was not white space. */
  last: number;
  /** A line ended inside a string, which JSON does not allow. */
  broken: boolean;
}

export class RecordSplitter {
  /** May be replaced by a faster parser that gives the same values. */
  parseLine: LineParser = parseLine;
  line = 1;
  /** The white space seen on this line, or -1 once anything else has been. */
  private indent = 0;
  private pending: Pending | undefined;
  private array: { line: number; empty: boolean } | undefined;
  private lastJunkLine = 0;

  private readonly found: Found[] = [];

  constructor(private readonly maxBytes: number = MAX_RECORD_BYTES) {}

  /** Whether the text so far ends between records, so that what follows could be read on its own. */
  get idle(): boolean {
    return !this.pending && !this.array;
  }

  /** The records that end in this block. */
  split(text: string): Found[] {
    let at = 0;
    while (at < text.length) {
      if (this.idle && this.indent === 0) at = this.readWholeLines(text, at);
      if (at < text.length) at = this.pending ? this.extend(this.pending, text, at) : this.step(text, at);
    }
    return this.found.splice(0);
  }

  end(): Found[] {
    if (this.pending) this.finish(this.pending);
    else if (this.array) this.junk(this.array.line, "the array that starts here is not closed: is the file cut off?");
    return this.found;
  }

  /** The common case: each line is one object. Stops at the first line that is anything else. */
  private readWholeLines(text: string, start: number): number {
    let at = start;
    while (text.charCodeAt(at) === OPEN_OBJECT) {
      const end = text.indexOf("\n", at);
      // A line that holds only the brace starts a pretty-printed object, and a failed parse is slow.
      const value = end - at > 2 && end - at <= this.maxBytes ? this.parseLine(text, at, end) : undefined;
      if (value === undefined) break;
      this.found.push({ value, line: this.line++, opensArray: false });
      at = end + 1;
    }
    return at;
  }

  /** Takes one character between values. */
  private step(text: string, at: number): number {
    const char = text.charCodeAt(at);
    if (char <= SPACE || char === BYTE_ORDER_MARK) {
      this.passBlank(char);
      return at + 1;
    }
    const indent = Math.max(this.indent, 0);
    this.indent = -1;
    if (char === OPEN_ARRAY && !this.array) this.array = { line: this.line, empty: true };
    else if (char === CLOSE_ARRAY && this.array) this.array = undefined;
    else if (char !== COMMA) {
      const kind = opens(char) ? "record" : this.array ? "scalar" : "junk";
      const scan = { depth: 0, inString: false, escaped: false, last: 0, broken: false };
      this.pending = { kind, line: this.line, indent, parts: [], bytes: 0, ...scan };
      return at;
    }
    return at + 1;
  }

  private passBlank(char: number): void {
    if (char === NEWLINE) {
      // A line such as "[warn: disk full" opened no array of records.
      if (this.array?.empty && this.array.line === this.lastJunkLine) this.array = undefined;
      this.line++;
      this.indent = 0;
    } else if (this.indent >= 0 && char !== BYTE_ORDER_MARK) this.indent++;
  }

  /** Reads on in the pending value, and finishes it if it ends in this text. */
  private extend(value: Pending, text: string, start: number): number {
    const end = value.kind === "junk" ? text.indexOf("\n", start) : this.findEnd(value, text, start);
    const stop = end < 0 ? text.length : end;
    if (value.kind === "record" && value.bytes <= this.maxBytes) {
      const part = text.slice(start, stop);
      value.bytes += Buffer.byteLength(part);
      if (value.bytes <= this.maxBytes) value.parts.push(part);
      else value.parts = [];
    }
    if (end >= 0) this.finish(value);
    return stop;
  }

  /** Where the value ends, or where it must have been cut off. -1 if it goes on past this text. */
  private findEnd(value: Pending, text: string, start: number): number {
    for (let at = start; at < text.length; at++) {
      const char = text.charCodeAt(at);
      if (char === NEWLINE) {
        if (value.kind === "scalar" || (value.inString && this.line === value.line)) return at;
        value.broken ||= value.inString;
        value.inString = value.escaped = false;
        this.passBlank(char);
      } else if (value.inString) {
        value.inString = value.escaped || char !== QUOTE;
        value.escaped = !value.escaped && char === BACKSLASH;
        if (value.inString && !value.escaped) at = endOfPlainText(text, at + 1) - 1;
      } else if (char <= SPACE) this.passBlank(char);
      else {
        if (value.kind === "scalar" ? char === COMMA || char === CLOSE_ARRAY : this.startsAfresh(value, char))
          return at;
        this.indent = -1;
        value.last = char;
        if (char === QUOTE) value.inString = true;
        else if (opens(char)) value.depth++;
        else if (closes(char) && --value.depth === 0) return at + 1;
      }
    }
    return -1;
  }

  /** A line that is indented no deeper than the record's first, and cannot continue it, is the next record. */
  private startsAfresh(value: Pending, char: number): boolean {
    if (this.indent < 0 || this.indent > value.indent || closes(char) || char === COMMA) return false;
    return value.broken || !(opens(value.last) || value.last === COMMA || value.last === COLON);
  }

  private finish(value: Pending): void {
    this.pending = undefined;
    if (value.kind !== "record") this.junk(value.line, "not a JSON object");
    else if (value.bytes > this.maxBytes)
      this.found.push({ line: value.line, reason: "the record is over the limit of 128 MiB" });
    else {
      const text = value.parts.splice(0).join("");
      if (!this.emit(text, value.line)) this.salvage(text, value);
    }
  }

  /** A record cut after a comma or a bracket swallows the next one. Try again from each line that could start one. */
  private salvage(text: string, value: Pending): void {
    let line = value.line;
    for (const piece of text.split(new RegExp(`\\n(?=[ \\t]{0,${value.indent}}[^\\s\\]}",])`))) {
      const whole = piece.length < text.length && piece.trimStart().startsWith("{");
      if (!(whole && this.emit(piece.trimEnd().replace(/,$/, ""), line))) {
        this.found.push({ line, reason: "not valid JSON: is it cut off, or is there a stray comma or quote?" });
        this.lastJunkLine = line;
      }
      for (let at = 0; at >= 0; at = piece.indexOf("\n", at + 1)) line++;
    }
  }

  private emit(text: string, line: number): boolean {
    const value = parseJson(text) ?? (/NaN|Infinity/.test(text) ? parseJson(withoutNaN(text)) : undefined);
    if (value === undefined) return false;
    this.found.push({ value, line, opensArray: this.array?.empty ?? false });
    if (this.array) this.array.empty = false;
    return true;
  }

  /** Counts once for a line, however many pieces of junk it holds. */
  private junk(line: number, reason: string): void {
    if (line !== this.lastJunkLine) this.found.push({ line, reason });
    this.lastJunkLine = line;
  }
}
