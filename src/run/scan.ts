// Paths -> calls with their roles, file by file, into a collector. Every command starts here.

import { unreadableLines } from "../analyze/warnings.js";
import type { Collector } from "../count/collector.js";
import { localFolders } from "../formats/index.js";
import type { OnCalls } from "../formats/read.js";
import { readLog, readRecords } from "../formats/read.js";
import { notALog } from "../formats/unrecognised.js";
import type { Bytes } from "../input/bytes.js";
import { openBytes } from "../input/bytes.js";
import type { LogFile } from "../input/paths.js";
import { cannotRead, displayName, findFiles } from "../input/paths.js";
import { BUILT_IN_LABELS } from "../model/labels.js";
import type { Options } from "../model/options.js";
import { namedLabels, planOf } from "../model/plan.js";
import type { Ledger, Source } from "../model/source.js";
import { UserError } from "../model/user-error.js";
import { inWords } from "../present/warnings.js";
import { Roles } from "../roles/roles.js";
import { nearest } from "../text/nearest.js";
import type { Tuning } from "./ranges/ranges.js";
import { countInRanges } from "./ranges/ranges.js";

/** Where the calls come from. */
export interface Input extends Tuning {
  paths: readonly string[];
  /** Native records that the caller already holds. */
  records?: Iterable<unknown> | AsyncIterable<unknown>;
  /** The process's standard input, opened only if asked for, and its environment. */
  host: { readonly stdin: Bytes; env: NodeJS.ProcessEnv };
  /** A saved report among the paths is then returned, not refused. */
  takesReports?: boolean;
}

export async function scan(input: Input, options: Options, collector: Collector): Promise<Ledger> {
  const plan = planOf(options, collector.needs);
  const files = findFiles([...input.paths, ...(options.local ? localFolders(input.host.env) : [])]);
  const ledger: Ledger = { sources: [], passedOver: [], readTwice: namedTwice(files) };
  const roles = new Roles(options, collector.add);
  const onCalls: OnCalls = (calls) => {
    for (const call of calls) roles.take(call);
    return collector.drain?.();
  };
  const read = async (file: LogFile): Promise<Source> =>
    (collector.tally && (await countInRanges(file, collector.tally, options, input))) ??
    (await readLog(displayName(file.path), openBytes(file.path, input.host, input.progress), plan, onCalls)).source;
  const enter = (source: Source, inFolder: boolean): void => {
    if (!source.refusal) ledger.sources.push(source);
    else if (inFolder) ledger.passedOver.push(source);
    else if (input.takesReports && source.refusal.savedReport) ledger.savedReport = source.refusal.savedReport;
    else throw notALog(source.file, source.refusal);
  };

  input.progress?.expect(files.reduce((total, { size }) => total + (size ?? Number.NaN), 0) || undefined);
  if (input.records) enter(await readRecords(input.records, plan, onCalls), false);
  for (const file of files) {
    roles.nextFile();
    try {
      enter(await read(file), file.inFolder);
    } catch (error) {
      throw cannotRead(file.path, error);
    }
  }
  roles.end();
  requireLabels(namedLabels(options), ledger.sources);

  const unreadable = options.strict ? unreadableLines(ledger) : [];
  if (unreadable.length === 0) return ledger;
  throw new UserError(
    "--strict allows no unreadable line:",
    ...unreadable.map(inWords),
    "Mend them, or drop --strict to skip and count them.",
  );
}

function namedTwice(files: LogFile[]): string[] {
  const firstAt = new Map(files.map(({ realPath }, index): [string, number] => [realPath, index]).reverse());
  return files.filter(({ realPath }, index) => firstAt.get(realPath) !== index).map(({ path }) => displayName(path));
}

/** A key that no call has is more likely misspelt than meant. */
function requireLabels(named: string[], sources: Source[]): void {
  const known = new Set([...BUILT_IN_LABELS, "conversation", ...sources.flatMap(({ labelKeys }) => [...labelKeys])]);
  const unknown = named.find((key) => !known.has(key));
  if (unknown === undefined || sources.every(({ calls }) => calls === 0)) return;
  throw new UserError(
    `no call has the label "${unknown}".`,
    `The nearest keys are: ${nearest(unknown, known).join(", ")}`,
  );
}
