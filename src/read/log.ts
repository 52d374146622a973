// The records of one file -> its calls, through whichever format recognises them.
import type { Call, FormatName, Source } from "../call.js";
import { isObject } from "../excerpt.js";
import type { Format, Reader } from "./format.js";
import { formats } from "./formats/index.js";
import { native } from "./formats/native.js";
import type { RecordSink } from "./records.js";
import { countUnreadable, FileSink, type Reading } from "./sink.js";

export function isSavedReport(record: unknown): boolean {
  return isObject(record) && "version" in record && "rule" in record && "totals" in record && "tools" in record;
}

export class Log implements RecordSink {
  /** Undefined until a record is recognised. */
  format: FormatName | undefined;
  /** The first record, kept while nothing is recognised, to say why. */
  first: unknown;
  /** The file's count under its format. Until that is known, under `native`, for which every record must be a call. */
  source: Source;
  /** The count of damaged JSON alone, which is all that the other formats hold against the records before theirs. */
  private readonly damage: Source;
  private readonly candidates: Format[];
  private reader: Reader;

  constructor(
    file: string,
    private readonly reading: Reading,
    private readonly onCall: (call: Call) => void,
  ) {
    this.source = { file, format: "native", calls: 0, unreadable: 0, problems: [], orphans: 0 };
    this.damage = structuredClone(this.source);
    this.reader = native.open(new FileSink(this.source, reading, onCall));
    this.candidates = formats.filter(({ name }) => name === (reading.options.from ?? name));
  }

  /** An empty file is not unrecognised: it is a log with no calls. */
  get unrecognised(): boolean {
    return !this.format && this.source.unreadable > 0;
  }

  record(value: unknown, line: number, opensArray: boolean): void {
    if (!this.format) this.recognise(value);
    this.reader.record(value, line, opensArray);
  }

  unreadable(line: number, reason: string): void {
    countUnreadable(this.source, line, reason);
    if (!this.format) countUnreadable(this.damage, line, reason);
  }

  end(): void {
    this.reader.end();
  }

  private recognise(value: unknown): void {
    this.first ??= value;
    // `--from` skips the test, except that a native file must still hold one readable line.
    const forced = this.candidates.length === 1 && this.candidates[0] !== native && !isSavedReport(value);
    const format = this.candidates.find((candidate) => forced || candidate.recognise(value));
    if (!format) return;
    this.format = format.name;
    this.first = undefined;
    if (format === native) return;
    this.source = { ...this.damage, format: format.name };
    this.reader = format.open(new FileSink(this.source, this.reading, this.onCall));
  }
}
