// The entry point of a worker thread. A failure ends the thread, and the file is then read the plain way.
import { parentPort } from "node:worker_threads";
import { countRange, type Range } from "./range.js";

parentPort?.on("message", async (range: Range) => parentPort?.postMessage(await countRange(range)));
