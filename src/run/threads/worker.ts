// The entry point of a worker thread.
import { on } from "node:events";
import { parentPort } from "node:worker_threads";
import { type FileCalls, type FileJob, readFileCalls } from "./file.js";
import { type Counted, countRange, type Range } from "./range.js";

export type Job = Range | FileJob;
export type ResultOf<Kind extends Job> = Kind extends Range ? Counted : FileCalls;

if (parentPort) {
  for await (const [job] of on(parentPort, "message") as AsyncIterable<[Job]>) {
    try {
      parentPort.postMessage(await ("start" in job ? countRange(job) : readFileCalls(job)));
    } catch {
      parentPort.postMessage(undefined);
    }
  }
}
