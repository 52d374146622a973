// Decides which format reads each record of a file. A stream may hold several, one after another.

import type { Call } from "../core/call.js";
import type { Plan } from "../core/options/plan.js";
import type { FileState } from "./call-builder.js";
import { Log } from "./call-builder.js";
import type { Format, Reader } from "./format.js";
import { formatsFor } from "./formats/index.js";
import { native } from "./formats/native/native.js";
import { Samples } from "./formats/native/samples.js";
import { SkimmedLine } from "./formats/native/shapes.js";
import type { Found, LogRecord, Skimmer } from "./input/found.js";
import type { Source } from "./summary.js";
import { countUnreadable, emptySource } from "./summary.js";
import { UnreadCalls } from "./unread-calls.js";
import { isSavedReport, whyRefused } from "./why-unrecognised.js";

/** Records wait for one that shows the format. Past this many, the best guess reads them. */
const MAX_WAITING = 300;

interface Opened {
  format: Format;
  log: Log;
  reader: Reader;
}

export class Router {
  private readonly file: FileState;
  private readonly candidates: Format[];
  private readonly opened = new Map<Format, Opened>();
  private readonly samples = new Samples();
  private waiting: Found[] = [];
  private current: Opened | undefined;
  private hasStderr = false;

  constructor(name: string, plan: Plan, take: (call: Call) => void) {
    this.file = { source: emptySource(name), plan, unread: new UnreadCalls(), take, recognised: false, records: 0 };
    this.candidates = formatsFor(plan);
  }

  get isRecognised(): boolean {
    return this.file.recognised;
  }

  get skim(): Skimmer | undefined {
    return this.current?.reader.skim;
  }

  read(found: Found): void {
    // The skimmer that a block began with goes on finding native lines after another format's.
    if (found instanceof SkimmedLine) this.open(native);
    else if ("value" in found && !this.current?.reader.continuesWith?.(found.value)) this.recognise(found);
    if (this.current) this.hand(found, this.current);
    else if ("damaged" in found && !found.damaged) this.file.source.otherEvents++;
    else if (this.waiting.push(found) > MAX_WAITING) this.guess();
  }

  /** `head` is the start of the file, which may show why nothing in it was recognised. */
  end(head: Buffer): Source {
    if (!this.current) this.guess();
    const { source, unread } = this.file;
    const opened = [...this.opened.values()];
    for (const { reader, log } of opened) {
      reader.end?.();
      log.end();
    }
    const withCalls = opened.filter(({ log }) => log.calls > 0);
    source.formats = (withCalls.length > 0 ? withCalls : opened.slice(0, 1)).map(({ format }) => format.name);
    // Native lines are the last resort, so only a call shows that they are the format. An empty file is a log.
    const isLog =
      source.calls > 0 ||
      opened.some(({ format }) => format !== native) ||
      source.unreadable + source.otherEvents === 0;
    source.unread = unread.end(isLog);
    return isLog ? source : { ...source, refusal: whyRefused(source, this.samples, head) };
  }

  private recognise({ value, prefixed }: LogRecord): void {
    const { plan } = this.file;
    // `--from` skips the test, and a program's stderr may quote anything.
    const forced = plan.from !== undefined && plan.from !== "native" && !isSavedReport(value);
    const isStderr = prefixed && this.hasStderr;
    const format = isStderr
      ? undefined
      : this.candidates.find((one) => forced || one.recognise(value, plan) === "sure");
    if (format) {
      this.hasStderr = format.hasStderr?.(value) ?? false;
      this.file.recognised = true;
      this.open(format);
    }
    if (!this.current?.log.calls && (this.current?.format ?? native) === native) this.samples.offer(value);
  }

  private guess(): void {
    const values = this.waiting.flatMap((found) =>
      "value" in found && !isSavedReport(found.value) ? [found.value] : [],
    );
    this.open(
      this.candidates.find((format) => values.some((value) => format.recognise(value, this.file.plan))) ?? native,
    );
  }

  private open(format: Format): void {
    if (format === this.current?.format) return;
    const log = this.opened.get(format)?.log ?? new Log(format, this.file);
    const opened = this.opened.get(format) ?? { format, log, reader: format.open(log) };
    this.opened.set(format, opened);
    this.current = opened;
    for (const found of this.waiting.splice(0)) this.hand(found, opened);
  }

  private hand(found: Found, { format, reader }: Opened): void {
    const { source, unread, plan } = this.file;
    if (found instanceof SkimmedLine) reader.read(found, found);
    else if ("reason" in found) {
      countUnreadable(source, found.line, found.reason);
      if (found.isDamage) source.damage ??= `${found.reason} at line ${found.line}`;
    } else if ("damaged" in found) {
      if (found.damaged && !this.hasStderr) countUnreadable(source, found.line, "not a JSON object");
      else source.otherEvents++;
    } else if (found.prefixed && this.hasStderr && !format.recognise(found.value, plan)) source.otherEvents++;
    else {
      this.file.records++;
      reader.read(found.value, found);
      unread.search(found.value, found.line);
    }
  }
}
