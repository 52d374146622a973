// Decides which format reads a file's records.

import type { Found, LineParser } from "../input/records.js";
import type { Plan } from "../model/plan.js";
import type { Source } from "../model/source.js";
import type { Format, Reader } from "./format.js";
import { formatsFor } from "./index.js";
import { Log } from "./log.js";
import { native } from "./native/native.js";
import { isSavedReport, whyUnrecognised } from "./unrecognised.js";

/** Records wait for the one that shows the format. Past this many, the file is taken for native lines. */
const MAX_WAITING = 300;

export class Router {
  readonly log: Log;
  private readonly candidates: Format[];
  private waiting: Found[] = [];
  private first: unknown;
  private recognised = false;
  private reader: Reader | undefined;

  constructor(file: string, plan: Plan) {
    this.log = new Log(
      { file, format: "native", calls: 0, unreadable: 0, problems: [], orphans: 0, labelKeys: new Set() },
      plan,
    );
    this.candidates = formatsFor(plan.from);
  }

  get lineParser(): LineParser | undefined {
    return this.recognised ? this.reader?.parseLine : undefined;
  }

  read(record: Found): void {
    if (!this.recognised && "value" in record) this.recognise(record.value);
    if (!this.reader) {
      if (this.waiting.push(record) > MAX_WAITING) this.open(native);
    } else if ("value" in record) this.reader.read(record.value, record);
    else this.log.unreadable(record.line, record.reason);
  }

  /** `head` is the start of the file, which may show why nothing in it was recognised. */
  end(head: Buffer): Source {
    if (!this.reader) this.open(native);
    this.reader?.end?.();
    this.log.end();
    const { source } = this.log;
    // An empty file is a log with no calls.
    return this.recognised || source.unreadable === 0
      ? source
      : { ...source, refusal: whyUnrecognised(this.first, source, head) };
  }

  private recognise(value: unknown): void {
    this.first ??= value;
    // `--from` skips the test, except that a native file must still hold one readable line.
    const forced = this.candidates.length === 1 && this.candidates[0] !== native && !isSavedReport(value);
    const format = this.candidates.find((candidate) => forced || candidate.recognise(value));
    if (!format) return;
    this.recognised = true;
    this.open(format);
  }

  private open(format: Format): void {
    this.log.source.format = format.name;
    this.reader = format.open(this.log);
    for (const record of this.waiting.splice(0)) this.read(record);
  }
}
