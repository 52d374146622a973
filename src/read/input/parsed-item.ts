// What is found in a file, whether it is JSON or CSV.
import type { UnreadableRecord } from "../summary.js";

export interface RecordPosition {
  line: number;
  /** Which of the file's top-level arrays it is an element of, counting from 1. 0 for none. */
  array: number;
}

export interface LogRecord extends RecordPosition {
  value: unknown;
  /** Its line has text before it. */
  prefixed?: boolean;
}

/** A line that does not start as JSON, and holds no whole record. */
export interface TextLine {
  line: number;
  /** Whether it holds a piece of JSON, and so may be what is left of a record. */
  damaged: boolean;
}

export type ParsedItem = LogRecord | TextLine | UnreadableRecord;

/** A record, from a quicker parser than JSON.parse. `end` is where the next line starts. */
export type FastLineParser = (block: Buffer, start: number, line: number) => (LogRecord & { end: number }) | undefined;
