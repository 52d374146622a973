// Counts one range of a native file, on whichever thread.
import { readSync } from "node:fs";
import { open } from "node:fs/promises";
import { add, emptyTally, type Tally } from "../../analyze/tally.js";
import type { Source } from "../../call.js";
import type { Options } from "../../options.js";
import { type Bytes, CHUNK_BYTES } from "../../read/bytes.js";
import { Judge } from "../../read/judge.js";
import { readLog } from "../scan.js";
import { shapeParser } from "./shapes.js";

/** Whole lines: the bytes from `start` up to, but not including, `end`. */
export interface Range {
  path: string;
  start: number;
  end: number;
  options: Options;
}

/** Line numbers count from the start of the range. */
export interface Counted {
  tally: Tally;
  source: Source;
  newlines: number;
  native: boolean;
  /** Whether it ended between two records. */
  idle: boolean;
}

export async function countRange({ path, start, end, options }: Range): Promise<Counted> {
  const tally = emptyTally();
  const judge = new Judge(options, (call, role) => add(tally, call, role, options));
  const bytes = bytesBetween(path, start, end);
  const { log, newlines, idle } = await readLog(path, bytes, { options, nativeParser: shapeParser }, judge.take);
  return { tally, source: log.source, newlines, native: log.format === "native", idle };
}

/** Blocking reads into one buffer: with every core busy, a stream waits for its helper thread at each chunk. */
async function* bytesBetween(path: string, start: number, end: number): Bytes {
  const file = await open(path);
  const buffer = Buffer.alloc(CHUNK_BYTES);
  try {
    for (let at = start, size = 1; at < end && size > 0; at += size) {
      size = readSync(file.fd, buffer, 0, Math.min(buffer.length, end - at), at);
      yield buffer.subarray(0, size);
    }
  } finally {
    await file.close();
  }
}
