// Bytes -> records -> calls. Reading depends on the file and the plan alone, so any thread can do it.

import type { Bytes } from "../input/bytes.js";
import { decode, uncompressed } from "../input/bytes.js";
import { RecordSplitter } from "../input/records.js";
import type { Call } from "../model/call.js";
import type { Plan } from "../model/plan.js";
import type { Source } from "../model/source.js";
import { Router } from "./router.js";

/** Takes calls in order. Reading waits for it, so that a slow taker holds the reader back. */
export type OnCalls = (calls: Call[]) => void | Promise<void>;

export interface Read {
  source: Source;
  lines: number;
  /** Whether the text ended between two records. */
  idle: boolean;
}

export async function readLog(file: string, raw: Bytes, plan: Plan, onCalls: OnCalls): Promise<Read> {
  const { head, bytes } = await uncompressed(raw);
  const splitter = new RecordSplitter();
  const router = new Router(file, plan);
  for await (const blocks of decode(bytes)) {
    for (const block of blocks) for (const record of splitter.split(block)) router.read(record);
    splitter.parseLine = router.lineParser ?? splitter.parseLine;
    await onCalls(router.log.take());
  }
  const { idle, line } = splitter;
  for (const record of splitter.end()) router.read(record);
  const source = router.end(head);
  await onCalls(router.log.take());
  return { source, lines: line - 1, idle };
}

/** Native records that the caller already holds. */
export async function readRecords(
  records: Iterable<unknown> | AsyncIterable<unknown>,
  plan: Plan,
  onCalls: OnCalls,
): Promise<Source> {
  const router = new Router("<records>", { ...plan, from: "native" });
  let line = 0;
  for await (const value of records) {
    router.read({ value, line: ++line, opensArray: false });
    await onCalls(router.log.take());
  }
  const source = router.end(Buffer.alloc(0));
  await onCalls(router.log.take());
  return source;
}
