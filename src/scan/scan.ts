// Paths -> calls with their roles, file by file, into a collector. Every command starts here.

import { CallClassifier } from "../core/classifier.js";
import type { Options } from "../core/options/options.js";
import { readOptionsOf } from "../core/options/read-options.js";
import { formatOfDatabase, isAgentsOtherFile, localLogFolders } from "../read/formats/index.js";
import { type Bytes, openBytes } from "../read/input/bytes.js";
import { displayName, expandPattern, findFiles, type LogFile, STDIN, toReadError } from "../read/input/paths.js";
import { readAgentStore, readLog, readRecords, type Taker } from "../read/read.js";
import { emptyFileSummary, emptyReadSummary, type FileSummary, type ReadSummary } from "../read/summary.js";
import { checkWhatWasRead, rejectFile } from "./check-read.js";
import type { Collector } from "./collector.js";
import { examining } from "./diagnose-calls.js";
import { readAhead } from "./threads/read-ahead.js";
import { countInRanges, type Tuning } from "./threads/split-file.js";

/** Where the calls come from. */
export interface LogInput extends Tuning {
  paths: readonly string[];
  /** Records that the caller already holds. */
  records?: Iterable<unknown> | AsyncIterable<unknown>;
  /** The process's standard input, opened only if asked for, and its environment. */
  host: { readonly stdin: Bytes; env: NodeJS.ProcessEnv };
  /** Called if the run read transcripts whose calls `--cache` would have kept. */
  onCacheable?(): void;
  /** A saved report among the paths is then returned, not refused. */
  takesReports?: boolean;
}

export async function scan(input: LogInput, options: Options, collector: Collector): Promise<ReadSummary> {
  const readOptions = readOptionsOf(options, collector.needs);
  const { files, summary } = filesOf(input, options);
  const roles = new CallClassifier(options, collector.add);
  const taker = (): Taker => ({ take: examining(readOptions, roles.take), drain: collector.drain });
  const cache = options.cache ? new (await import("./cache.js")).Cache(input.host.env, readOptions) : undefined;
  cache?.deleteStaleEntries();
  const ahead = readAhead(files, readOptions, cache);
  const read = async (file: LogFile): Promise<FileSummary> => {
    const { value: ready } = await ahead.next();
    if (ready) {
      for (const call of ready.calls) roles.take(call);
      input.progress?.advance(file.size ?? 0);
      return ready.source;
    }
    const name = displayName(file.path);
    if (file.unreachable) return { ...emptyFileSummary(name), unrecognised: { reason: file.unreachable, advice: [] } };
    const format = formatOfDatabase(file.path);
    if (format?.database) return readAgentStore(name, format.name, format.database, readOptions, taker());
    const counted = collector.tally && (await countInRanges(file, collector.tally, options, input));
    return counted ?? (await readLog(name, openBytes(file, input.host, input.progress), readOptions, taker())).source;
  };
  const enter = (source: FileSummary, inFolder: boolean): void => {
    const { unrecognised } = source;
    if (!unrecognised) summary.files.push(source);
    else if (inFolder) summary.passedOver.push(source);
    else if (input.takesReports && unrecognised.savedReport) summary.savedReport = unrecognised.savedReport;
    else rejectFile(source, unrecognised, readOptions);
  };

  input.progress?.expect(files.reduce((total, { size }) => total + (size ?? Number.NaN), 0) || undefined);
  if (input.records) enter(await readRecords("<records>", input.records, readOptions, taker(), 1), false);
  try {
    for (const file of files) {
      roles.repeats.nextFile();
      const source = await read(file).catch((error) => Promise.reject(toReadError(file.path, error)));
      enter(source, file.inFolder);
    }
  } finally {
    await ahead.return(undefined);
  }
  const isTranscript = ({ file, formats }: FileSummary): boolean =>
    !formats.includes("native") && file !== displayName(STDIN) && !formatOfDatabase(file);
  if (readOptions.args !== "all" && summary.files.some(isTranscript)) input.onCacheable?.();
  roles.end();
  summary.replaced = roles.repeats.replaced;
  checkWhatWasRead(summary, options);
  return summary;
}

function filesOf({ paths, host }: LogInput, { local }: Options): { files: LogFile[]; summary: ReadSummary } {
  const homes = local ? localLogFolders(host.env) : [];
  const named = findFiles(paths);
  const found = findFiles(homes.flatMap(expandPattern)).files.map((file) => ({ ...file, inFolder: true }));
  const files = [...named.files, ...found].filter(({ path, inFolder }) => !inFolder || !isAgentsOtherFile(path));
  const firstAt = new Map(files.map(({ realPath }, index): [string, number] => [realPath, index]).reverse());
  const readTwice = files
    .filter(({ realPath }, index) => firstAt.get(realPath) !== index)
    .map(({ path }) => displayName(path));
  const localMisses = found.length === 0 ? homes : [];
  return { files, summary: { ...emptyReadSummary(), readTwice, notSearched: named.notSearched, localMisses } };
}
