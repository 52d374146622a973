// What a thread can be asked to do.
import { type CountedRange, countRange, type RangeJob } from "./count-range.js";
import { type FileCalls, type FileJob, readFileCalls } from "./read-file.js";

export type Job = RangeJob | FileJob;
export type ResultOf<Kind extends Job> = Kind extends RangeJob ? CountedRange : FileCalls;

/** Takes jobs, and answers each in turn. The answer is undefined if the job failed. */
export function jobRunner(answer: (result: unknown) => void): (job: Job) => void {
  let latest = Promise.resolve();
  return (job) => {
    latest = latest
      .then(async () => answer(await ("start" in job ? countRange(job) : readFileCalls(job))))
      .catch(() => answer(undefined));
  };
}
