// Bytes -> records -> calls. Reading depends on the file and the plan alone, so any thread can do it.

import type { Call } from "../core/call.js";
import type { Plan } from "../core/options/plan.js";
import { Router } from "./detect-format.js";
import type { Store } from "./format.js";
import { nativeHeader } from "./formats/native/mapping.js";
import type { Bytes } from "./input/bytes.js";
import { lineBlocks, peek, uncompressed } from "./input/bytes.js";
import { csvRecords, showsHeader } from "./input/csv.js";
import type { Found } from "./input/found.js";
import { RecordSplitter } from "./input/records.js";
import { readStore, StoreError } from "./input/store.js";
import type { Source } from "./summary.js";
import { emptySource } from "./summary.js";
import { damageOf, hasCallWords } from "./why-unrecognised.js";

export interface Taker {
  /** Takes each call as soon as it is settled, in order. Calls that wait in batches cost twice the time in memory's upkeep. */
  take(call: Call): void;
  /** Awaited after each block, so that a slow taker holds the reader back. */
  drain?: (() => Promise<void>) | undefined;
}

type Runs = AsyncIterable<Iterable<Found>>;

export interface Read {
  source: Source;
  lines: number;
  /** Whether the bytes ended between two records. */
  idle: boolean;
}

export async function readLog(file: string, raw: Bytes, plan: Plan, taker: Taker): Promise<Read> {
  const { head, bytes } = await peek(await uncompressed(raw), showsHeader);
  const header = nativeHeader(head, plan);
  const router = new Router(file, plan, taker.take);
  const splitter = new RecordSplitter();
  let [idle, size, speaksOfCalls] = [false, 0, false];
  async function* jsonRecords(): Runs {
    for await (const block of lineBlocks(bytes)) {
      size += block.length;
      speaksOfCalls ||= !router.isRecognised && hasCallWords(block);
      yield splitter.split(block, router.skim);
    }
    idle = splitter.idle;
    yield splitter.end();
  }
  const source = await readAll(header ? csvRecords(bytes, header) : jsonRecords(), router, head, taker);
  const damage = source.damage ?? damageOf(source, head, speaksOfCalls);
  return { source: { ...source, bytes: size, damage }, lines: splitter.line - 1, idle };
}

/** Records that are values already: a caller's, which are one array's elements, or a store's. Each has its number for a line. */
export function readRecords(
  name: string,
  records: Iterable<unknown> | AsyncIterable<unknown>,
  plan: Plan,
  taker: Taker,
  array: number,
): Promise<Source> {
  async function* numbered(): Runs {
    let line = 0;
    for await (const value of records) yield [{ value, line: ++line, array }];
  }
  return readAll(numbered(), new Router(name, plan, taker.take), Buffer.alloc(0), taker);
}

export async function readAgentStore(
  path: string,
  from: string,
  store: Store,
  plan: Plan,
  taker: Taker,
): Promise<Source> {
  try {
    return await readRecords(path, readStore(path, store.recordsIn), { ...plan, from }, taker, 0);
  } catch (error) {
    if (!(error instanceof StoreError)) throw error;
    const advice = store.otherwise ? [store.otherwise] : [];
    return {
      ...emptySource(path),
      damage: "its calls were not read",
      refusal: { reason: error.message, advice, isStore: true },
    };
  }
}

async function readAll(runs: Runs, router: Router, head: Buffer, taker: Taker): Promise<Source> {
  for await (const run of runs) {
    for (const found of run) router.read(found);
    await taker.drain?.();
  }
  const source = router.end(head);
  await taker.drain?.();
  return source;
}
