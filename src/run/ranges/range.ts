// Counts one range of a native file, on whichever thread.
import { readSync } from "node:fs";
import { open } from "node:fs/promises";
import { tallying } from "../../count/collector.js";
import type { Tally } from "../../count/tally.js";
import type { Read } from "../../formats/read.js";
import { readLog } from "../../formats/read.js";
import type { Bytes } from "../../input/bytes.js";
import { CHUNK_BYTES } from "../../input/bytes.js";
import type { Options } from "../../model/options.js";
import { planOf } from "../../model/plan.js";
import { Roles } from "../../roles/roles.js";

/** Whole lines: the bytes from `start` up to, but not including, `end`. */
export interface Range {
  path: string;
  start: number;
  end: number;
  options: Options;
}

/** Line numbers count from the start of the range. */
export interface Counted extends Read {
  tally: Tally;
}

export async function countRange({ path, start, end, options }: Range): Promise<Counted> {
  const { tally, add } = tallying(options);
  const roles = new Roles(options, add);
  const read = await readLog(path, bytesBetween(path, start, end), planOf(options), (calls) =>
    calls.forEach(roles.take),
  );
  return { ...read, tally };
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
