// Decides which format reads each record of a file. One stream may hold several formats, one after another.

import type { Call } from "../core/call.js";
import type { ReadOptions } from "../core/options/read-options.js";
import { CallBuilder, type FileState } from "./call-builder.js";
import type { FormatReader, LogFormat } from "./format.js";
import { formatsFor } from "./formats/index.js";
import { FastParsedLine } from "./formats/native/fast-parser.js";
import { MappingGuesser } from "./formats/native/guess-mapping.js";
import { native } from "./formats/native/native.js";
import type { FastLineParser, LogRecord, ParsedItem } from "./input/parsed-item.js";
import { countUnreadable, emptyFileSummary, type FileSummary } from "./summary.js";
import { UnreadCalls } from "./unread-calls.js";
import { isSavedReport, whyUnrecognised } from "./why-unrecognised.js";

/** Records are held back until one of them shows the format. After this many, we go with the best guess. */
const MAX_WAITING = 300;

interface OpenFormat {
  format: LogFormat;
  log: CallBuilder;
  reader: FormatReader;
}

export class FormatDetector {
  private readonly file: FileState;
  private readonly candidates: LogFormat[];
  private readonly opened = new Map<LogFormat, OpenFormat>();
  private readonly samples = new MappingGuesser();
  private waiting: ParsedItem[] = [];
  private current: OpenFormat | undefined;
  private hasStderr = false;

  constructor(name: string, readOptions: ReadOptions, emit: (call: Call) => void) {
    this.file = {
      summary: emptyFileSummary(name),
      readOptions,
      unread: new UnreadCalls(),
      emit,
      recognised: false,
      records: 0,
    };
    this.candidates = formatsFor(readOptions);
  }

  get isRecognised(): boolean {
    return this.file.recognised;
  }

  get fastParser(): FastLineParser | undefined {
    return this.current?.reader.fastParser;
  }

  read(item: ParsedItem): void {
    // The fast parser is chosen once for each block, so it can return a native line after we have switched to another
    // format. In that case we switch back.
    if (item instanceof FastParsedLine) this.open(native);
    else if ("value" in item && !this.current?.reader.continuesWith?.(item.value)) this.recognise(item);
    if (this.current) this.dispatch(item, this.current);
    else if ("damaged" in item && !item.damaged) this.file.summary.otherEvents++;
    else {
      this.waiting.push(item);
      if (this.waiting.length > MAX_WAITING) this.guess();
    }
  }

  /** `head` is the start of the file, which may show why nothing in it was recognised. */
  end(head: Buffer): FileSummary {
    if (!this.current) this.guess();
    const { summary, unread } = this.file;
    const opened = [...this.opened.values()];
    for (const { reader, log } of opened) {
      reader.end?.();
      log.end();
    }
    const withCalls = opened.filter(({ log }) => log.calls > 0);
    summary.formats = (withCalls.length > 0 ? withCalls : opened.slice(0, 1)).map(({ format }) => format.name);
    // We fall back on the native format for any file, so its being open proves nothing unless it found a call. An empty
    // file counts as a log.
    const isLog =
      summary.calls > 0 ||
      opened.some(({ format }) => format !== native) ||
      summary.unreadable + summary.otherEvents === 0;
    summary.unread = unread.end(isLog);
    return isLog ? summary : { ...summary, unrecognised: whyUnrecognised(summary, this.samples, head) };
  }

  private recognise({ value, prefixed }: LogRecord): void {
    const { readOptions } = this.file;
    const isForced = readOptions.from !== undefined && readOptions.from !== "native" && !isSavedReport(value);
    // A program's stderr may quote anything, so JSON in the middle of such a line says nothing about the format.
    const isStderr = prefixed && this.hasStderr;
    const format = isStderr
      ? undefined
      : this.candidates.find((candidate) => isForced || candidate.recognise(value, readOptions) === "sure");
    if (format) {
      this.hasStderr = format.hasStderr?.(value) ?? false;
      this.file.recognised = true;
      this.open(format);
    }
    // Until a call is found, we collect samples from which to suggest a --map.
    if (!this.current?.log.calls && (this.current?.format ?? native) === native) this.samples.addRecord(value);
  }

  private guess(): void {
    const values = this.waiting.flatMap((item) => ("value" in item && !isSavedReport(item.value) ? [item.value] : []));
    this.open(
      this.candidates.find((format) => values.some((value) => format.recognise(value, this.file.readOptions))) ??
        native,
    );
  }

  private open(format: LogFormat): void {
    if (format === this.current?.format) return;
    const log = this.opened.get(format)?.log ?? new CallBuilder(format, this.file);
    const opened = this.opened.get(format) ?? { format, log, reader: format.open(log) };
    this.opened.set(format, opened);
    this.current = opened;
    for (const item of this.waiting.splice(0)) this.dispatch(item, opened);
  }

  private dispatch(item: ParsedItem, { format, reader }: OpenFormat): void {
    const { summary, unread, readOptions } = this.file;
    if (item instanceof FastParsedLine) reader.read(item, item);
    else if ("reason" in item) {
      countUnreadable(summary, item.line, item.reason);
      if (item.isDamage) summary.damage ??= `${item.reason} at line ${item.line}`;
    } else if ("damaged" in item) {
      if (item.damaged && !this.hasStderr) countUnreadable(summary, item.line, "not a JSON object");
      else summary.otherEvents++;
    } else if (item.prefixed && this.hasStderr && !format.recognise(item.value, readOptions)) summary.otherEvents++;
    else {
      this.file.records++;
      reader.read(item.value, item);
      unread.search(item.value, item.line);
    }
  }
}
