// The entry point of a worker thread.
import { parentPort } from "node:worker_threads";
import { jobRunner } from "./jobs.js";

parentPort?.on(
  "message",
  jobRunner((result) => parentPort?.postMessage(result)),
);
