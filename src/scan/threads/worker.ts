// The entry point of a worker thread.
import { parentPort } from "node:worker_threads";
import { jobTaker } from "./jobs.js";

parentPort?.on(
  "message",
  jobTaker((result) => parentPort?.postMessage(result)),
);
