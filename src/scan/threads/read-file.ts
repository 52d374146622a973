// A thread's job: one whole file -> its calls. Their roles depend on the files before it, so they are not counted here.

import type { Call } from "../../core/call.js";
import type { ReadOptions } from "../../core/options/read-options.js";
import { fileBytes } from "../../read/input/bytes.js";
import { displayName } from "../../read/input/paths.js";
import { readLog } from "../../read/read.js";
import type { FileSummary } from "../../read/summary.js";
import type { CacheEntry } from "../cache.js";
import { examining } from "../diagnose-calls.js";

/** Native lines take longer to hand over than to read. Any file's calls wait in memory for their turn. */
const MAX_NATIVE_CALLS = 20_000;
const MAX_CALLS = 100_000;

export interface FileJob {
  path: string;
  readOptions: ReadOptions;
  /** Where to keep the calls, under `--cache`. */
  entry: CacheEntry | undefined;
}

export interface FileCalls {
  source: FileSummary;
  calls: Call[];
}

export async function readFileCalls({ path, readOptions, entry }: FileJob): Promise<FileCalls> {
  const calls: Call[] = [];
  const take = (call: Call): void => {
    if (calls.push(call) > (call.format === "native" ? MAX_NATIVE_CALLS : MAX_CALLS))
      throw new Error("too many calls to hand over");
  };
  const { source } = await readLog(displayName(path), fileBytes(path), readOptions, {
    take: examining(readOptions, take),
  });
  if (entry) (await import("../cache.js")).writeEntry(entry, { source, calls });
  return { source, calls };
}
