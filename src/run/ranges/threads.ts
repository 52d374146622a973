// Worker threads, as functions that count a range.
import { once } from "node:events";
import { availableParallelism } from "node:os";
import { type Counted, countRange, type Range } from "./range.js";

/** Each thread has its own heap, so memory grows with them. */
const MAX_THREADS = 4;
/** V8 collects sooner under a low limit. A thread that reaches it ends, and the file is read the plain way. */
const HEAP = { maxYoungGenerationSizeMb: 6, maxOldGenerationSizeMb: 256 };

export type Lane = (range: Range) => Promise<Counted>;

/** Lends `work` one lane for each thread. With one core, the lane is this thread. */
export async function withLanes(threads: number | undefined, work: (lanes: Lane[]) => Promise<void>): Promise<void> {
  const length = threads ?? Math.min(availableParallelism(), MAX_THREADS);
  if (length === 1) return work([countRange]);
  const { Worker } = await import("node:worker_threads");
  const workers = Array.from(
    { length },
    () => new Worker(new URL("./worker.js", import.meta.url), { resourceLimits: HEAP }),
  );
  const lanes = workers.map((worker): Lane => {
    // A lane sees an error while it waits. One that comes at any other time must not end the process.
    worker.on("error", () => {});
    return async (range) => {
      worker.postMessage(range);
      const [part] = await once(worker, "message");
      return part;
    };
  });
  try {
    await work(lanes);
  } finally {
    await Promise.all(workers.map((worker) => worker.terminate()));
  }
}
