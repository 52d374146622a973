// Has threads read a folder's files ahead of their turn.
import { storeAt } from "../../formats/index.js";
import type { LogFile } from "../../input/paths.js";
import { sum } from "../../model/counts.js";
import type { Plan } from "../../model/plan.js";
import type { FileCalls } from "./file.js";
import { onThreads, threadCount } from "./pool.js";
import { SPLIT_BYTES } from "./ranges.js";

/** Less is read before the threads have warmed up. */
const MIN_BYTES = 32 * 1024 * 1024;

/** One item for each file: its calls, or undefined if the caller must read it. */
export async function* readAhead(files: LogFile[], plan: Plan): AsyncGenerator<FileCalls | undefined, undefined> {
  // A larger file may be split into ranges, and would hold the progress line still.
  const chosen = new Set(files.filter(({ path, size }) => size !== undefined && size < SPLIT_BYTES && !storeAt(path)));
  const bytes = sum([...chosen].map(({ size }) => size ?? 0));
  // Whole arguments would wait in memory.
  if (bytes < MIN_BYTES || plan.args === "all" || threadCount() === 1) return;
  const jobs = [...chosen].map(({ path }) => ({ path, plan }));
  const results = onThreads(jobs, threadCount());
  try {
    for (const file of files) yield chosen.has(file) ? (await results.next()).value : undefined;
  } finally {
    await results.return(undefined);
  }
}
