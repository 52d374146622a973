// Stops a run whose options name what the logs do not have, or whose logs were not read as whole as was asked.

import { BUILT_IN_LABELS } from "../core/labels.js";
import type { Options } from "../core/options/options.js";
import { namedLabels, type ReadOptions } from "../core/options/read-options.js";
import { UserError } from "../core/user-error.js";
import { type Mapping, mappingsOf } from "../read/formats/native/mapping.js";
import type { FileSummary, ReadSummary, UnrecognisedFile } from "../read/summary.js";
import { warningText } from "../report/warning-text.js";
import { lostRecords } from "../report/warnings.js";
import { nearestNames } from "../text/nearest.js";

export function checkWhatWasRead(summary: ReadSummary, options: Options): void {
  const { files, passedOver } = summary;
  if (files.length + passedOver.length > 0) requireMappedPaths(options, [...files, ...passedOver]);
  summary.missingMapPaths = files.some(({ calls }) => calls > 0)
    ? mappingsNotFound(options, files).map(({ path }) => path)
    : [];
  summary.missingMapValue = valueNotFound(options, files);
  requireLabels(namedLabels(options), files);
  const lost = options.strict ? lostRecords(summary) : [];
  if (lost.length === 0) return;
  throw new UserError(
    "--strict allows no unreadable line, unread call or damaged log:",
    ...lost.map(warningText),
    "Mend them, or drop --strict to skip and count them.",
  );
}

export function rejectFile(
  source: FileSummary,
  { reason, advice, savedReport }: UnrecognisedFile,
  readOptions: ReadOptions,
): never {
  if (!savedReport) requireMappedPaths(readOptions, [source], [`${source.file}: ${reason}.`, ...advice]);
  throw new UserError(`${source.file}: ${reason}.`, ...advice);
}

function mappingsNotFound(readOptions: Pick<ReadOptions, "map">, sources: FileSummary[]): Mapping[] {
  return mappingsOf(readOptions).filter(({ path }) => !sources.some(({ mappedPaths }) => mappedPaths.has(path)));
}

/** A log in which every call worked has one value, and rightly lacks `error`. One with several should have it. */
function valueNotFound(readOptions: Pick<ReadOptions, "map">, sources: FileSummary[]): ReadSummary["missingMapValue"] {
  const { path = "", test } = mappingsOf(readOptions).findLast(({ field }) => field === "ok") ?? {};
  const seen = new Set(sources.flatMap(({ okValues }) => [...okValues]));
  return test && seen.size > 1 && !seen.has(test.value.toLowerCase()) ? [path, test.value] : undefined;
}

/** A log without errors has no `error`, so for `ok=error==` a warning is enough. */
function requireMappedPaths(
  readOptions: Pick<ReadOptions, "map">,
  sources: FileSummary[],
  advice: string[] = ["Check its spelling. A nested key is written a.b."],
): void {
  const missing = mappingsNotFound(readOptions, sources).find(({ test }) => !(test?.equal && test.value === ""));
  if (missing)
    throw new UserError(`--map ${missing.field}=${missing.path}: no record has "${missing.path}".`, ...advice);
}

/** A key that no call has is more likely misspelt than meant. */
function requireLabels(named: string[], sources: FileSummary[]): void {
  const known = new Set([...BUILT_IN_LABELS, "conversation", ...sources.flatMap(({ labelKeys }) => [...labelKeys])]);
  const unknown = named.find((key) => !known.has(key));
  if (unknown === undefined || sources.every(({ calls }) => calls === 0)) return;
  throw new UserError(
    `no call has the label "${unknown}".`,
    `The nearest keys are: ${nearestNames(unknown, known).join(", ")}`,
  );
}
