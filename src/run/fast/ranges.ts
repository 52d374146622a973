// Splits a large native file into ranges, counts them on several threads, and merges them in order.
import { once } from "node:events";
import { open } from "node:fs/promises";
import { availableParallelism } from "node:os";
import { Worker } from "node:worker_threads";
import { merge, type Tally } from "../../analyze/tally.js";
import { PROBLEMS_SHOWN, type Source } from "../../call.js";
import type { Options } from "../../options.js";
import { NEWLINE } from "../../read/bytes.js";
import type { LogFile } from "../../read/paths.js";
import type { Progress } from "../scan.js";
import { type Counted, countRange, type Range } from "./range.js";

/** Fixed, so that the result does not depend on the number of cores. */
const RANGE_BYTES = 8 * 1024 * 1024;
/** Each thread has its own heap. */
const MAX_THREADS = 4;
/** Nearly everything dies with its block of text, and the default would add 30 MiB a thread. */
const YOUNG_HEAP_MB = 6;
const WINDOW_BYTES = 64 * 1024;

interface Tuning {
  progress?: Progress | undefined;
  rangeBytes?: number;
  threads?: number;
}

/** Adds the file to `tally`. If the file cannot be split, adds nothing and returns nothing. */
export async function countInRanges(
  file: LogFile,
  tally: Tally,
  options: Options,
  tuning: Tuning,
): Promise<Source | undefined> {
  const { progress, rangeBytes = RANGE_BYTES, threads = Math.min(availableParallelism(), MAX_THREADS) } = tuning;
  if (file.size === undefined || file.size < 2 * rangeBytes) return undefined;
  const cuts = await lineStarts(file.path, file.size, rangeBytes);
  const native: Options = { ...options, from: "native" };
  const [probe, ...ranges] = cuts.map((end, index) => ({
    path: file.path,
    start: cuts[index - 1] ?? 0,
    end,
    options: index ? native : options,
  }));
  // The first range is short, and only shows the format. Unless it is native lines, no thread is started.
  const whole = probe && probe.end <= 2 * WINDOW_BYTES ? await countRange(probe) : undefined;
  if (!whole?.native || !whole.idle) return undefined;

  const workers = Array.from(
    { length: threads - 1 },
    () =>
      new Worker(new URL("./worker.js", import.meta.url), {
        resourceLimits: { maxYoungGenerationSizeMb: YOUNG_HEAP_MB },
      }),
  );
  try {
    const lanes = [countRange, ...workers.map(onWorker)];
    await inOrder(ranges, lanes, (part, range) => {
      if (!whole.idle) throw new Error("a record spans two ranges");
      append(whole, part, options);
      progress?.advance(range.end - range.start);
    });
  } catch {
    // The plain path either copes, or meets the same fault and words it.
    return undefined;
  } finally {
    for (const worker of workers) void worker.terminate();
  }
  merge(tally, whole.tally, options);
  return whole.source;
}

/** Where each range ends: at the first line start past each nominal cut, if one is near. */
async function lineStarts(path: string, size: number, rangeBytes: number): Promise<number[]> {
  const handle = await open(path);
  const window = Buffer.alloc(WINDOW_BYTES);
  const cuts = new Set<number>();
  try {
    for (let at = Math.min(WINDOW_BYTES / 4, rangeBytes); at < size; at += rangeBytes) {
      const { bytesRead } = await handle.read(window, 0, WINDOW_BYTES, at);
      const newline = window.subarray(0, Math.min(bytesRead, size - at)).indexOf(NEWLINE);
      if (newline >= 0) cuts.add(at + newline + 1);
    }
  } finally {
    await handle.close();
  }
  return [...cuts.add(size)];
}

type Lane = (range: Range) => Promise<Counted>;

function onWorker(worker: Worker): Lane {
  // Listening from the start, so that a thread that fails to load is not an uncaught error.
  const failed = new Promise<never>((_, reject) => worker.on("error", reject));
  failed.catch(() => {});
  return async (range) => {
    worker.postMessage(range);
    const [part] = await Promise.race([once(worker, "message"), failed]);
    return part;
  };
}

/** Each lane takes the next range when it is free. `take` gets the results in the order of the ranges. */
async function inOrder(ranges: Range[], lanes: Lane[], take: (part: Counted, range: Range) => void): Promise<void> {
  const queue = [...ranges].reverse();
  const waiting = new Map<Range | undefined, Counted>();
  let taken = 0;
  const work = async (lane: Lane): Promise<void> => {
    for (let range = queue.pop(); range; range = queue.pop()) {
      waiting.set(range, await lane(range));
      for (let next = ranges[taken]; next && waiting.has(next); next = ranges[++taken]) {
        take(waiting.get(next) as Counted, next);
        waiting.delete(next);
      }
    }
  };
  await Promise.all(lanes.map(work)).finally(() => queue.splice(0));
}

function append(whole: Counted, part: Counted, options: Options): void {
  const examples = [...part.tally.rows.values()].flatMap((row) =>
    [...row.causes.byKey.values()].flatMap((cause) => cause.examples),
  );
  for (const placed of [...examples, ...part.source.problems]) placed.line += whole.newlines;
  merge(whole.tally, part.tally, options);
  whole.source.calls += part.source.calls;
  whole.source.unreadable += part.source.unreadable;
  whole.source.problems = [...whole.source.problems, ...part.source.problems].slice(0, PROBLEMS_SHOWN);
  whole.newlines += part.newlines;
  whole.idle = part.idle;
}
