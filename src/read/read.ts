import type { Call } from "../core/call.js";
import type { ReadOptions } from "../core/options/read-options.js";
import { FormatDetector } from "./detect-format.js";
import { nativeHeader } from "./formats/native/mapping.js";
import { type Bytes, lineBlocks, peek, uncompressed } from "./input/bytes.js";
import { csvRecords, isEnoughToFindHeader } from "./input/csv.js";
import type { ParsedItem } from "./input/parsed-item.js";
import { RecordSplitter } from "./input/records.js";
import type { FileSummary } from "./summary.js";
import { damageOf, hasCallWords } from "./why-unrecognised.js";

// Reads one log: its bytes are split into records, and the format that recognises them turns them into calls.

/** Where a reader sends its calls. */
export interface CallSink {
  /** Is given each call in order, as soon as its result is known. */
  add(call: Call): void;
  /** Awaited after each block of the log, so that a slow sink can hold the reader back. */
  drain?: (() => Promise<void>) | undefined;
}

export interface LogRead {
  summary: FileSummary;
  lines: number;
  endsBetweenRecords: boolean;
}

export async function readLog(file: string, raw: Bytes, readOptions: ReadOptions, sink: CallSink): Promise<LogRead> {
  const { head, bytes } = await peek(await uncompressed(raw), isEnoughToFindHeader);
  const detector = new FormatDetector(file, readOptions, sink.add);
  const splitter = new RecordSplitter();
  const csvHeader = nativeHeader(head, readOptions);
  let size = 0;
  let mentionsCalls = false;

  const readItems = async (items: Iterable<ParsedItem>): Promise<void> => {
    for (const item of items) detector.read(item);
    await sink.drain?.();
  };

  if (csvHeader) {
    for await (const rows of csvRecords(bytes, csvHeader)) await readItems(rows);
  } else {
    for await (const block of lineBlocks(bytes)) {
      size += block.length;
      mentionsCalls ||= !detector.isRecognised && hasCallWords(block);
      await readItems(splitter.split(block, detector.fastParser));
    }
  }
  const endsBetweenRecords = !csvHeader && splitter.isBetweenRecords;
  await readItems(splitter.end());

  const summary = detector.end(head);
  await sink.drain?.();
  summary.bytes = size;
  summary.damage ??= damageOf(summary, head, mentionsCalls);
  return { summary, lines: splitter.line - 1, endsBetweenRecords };
}
