// Counts one range of a native file, on whichever thread.
import { createReadStream } from "node:fs";
import { add, emptyTally, type Tally } from "../../analyze/tally.js";
import type { Source } from "../../call.js";
import type { Options } from "../../options.js";
import { CHUNK_BYTES } from "../../read/bytes.js";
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
  const bytes = createReadStream(path, { start, end: end - 1, highWaterMark: CHUNK_BYTES });
  const { log, newlines, idle } = await readLog(path, bytes, { options, nativeParser: shapeParser }, judge.take);
  return { tally, source: log.source, newlines, native: log.format === "native", idle };
}
