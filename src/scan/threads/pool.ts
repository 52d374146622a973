// Runs jobs on this thread and on workers, and gives their results in the order of the jobs.
import { availableParallelism } from "node:os";
import type { Worker } from "node:worker_threads";
import { type Job, jobTaker, type ResultOf } from "./jobs.js";

/** Each thread has its own heap, so memory grows with them. */
const MAX_THREADS = 4;
/** A worker that reaches its limit ends, and its jobs have no result. */
const HEAP = { maxYoungGenerationSizeMb: 32, maxOldGenerationSizeMb: 1024 };
/** With its next few jobs in hand, a worker does not wait while this thread is busy. */
const JOBS_IN_HAND = 4;
/** Results wait in memory for their turn. */
const JOBS_AHEAD = 64;

export function threadCount(): number {
  return Math.min(availableParallelism(), MAX_THREADS);
}

type Settle = (result: unknown) => void;

interface Thread {
  post(job: Job): void;
  /** A thread answers its jobs in order. */
  inHand: Settle[];
}

class Pool {
  private readonly threads = new Set<Thread>();
  private readonly queue: { job: Job; settle: Settle }[] = [];

  constructor(private readonly workers: Worker[]) {
    for (const worker of workers) {
      const thread: Thread = { post: (job) => worker.postMessage(job), inHand: [] };
      this.threads.add(thread);
      worker.on("message", (result) => this.answer(thread, result));
      worker.on("messageerror", () => this.answer(thread, undefined));
      worker.on("error", () => {
        this.threads.delete(thread);
        while (thread.inHand.length > 0) this.answer(thread, undefined);
      });
    }
    // Small jobs would otherwise follow each other without a pause for the workers' answers.
    const here: Thread = { post: jobTaker((result) => setImmediate(() => this.answer(here, result))), inHand: [] };
    this.threads.add(here);
  }

  run(job: Job): Promise<unknown> {
    return new Promise((settle) => {
      this.queue.push({ job, settle });
      this.deal();
    });
  }

  async close(): Promise<void> {
    this.threads.clear();
    await Promise.all(this.workers.map((worker) => worker.terminate()));
  }

  private answer({ inHand }: Thread, result: unknown): void {
    inHand.shift()?.(result);
    this.deal();
  }

  private deal(): void {
    for (const { post, inHand } of this.threads) {
      for (const { job, settle } of this.queue.splice(0, JOBS_IN_HAND - inHand.length)) {
        inHand.push(settle);
        post(job);
      }
    }
  }
}

/** Undefined for a job that failed. The plain path then either copes, or meets the same fault and words it. */
export async function* onThreads<Kind extends Job>(
  jobs: Kind[],
  threads: number,
): AsyncGenerator<ResultOf<Kind> | undefined, undefined> {
  const { Worker } = await import("node:worker_threads");
  const start = (): Worker => new Worker(new URL("./worker.js", import.meta.url), { resourceLimits: HEAP });
  const pool = new Pool(Array.from({ length: threads - 1 }, start));
  const started: Promise<ResultOf<Kind> | undefined>[] = [];
  try {
    for (const job of jobs) {
      started.push(pool.run(job) as Promise<ResultOf<Kind> | undefined>);
      if (started.length > JOBS_AHEAD) yield await started.shift();
    }
    yield* started;
  } finally {
    await pool.close();
  }
}
