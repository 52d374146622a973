// What a thread can be asked to do.
import { type FileCalls, type FileJob, readFileCalls } from "./file.js";
import { type Counted, countRange, type Range } from "./range.js";

export type Job = Range | FileJob;
export type ResultOf<Kind extends Job> = Kind extends Range ? Counted : FileCalls;

/** Takes jobs, and answers each in turn. The answer is undefined if the job failed. */
export function jobTaker(answer: (result: unknown) => void): (job: Job) => void {
  let latest = Promise.resolve();
  return (job) => {
    latest = latest
      .then(async () => answer(await ("start" in job ? countRange(job) : readFileCalls(job))))
      .catch(() => answer(undefined));
  };
}
