import type { ReadOptions } from "../core/options/read-options.js";
import { FormatDetector } from "./detect-format.js";
import type { SessionDatabase } from "./format.js";
import { DatabaseError, readDatabase } from "./input/database.js";
import type { CallSink } from "./read.js";
import { emptyFileSummary, type FileSummary } from "./summary.js";

// Reads records that are already values, so that there is no text to parse. A record's number stands in for its
// line.

type Values = Iterable<unknown> | AsyncIterable<unknown>;

/** Reads the records that a caller of the library has in memory, as if they were the elements of one JSON array. */
export function readArray(
  name: string,
  values: Values,
  readOptions: ReadOptions,
  sink: CallSink,
): Promise<FileSummary> {
  return readValues(name, values, readOptions, sink, 1);
}

export async function readSessionDatabase(
  path: string,
  from: string,
  database: SessionDatabase,
  readOptions: ReadOptions,
  sink: CallSink,
): Promise<FileSummary> {
  try {
    return await readValues(path, readDatabase(path, database.recordsIn), { ...readOptions, from }, sink, 0);
  } catch (error) {
    if (!(error instanceof DatabaseError)) throw error;
    const advice = database.alternative ? [database.alternative] : [];
    return {
      ...emptyFileSummary(path),
      damage: "its calls were not read",
      unrecognised: { reason: error.message, advice, isDatabase: true },
    };
  }
}

async function readValues(
  name: string,
  values: Values,
  readOptions: ReadOptions,
  sink: CallSink,
  array: number,
): Promise<FileSummary> {
  const detector = new FormatDetector(name, readOptions, sink.add);
  let line = 0;
  for await (const value of values) {
    detector.read({ value, line: ++line, array });
    await sink.drain?.();
  }
  const summary = detector.end(Buffer.alloc(0));
  await sink.drain?.();
  return summary;
}
