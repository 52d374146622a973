// The things that parsing a file can give, whether the file is JSON or CSV.
import type { UnreadableRecord } from "../summary.js";

export interface RecordPosition {
  line: number;
  /** The number of the top-level array that the record is in, counting from 1. It is 0 outside an array. */
  array: number;
}

export interface LogRecord extends RecordPosition {
  value: unknown;
  /** There was other text before the record on its line. */
  prefixed?: boolean;
}

/** A line that does not start as JSON, and holds no whole record. */
export interface TextLine {
  line: number;
  /** Whether it holds a piece of JSON, and so may be what is left of a record. */
  damaged: boolean;
}

export type ParsedItem = LogRecord | TextLine | UnreadableRecord;

/** A parser that is faster than JSON.parse, but takes only some lines. `end` is where the next line starts. */
export type FastLineParser = (block: Buffer, start: number, line: number) => (LogRecord & { end: number }) | undefined;
