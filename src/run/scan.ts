// Paths -> judged calls, file by file. Every command starts here.
import { unreadableLines } from "../analyze/warnings.js";
import type { Call, Consumer, Ledger, Source } from "../call.js";
import type { Options } from "../options.js";
import { type Bytes, decode, openBytes, uncompressed } from "../read/bytes.js";
import { Judge } from "../read/judge.js";
import { isSavedReport, Log } from "../read/log.js";
import { cannotRead, displayName, findFiles, type LogFile, localFolders } from "../read/paths.js";
import { type LineParser, RecordSplitter } from "../read/records.js";
import type { Reading } from "../read/sink.js";
import { notALog, whyUnrecognised } from "../read/unrecognised.js";
import { UserError } from "../user-error.js";

export const RECORDS = "<records>";

/** Where the calls come from. */
export interface Input {
  paths: readonly string[];
  /** Native records that the caller already holds. */
  records?: Iterable<unknown> | AsyncIterable<unknown>;
  /** The process's standard input, opened only if asked for, and its environment. */
  host: { readonly stdin: Bytes; env: NodeJS.ProcessEnv };
  progress?: Progress;
}

export interface Progress {
  /** Undefined if the size of some input is unknown. */
  expect(bytes: number | undefined): void;
  advance(bytes: number): void;
}

export interface Scan extends Reading {
  consume: Consumer;
  /** Awaited after each block of text, so that a slow consumer holds the reader back. */
  afterBlock?: () => Promise<void>;
  /** A quicker parser for the lines of a native file. */
  nativeParser?: (options: Options) => LineParser;
  /** May count a whole file by other means. If it returns nothing, the file is read as usual. */
  shortcut?: (file: LogFile) => Promise<Source | undefined>;
}

/** A saved report given as a log. `compare` catches it, since a pipe cannot be looked at first and read again. */
export class SavedReport extends UserError {
  constructor(
    readonly value: unknown,
    lines: string[],
  ) {
    super(...lines);
  }
}

export async function scan(input: Input, how: Scan): Promise<Ledger> {
  const files = findFiles([...input.paths, ...(how.options.local ? localFolders(input.host.env) : [])]);
  const ledger: Ledger = { sources: [], passedOver: [], readTwice: namedTwice(files) };
  const judge = new Judge(how.options, how.consume);
  input.progress?.expect(files.reduce((total, { size }) => total + (size ?? Number.NaN), 0) || undefined);

  if (input.records) ledger.sources.push(await readRecords(input.records, how, judge.take));
  for (const file of files) {
    judge.nextFile();
    try {
      const source = (await how.shortcut?.(file)) ?? (await readFile(file, input, how, judge.take, ledger));
      if (source) ledger.sources.push(source);
    } catch (error) {
      throw cannotRead(file.path, error);
    }
  }
  judge.end();

  const unreadable = how.options.strict ? unreadableLines(ledger) : [];
  if (unreadable.length === 0) return ledger;
  throw new UserError(
    "--strict allows no unreadable line:",
    ...unreadable,
    "Mend them, or drop --strict to skip and count them.",
  );
}

/** Reads text as a log. `idle` says whether it ended between records. */
export async function readLog(
  name: string,
  bytes: Bytes,
  how: Omit<Scan, "consume">,
  onCall: (call: Call) => void,
): Promise<{ log: Log; newlines: number; idle: boolean }> {
  const log = new Log(name, how, onCall);
  const splitter = new RecordSplitter(log);
  let quicken = how.nativeParser;
  for await (const blocks of decode(bytes)) {
    for (const text of blocks) splitter.push(text);
    if (quicken && log.format === "native") [splitter.parseLine, quicken] = [quicken(how.options), undefined];
    await how.afterBlock?.();
  }
  const { idle, line } = splitter;
  splitter.end();
  log.end();
  return { log, newlines: line - 1, idle };
}

async function readFile(
  file: LogFile,
  input: Input,
  how: Scan,
  onCall: (call: Call) => void,
  ledger: Ledger,
): Promise<Source | undefined> {
  const name = displayName(file.path);
  const { head, bytes } = await uncompressed(
    metered(
      openBytes(file.path, () => input.host.stdin),
      input.progress,
    ),
  );
  const { log } = await readLog(name, bytes, how, onCall);
  if (!log.unrecognised) return log.source;
  const why = whyUnrecognised(log, head);
  if (!file.inFolder) {
    const error = notALog(name, why);
    throw isSavedReport(log.first) ? new SavedReport(log.first, error.lines.slice(0, 2)) : error;
  }
  ledger.passedOver.push({ file: name, reason: why.reason });
  return undefined;
}

async function readRecords(
  records: Iterable<unknown> | AsyncIterable<unknown>,
  how: Scan,
  onCall: (call: Call) => void,
): Promise<Source> {
  const log = new Log(RECORDS, { ...how, options: { ...how.options, from: "native" } }, onCall);
  let line = 0;
  for await (const record of records) log.record(record, ++line, false);
  if (log.unrecognised) throw notALog(RECORDS, whyUnrecognised(log, Buffer.alloc(0)));
  return log.source;
}

async function* metered(bytes: Bytes, progress: Progress | undefined): Bytes {
  for await (const chunk of bytes) {
    progress?.advance(chunk.length);
    yield chunk;
  }
}

function namedTwice(files: LogFile[]): string[] {
  const seen = new Set<string>();
  return files.filter(({ realPath }) => seen.size === seen.add(realPath).size).map(({ path }) => displayName(path));
}
