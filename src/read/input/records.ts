// Splits bytes into records, which are the top-level JSON objects and the elements of top-level arrays.
//
// One splitter handles JSON lines, pretty-printed objects and arrays, because real files mix them and get cut off. We
// know of no streaming parser that can carry on after damage. This one only finds where each value ends, and leaves the
// parsing to JSON.parse. Each record is decoded on its own, because text that is all ASCII parses faster.

import { parseJson } from "../../text/json.js";
import { parseRecord, readTextLine } from "./json-text.js";
import type { FastLineParser, ParsedItem } from "./parsed-item.js";

export const MAX_RECORD_BYTES = 128 * 1024 * 1024;

const [NEWLINE, SPACE, QUOTE, COMMA, COLON, BACKSLASH] = [0x0a, 0x20, 0x22, 0x2c, 0x3a, 0x5c];
const [OPEN_ARRAY, CLOSE_ARRAY, OPEN_OBJECT, CLOSE_OBJECT] = [0x5b, 0x5d, 0x7b, 0x7d];
const BYTE_ORDER_MARK = Buffer.from("\ufeff");

const opens = (byte: number): boolean => byte === OPEN_OBJECT || byte === OPEN_ARRAY;
const closes = (byte: number): boolean => byte === CLOSE_OBJECT || byte === CLOSE_ARRAY;

/** Not every bracket opens an array. It may start a time or a log level, as in `[12:00] INFO`. */
function opensArray(block: Buffer, at: number): boolean {
  return /^\[[ \t]*(?:[[{\r\n]|\]\s*(?:\n|$)|$)/.test(block.toString("latin1", at, at + 40));
}

/** A value whose end has not been seen yet. */
interface UnfinishedValue {
  /**
   * `text` is a line that does not start as JSON. `scalar` is an array element that cannot be a record, such as a
   * number.
   */
  kind: "record" | "scalar" | "text";
  line: number;
  indent: number;
  /** The value's bytes so far. We drop them if they pass the limit. */
  parts: Buffer[];
  bytes: number;
  depth: number;
  inString: boolean;
  escaped: boolean;
  /** The last byte outside a string that was not white space. */
  last: number;
  /** A line ended inside a string, which JSON does not allow. */
  broken: boolean;
}

export class RecordSplitter {
  line = 1;
  /** How much white space this line has started with. It becomes -1 at the first other character. */
  private indent = 0;
  private pending: UnfinishedValue | undefined;
  private array: { line: number; empty: boolean } | undefined;
  private arrays = 0;
  private lastUnreadableLine = 0;
  private readonly items: ParsedItem[] = [];

  constructor(private readonly maxBytes: number = MAX_RECORD_BYTES) {}

  /** Whether the bytes so far end between records, so that what follows could be read on its own. */
  get isBetweenRecords(): boolean {
    return !this.pending && !this.array;
  }

  /** Yields the items that end in this block. `fastParser` gets the first try at each line. */
  *split(block: Buffer, fastParser?: FastLineParser): Iterable<ParsedItem> {
    for (let at = 0; at < block.length; ) {
      // The common case: the line is one object.
      const startsLine = this.isBetweenRecords && this.indent === 0 && block[at] === OPEN_OBJECT;
      const record = startsLine && (fastParser?.(block, at, this.line) ?? this.parseLine(block, at));
      if (record) {
        this.line++;
        at = record.end;
        yield record;
      } else {
        at = this.pending ? this.continueValue(this.pending, block, at) : this.readBetweenValues(block, at);
        if (this.items.length > 0) yield* this.items.splice(0);
      }
    }
  }

  end(): ParsedItem[] {
    if (this.pending) this.finish(this.pending);
    else if (this.array)
      this.reportUnreadable(this.array.line, "the array that starts here is not closed: is the file cut off?");
    return this.items.splice(0);
  }

  private parseLine(block: Buffer, start: number): ReturnType<FastLineParser> {
    const end = block.indexOf(NEWLINE, start) + 1;
    // A line with nothing but a brace starts a pretty-printed object. We do not try it, because a failed parse is slow.
    const value =
      end - start > 3 && end - start <= this.maxBytes ? parseJson(block.toString("utf8", start, end)) : undefined;
    return value === undefined ? undefined : { value, line: this.line, array: 0, end };
  }

  /** Reads one character between values, and returns where to go on. */
  private readBetweenValues(block: Buffer, at: number): number {
    const byte = block[at] ?? 0;
    if (byte === BYTE_ORDER_MARK[0] && block.subarray(at, at + 3).equals(BYTE_ORDER_MARK)) return at + 3;
    if (byte <= SPACE) {
      this.countWhiteSpace(byte);
      return at + 1;
    }
    const indent = Math.max(this.indent, 0);
    this.indent = -1;
    if (byte === OPEN_ARRAY && !this.array && opensArray(block, at)) {
      this.array = { line: this.line, empty: true };
      this.arrays++;
    } else if (byte === CLOSE_ARRAY && this.array) this.array = undefined;
    else if (byte !== COMMA) {
      const outside = byte === OPEN_OBJECT ? "record" : "text";
      const kind = this.array ? (opens(byte) ? "record" : "scalar") : outside;
      const scan = { depth: 0, inString: false, escaped: false, last: 0, broken: false };
      this.pending = { kind, line: this.line, indent, parts: [], bytes: 0, ...scan };
      return at;
    }
    return at + 1;
  }

  private countWhiteSpace(byte: number): void {
    if (byte === NEWLINE) {
      // If the array's first line was unreadable, as `[{oops` is, it was not an array of records after all.
      if (this.array?.empty && this.array.line === this.lastUnreadableLine) this.array = undefined;
      this.line++;
      this.indent = 0;
    } else if (this.indent >= 0) this.indent++;
  }

  /** Reads more of the unfinished value, and finishes it if it ends in this block. */
  private continueValue(value: UnfinishedValue, block: Buffer, start: number): number {
    const end = value.kind === "text" ? block.indexOf(NEWLINE, start) : this.findEnd(value, block, start);
    const stop = end < 0 ? block.length : end;
    value.bytes += stop - start;
    if (value.bytes <= this.maxBytes) value.parts.push(block.subarray(start, stop));
    else value.parts = [];
    if (end >= 0) this.finish(value);
    return stop;
  }

  /** Returns where the value ends, or where it must have been cut off. Returns -1 if it goes on past this block. */
  private findEnd(value: UnfinishedValue, block: Buffer, start: number): number {
    for (let at = start; at < block.length; at++) {
      const byte = block[at] ?? 0;
      if (byte === NEWLINE) {
        if (value.kind === "scalar" || (value.inString && this.line === value.line)) return at;
        value.broken ||= value.inString;
        value.inString = value.escaped = false;
        this.countWhiteSpace(byte);
      } else if (value.inString) {
        value.inString = value.escaped || byte !== QUOTE;
        value.escaped = !value.escaped && byte === BACKSLASH;
        if (value.inString && !value.escaped) at = endOfPlainText(block, at + 1) - 1;
      } else if (byte <= SPACE) this.countWhiteSpace(byte);
      else {
        if (value.kind === "scalar" ? byte === COMMA || byte === CLOSE_ARRAY : this.startsNextRecord(value, byte))
          return at;
        this.indent = -1;
        value.last = byte;
        if (byte === QUOTE) value.inString = true;
        else if (opens(byte)) value.depth++;
        else if (closes(byte) && --value.depth === 0) return at + 1;
      }
    }
    return -1;
  }

  /**
   * Notices that a record was cut off. If a line is indented no deeper than the record's first line, and cannot
   * continue the record, it starts the next one.
   */
  private startsNextRecord(value: UnfinishedValue, byte: number): boolean {
    if (this.indent < 0 || this.indent > value.indent || closes(byte) || byte === COMMA) return false;
    return value.broken || !(opens(value.last) || value.last === COMMA || value.last === COLON);
  }

  private finish(value: UnfinishedValue): void {
    this.pending = undefined;
    const { kind, line } = value;
    const text = Buffer.concat(value.parts.splice(0)).toString();
    if (value.bytes > this.maxBytes) this.items.push({ line, reason: "the record is over the limit of 128 MiB" });
    else if (kind === "scalar") this.reportUnreadable(line, "not a JSON object");
    else if (kind === "record") {
      if (!this.emit(text, line)) this.recoverRecords(text, value);
    } else if (line !== this.lastUnreadableLine) this.items.push(readTextLine(text, line));
  }

  /**
   * A record that was cut off after a comma or a bracket swallows the next one. So we try again from each line that
   * could start a record.
   */
  private recoverRecords(text: string, value: UnfinishedValue): void {
    let line = value.line;
    const beforeOuterLine = new RegExp(`\\n(?=[ \\t]{0,${value.indent}}[^\\s\\]}",])`);
    for (const piece of text.split(beforeOuterLine)) {
      const whole = piece.length < text.length && piece.trimStart().startsWith("{");
      if (!(whole && this.emit(piece.trimEnd().replace(/,$/, ""), line))) {
        this.reportUnreadable(line, "not valid JSON: is it cut off, or is there a stray comma or quote?");
      }
      for (let at = 0; at >= 0; at = piece.indexOf("\n", at + 1)) line++;
    }
  }

  private emit(text: string, line: number): boolean {
    const value = parseRecord(text);
    if (value === undefined) return false;
    this.items.push({ value, line, array: this.array ? this.arrays : 0 });
    if (this.array) this.array.empty = false;
    return true;
  }

  /** A line is reported only once, however many bad pieces it has. */
  private reportUnreadable(line: number, reason: string): void {
    if (line !== this.lastUnreadableLine) this.items.push({ line, reason });
    this.lastUnreadableLine = line;
  }
}

/** Skips to the next quote, backslash or line end. Strings make up most of a log, so this tight loop saves time. */
function endOfPlainText(block: Buffer, start: number): number {
  let at = start;
  while (at < block.length && block[at] !== QUOTE && block[at] !== BACKSLASH && block[at] !== NEWLINE) at++;
  return at;
}
