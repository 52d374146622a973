// What a thread can be asked to do.

import type { FileCalls } from "../cache.js";
import { type CountedRange, countRange, type RangeJob } from "./count-range.js";
import { type FileJob, readFileCalls } from "./read-file.js";

export type Job = RangeJob | FileJob;
export type ResultOf<Kind extends Job> = Kind extends RangeJob ? CountedRange : FileCalls;

/** Returns a function that takes jobs and runs them one after another. The answer to a job that fails is undefined. */
export function jobRunner(answer: (result: unknown) => void): (job: Job) => void {
  let latest = Promise.resolve();
  return (job) => {
    latest = latest
      .then(async () => answer(await ("start" in job ? countRange(job) : readFileCalls(job))))
      .catch(() => answer(undefined));
  };
}
