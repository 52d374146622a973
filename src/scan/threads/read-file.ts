// A job for a thread: read one whole file into calls. They are not counted here, because their roles depend on the
// files before this one.

import type { Call } from "../../core/call.js";
import type { ReadOptions } from "../../core/options/read-options.js";
import { fileBytes } from "../../read/input/bytes.js";
import { displayName } from "../../read/input/paths.js";
import { readLog } from "../../read/read.js";
import type { CacheEntry, FileCalls } from "../cache.js";
import { diagnoseEachCall } from "../diagnose-calls.js";

/**
 * The job gives up on a file with more calls than this, because they would all wait in memory. The limit is lower for
 * native lines, which take longer to send between threads than to read.
 */
const MAX_NATIVE_CALLS = 20_000;
const MAX_CALLS = 100_000;

export interface FileJob {
  path: string;
  readOptions: ReadOptions;
  /** Where to keep the calls, under `--cache`. */
  entry: CacheEntry | undefined;
}

export async function readFileCalls({ path, readOptions, entry }: FileJob): Promise<FileCalls> {
  const calls: Call[] = [];
  const keep = (call: Call): void => {
    calls.push(call);
    const limit = call.format === "native" ? MAX_NATIVE_CALLS : MAX_CALLS;
    if (calls.length > limit) throw new Error("too many calls to hand over");
  };
  const sink = { add: diagnoseEachCall(readOptions, keep) };
  const { summary } = await readLog(displayName(path), fileBytes(path), readOptions, sink);
  if (entry) (await import("../cache.js")).writeEntry(entry, { summary, calls });
  return { summary, calls };
}
