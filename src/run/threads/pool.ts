// Runs jobs on worker threads, and gives their results in the order of the jobs.
import { availableParallelism } from "node:os";
import type { Worker } from "node:worker_threads";
import type { Job, ResultOf } from "./worker.js";

/** Each thread has its own heap, so memory grows with them. */
const MAX_THREADS = 4;
/** V8 collects sooner under a low limit. A thread that reaches it ends, and its jobs have no result. */
const HEAP = { maxYoungGenerationSizeMb: 12, maxOldGenerationSizeMb: 256 };
/** With its next job in hand, a thread never waits for this one. */
const JOBS_IN_HAND = 2;
/** Results wait in memory for their turn. */
const JOBS_AHEAD = 32;

export function threadCount(): number {
  return Math.min(availableParallelism(), MAX_THREADS);
}

type Settle = (result: unknown) => void;

interface Thread {
  worker: Worker;
  /** A thread answers its jobs in order. */
  inHand: Settle[];
}

class Pool {
  private readonly threads = new Set<Thread>();
  private readonly queue: { job: Job; settle: Settle }[] = [];

  add(worker: Worker): void {
    const thread: Thread = { worker, inHand: [] };
    const answer: Settle = (result) => {
      thread.inHand.shift()?.(result);
      this.deal();
    };
    this.threads.add(thread);
    worker.on("message", answer).on("messageerror", () => answer(undefined));
    // An error is followed by the exit.
    worker.on("error", () => {});
    worker.on("exit", () => {
      this.threads.delete(thread);
      for (const settle of thread.inHand) settle(undefined);
      this.deal();
    });
  }

  run(job: Job): Promise<unknown> {
    return new Promise((settle) => {
      this.queue.push({ job, settle });
      this.deal();
    });
  }

  async close(): Promise<void> {
    await Promise.all([...this.threads].map(({ worker }) => worker.terminate()));
  }

  private deal(): void {
    if (this.threads.size === 0) for (const { settle } of this.queue.splice(0)) settle(undefined);
    for (const { worker, inHand } of this.threads) {
      for (const { job, settle } of this.queue.splice(0, JOBS_IN_HAND - inHand.length)) {
        inHand.push(settle);
        worker.postMessage(job);
      }
    }
  }
}

/** Undefined for a job that a thread could not do. The plain path then either copes, or meets the fault and words it. */
export async function* onThreads<Kind extends Job>(
  jobs: Kind[],
  threads: number,
): AsyncGenerator<ResultOf<Kind> | undefined, undefined> {
  const { Worker } = await import("node:worker_threads");
  const pool = new Pool();
  const started: Promise<ResultOf<Kind> | undefined>[] = [];
  try {
    for (let count = 0; count < threads; count++) {
      pool.add(new Worker(new URL("./worker.js", import.meta.url), { resourceLimits: HEAP }));
    }
    for (const job of jobs) {
      started.push(pool.run(job) as Promise<ResultOf<Kind> | undefined>);
      if (started.length > JOBS_AHEAD) yield await started.shift();
    }
    yield* started;
  } finally {
    await pool.close();
  }
}
