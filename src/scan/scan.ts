// Paths -> calls with their roles, file by file, into a collector. Every command starts here.

import type { Options } from "../core/options/options.js";
import { planOf } from "../core/options/plan.js";
import { Roles } from "../core/roles.js";
import { isSidecar, localHomes, storeAt } from "../read/formats/index.js";
import type { Bytes } from "../read/input/bytes.js";
import { openBytes } from "../read/input/bytes.js";
import type { LogFile } from "../read/input/paths.js";
import { cannotRead, displayName, existing, findFiles, STDIN } from "../read/input/paths.js";
import type { Taker } from "../read/read.js";
import { readAgentStore, readLog, readRecords } from "../read/read.js";
import type { Ledger, Source } from "../read/summary.js";
import { emptyLedger, emptySource } from "../read/summary.js";
import { refuse, requireUnderstood } from "./check-read.js";
import type { Collector } from "./collector.js";
import { examining } from "./diagnose-calls.js";
import { readAhead } from "./threads/files.js";
import type { Tuning } from "./threads/ranges.js";
import { countInRanges } from "./threads/ranges.js";

/** Where the calls come from. */
export interface Input extends Tuning {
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

export async function scan(input: Input, options: Options, collector: Collector): Promise<Ledger> {
  const plan = planOf(options, collector.needs);
  const { files, ledger } = filesOf(input, options);
  const roles = new Roles(options, collector.add);
  const taker = (): Taker => ({ take: examining(plan, roles.take), drain: collector.drain });
  const cache = options.cache ? new (await import("./cache.js")).Cache(input.host.env, plan) : undefined;
  cache?.sweep();
  const ahead = readAhead(files, plan, cache);
  const read = async (file: LogFile): Promise<Source> => {
    const { value: ready } = await ahead.next();
    if (ready) {
      for (const call of ready.calls) roles.take(call);
      input.progress?.advance(file.size ?? 0);
      return ready.source;
    }
    const name = displayName(file.path);
    if (file.unreachable) return { ...emptySource(name), refusal: { reason: file.unreachable, advice: [] } };
    const format = storeAt(file.path);
    if (format?.store) return readAgentStore(name, format.name, format.store, plan, taker());
    const counted = collector.tally && (await countInRanges(file, collector.tally, options, input));
    return counted ?? (await readLog(name, openBytes(file, input.host, input.progress), plan, taker())).source;
  };
  const enter = (source: Source, inFolder: boolean): void => {
    const { refusal } = source;
    if (!refusal) ledger.sources.push(source);
    else if (inFolder) ledger.passedOver.push(source);
    else if (input.takesReports && refusal.savedReport) ledger.savedReport = refusal.savedReport;
    else refuse(source, refusal, plan);
  };

  input.progress?.expect(files.reduce((total, { size }) => total + (size ?? Number.NaN), 0) || undefined);
  if (input.records) enter(await readRecords("<records>", input.records, plan, taker(), 1), false);
  try {
    for (const file of files) {
      roles.repeats.nextFile();
      const source = await read(file).catch((error) => Promise.reject(cannotRead(file.path, error)));
      enter(source, file.inFolder);
    }
  } finally {
    await ahead.return(undefined);
  }
  const isTranscript = ({ file, formats }: Source): boolean =>
    !formats.includes("native") && file !== displayName(STDIN) && !storeAt(file);
  if (plan.args !== "all" && ledger.sources.some(isTranscript)) input.onCacheable?.();
  roles.end();
  ledger.replaced = roles.repeats.replaced;
  requireUnderstood(ledger, options);
  return ledger;
}

function filesOf({ paths, host }: Input, { local }: Options): { files: LogFile[]; ledger: Ledger } {
  const homes = local ? localHomes(host.env) : [];
  const named = findFiles(paths);
  const found = findFiles(homes.flatMap(existing)).files.map((file) => ({ ...file, inFolder: true }));
  const files = [...named.files, ...found].filter(({ path, inFolder }) => !inFolder || !isSidecar(path));
  const firstAt = new Map(files.map(({ realPath }, index): [string, number] => [realPath, index]).reverse());
  const readTwice = files
    .filter(({ realPath }, index) => firstAt.get(realPath) !== index)
    .map(({ path }) => displayName(path));
  const localMisses = found.length === 0 ? homes : [];
  return { files, ledger: { ...emptyLedger(), readTwice, notSearched: named.notSearched, localMisses } };
}
