// A stateless MCP server is recorded as one small file for each call, under a random name. A retry can be found
// only if those files are read in the order in which they were written, so we order them by the times in them.

import { closeSync, openSync, readFileSync, readSync } from "node:fs";
import { alphabetical } from "../../text/words.js";
import type { LogFile } from "./paths.js";

/** Matches a name such as `3f2b8c1e-5a47-4d09-9c61-0e7d2a6b4f18.jsonl`. */
const RANDOM_NAME = /(?:^|[\\/])[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}\.jsonl$/;
/** Coding agents name their transcripts in the same way, so we also look at how a file starts. */
const STARTS_LIKE_TRAFFIC = /^\{\s*"(?:jsonrpc|method|id)"/;
const MAX_BYTES = 1024 * 1024;

/** Reorders the recorded connections among themselves. Every other file keeps its place. */
export function withConnectionsInTimeOrder(files: LogFile[]): LogFile[] {
  const times = new Map<LogFile, string>();
  for (const file of files) {
    const time = RANDOM_NAME.test(file.path) && file.size && file.size <= MAX_BYTES && timesOfTraffic(file.path);
    if (time) times.set(file, time);
  }
  const ordered = [...times].sort(([, a], [, b]) => alphabetical(a, b)).map(([file]) => file);
  let next = 0;
  return files.map((file) => (times.has(file) && ordered[next++]) || file);
}

/** Returns the times of the file's messages as one text, which sorts by the first of them. */
function timesOfTraffic(path: string): string | undefined {
  try {
    const [file, start] = [openSync(path, "r"), Buffer.alloc(32)];
    readSync(file, start);
    closeSync(file);
    if (!STARTS_LIKE_TRAFFIC.test(start.toString())) return undefined;
    return readFileSync(path, "utf8")
      .match(/(?<="ts": ?")[^"]+(?="\}$)/gm)
      ?.join();
  } catch {
    // The reader will open the file again, and report what is wrong with it.
    return undefined;
  }
}
