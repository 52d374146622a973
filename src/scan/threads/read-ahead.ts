// Gets the calls of files before their turn comes, either from the cache or from other threads.

import { sum } from "../../core/counts.js";
import type { ReadOptions } from "../../core/options/read-options.js";
import { formatOfDatabase } from "../../read/formats/index.js";
import type { LogFile } from "../../read/input/paths.js";
import type { Cache, FileCalls } from "../cache.js";
import { onThreads, threadCount } from "./pool.js";
import { readFileCalls } from "./read-file.js";

/** With less than this to read, starting the threads takes longer than it saves. */
const MIN_BYTES = 32 * 1024 * 1024;

/** Yields one item for each file: its calls, or undefined if the caller has to read the file itself. */
export async function* readAhead(
  files: LogFile[],
  readOptions: ReadOptions,
  cache: Cache | undefined,
): AsyncGenerator<FileCalls | undefined, undefined> {
  // Calls with all their arguments would take too much memory while they wait.
  if (readOptions.args === "all") return;
  const plain = files.filter(isPlainFile);
  const jobs = new Map(plain.map((file) => [file, { path: file.path, readOptions, entry: cache?.entryFor(file) }]));
  const unread = [...jobs].filter(([, { entry }]) => !entry || !cache?.has(entry));
  const isWorthThreads =
    unread.length > 1 && threadCount() > 1 && sum(unread.map(([{ size }]) => size ?? 0)) >= MIN_BYTES;
  const threaded = new Map(isWorthThreads ? unread : []);
  const results = onThreads([...threaded.values()], threadCount());
  try {
    for (const file of files) {
      const job = jobs.get(file);
      if (threaded.has(file)) yield (await results.next()).value;
      else yield job?.entry && (cache?.read(job.entry) ?? (await readFileCalls(job).catch(() => undefined)));
    }
  } finally {
    await results.return(undefined);
  }
}

/** An ordinary file on disk, as opposed to a pipe or a database. */
export function isPlainFile({ path, size, unreachable }: LogFile): boolean {
  return size !== undefined && !unreachable && !formatOfDatabase(path);
}
