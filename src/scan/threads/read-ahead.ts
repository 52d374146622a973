// Gets files' calls ahead of their turn: from the cache, or from threads.

import { sum } from "../../core/counts.js";
import type { ReadOptions } from "../../core/options/read-options.js";
import { formatOfDatabase } from "../../read/formats/index.js";
import type { LogFile } from "../../read/input/paths.js";
import type { Cache } from "../cache.js";
import { onThreads, threadCount } from "./pool.js";
import { type FileCalls, readFileCalls } from "./read-file.js";

/** Less is read before the threads have warmed up. */
const MIN_BYTES = 32 * 1024 * 1024;

/** One item for each file: its calls, or undefined if the caller must read it. */
export async function* readAhead(
  files: LogFile[],
  readOptions: ReadOptions,
  cache: Cache | undefined,
): AsyncGenerator<FileCalls | undefined, undefined> {
  // Whole arguments would wait in memory.
  if (readOptions.args === "all") return;
  const plain = files.filter(
    ({ path, size, unreachable }) => size !== undefined && !unreachable && !formatOfDatabase(path),
  );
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
