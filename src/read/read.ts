// Bytes -> records -> calls. Reading depends on the file and the plan alone, so any thread can do it.
import type { Call } from "../core/call.js";
import type { ReadOptions } from "../core/options/read-options.js";
import { FormatDetector } from "./detect-format.js";
import type { SessionDatabase } from "./format.js";
import { nativeHeader } from "./formats/native/mapping.js";
import { type Bytes, lineBlocks, peek, uncompressed } from "./input/bytes.js";
import { csvRecords, isEnoughToFindHeader } from "./input/csv.js";
import type { ParsedItem } from "./input/parsed-item.js";
import { RecordSplitter } from "./input/records.js";
import { DatabaseError, readDatabase } from "./input/store.js";
import { emptyFileSummary, type FileSummary } from "./summary.js";
import { damageOf, hasCallWords } from "./why-unrecognised.js";

export interface Taker {
  /** Takes each call as soon as it is settled, in order. Calls that wait in batches cost twice the time in memory's upkeep. */
  take(call: Call): void;
  /** Awaited after each block, so that a slow taker holds the reader back. */
  drain?: (() => Promise<void>) | undefined;
}

type Runs = AsyncIterable<Iterable<ParsedItem>>;

export interface Read {
  source: FileSummary;
  lines: number;
  /** Whether the bytes ended between two records. */
  idle: boolean;
}

export async function readLog(file: string, raw: Bytes, readOptions: ReadOptions, taker: Taker): Promise<Read> {
  const { head, bytes } = await peek(await uncompressed(raw), isEnoughToFindHeader);
  const header = nativeHeader(head, readOptions);
  const router = new FormatDetector(file, readOptions, taker.take);
  const splitter = new RecordSplitter();
  let [idle, size, speaksOfCalls] = [false, 0, false];
  async function* jsonRecords(): Runs {
    for await (const block of lineBlocks(bytes)) {
      size += block.length;
      speaksOfCalls ||= !router.isRecognised && hasCallWords(block);
      yield splitter.split(block, router.fastParser);
    }
    idle = splitter.isBetweenRecords;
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
  readOptions: ReadOptions,
  taker: Taker,
  array: number,
): Promise<FileSummary> {
  async function* numbered(): Runs {
    let line = 0;
    for await (const value of records) yield [{ value, line: ++line, array }];
  }
  return readAll(numbered(), new FormatDetector(name, readOptions, taker.take), Buffer.alloc(0), taker);
}

export async function readAgentStore(
  path: string,
  from: string,
  store: SessionDatabase,
  readOptions: ReadOptions,
  taker: Taker,
): Promise<FileSummary> {
  try {
    return await readRecords(path, readDatabase(path, store.recordsIn), { ...readOptions, from }, taker, 0);
  } catch (error) {
    if (!(error instanceof DatabaseError)) throw error;
    const advice = store.alternative ? [store.alternative] : [];
    return {
      ...emptyFileSummary(path),
      damage: "its calls were not read",
      unrecognised: { reason: error.message, advice, isDatabase: true },
    };
  }
}

async function readAll(runs: Runs, router: FormatDetector, head: Buffer, taker: Taker): Promise<FileSummary> {
  for await (const run of runs) {
    for (const found of run) router.read(found);
    await taker.drain?.();
  }
  const source = router.end(head);
  await taker.drain?.();
  return source;
}
