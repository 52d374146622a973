// Runs jobs on this thread and on worker threads, and gives back their results in the order of the jobs.
import { availableParallelism } from "node:os";
import type { Worker } from "node:worker_threads";
import { type Job, jobRunner, type ResultOf } from "./jobs.js";

/** Each thread has its own heap, so memory grows with them. */
const MAX_THREADS = 4;
/** A worker that needs more memory than this is stopped, and its jobs have no result. */
const HEAP = { maxYoungGenerationSizeMb: 32, maxOldGenerationSizeMb: 1024 };
/** Each thread is given a few jobs at once, so that it does not run out while the main thread is busy. */
const JOBS_PER_THREAD = 4;
/** Results wait in memory until their turn comes, so the threads may get only this far ahead. */
const JOBS_AHEAD = 64;

export function threadCount(): number {
  return Math.min(availableParallelism(), MAX_THREADS);
}

type Resolve = (result: unknown) => void;

interface Thread {
  post(job: Job): void;
  /** A thread answers its jobs in order. */
  pending: Resolve[];
}

class Pool {
  private readonly threads = new Set<Thread>();
  private readonly queue: { job: Job; resolve: Resolve }[] = [];

  constructor(private readonly workers: Worker[]) {
    for (const worker of workers) {
      const thread: Thread = { post: (job) => worker.postMessage(job), pending: [] };
      this.threads.add(thread);
      worker.on("message", (result) => this.finishJob(thread, result));
      worker.on("messageerror", () => this.finishJob(thread, undefined));
      worker.on("error", () => {
        this.threads.delete(thread);
        while (thread.pending.length > 0) this.finishJob(thread, undefined);
      });
    }
    // The main thread takes jobs too. It pauses after each one, or it would never get to the workers' answers.
    const here: Thread = { post: jobRunner((result) => setImmediate(() => this.finishJob(here, result))), pending: [] };
    this.threads.add(here);
  }

  run(job: Job): Promise<unknown> {
    return new Promise((resolve) => {
      this.queue.push({ job, resolve });
      this.assignJobs();
    });
  }

  async close(): Promise<void> {
    this.threads.clear();
    await Promise.all(this.workers.map((worker) => worker.terminate()));
  }

  private finishJob({ pending }: Thread, result: unknown): void {
    pending.shift()?.(result);
    this.assignJobs();
  }

  private assignJobs(): void {
    for (const { post, pending } of this.threads) {
      for (const { job, resolve } of this.queue.splice(0, JOBS_PER_THREAD - pending.length)) {
        pending.push(resolve);
        post(job);
      }
    }
  }
}

/**
 * Yields undefined for a job that failed. The caller then does that job the plain way, which either works or reports
 * the error.
 */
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
