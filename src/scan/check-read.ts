// Checks that can be made only after the logs are read. They stop the run if an option names a key that no log has, or
// if `--strict` was given and something could not be read.

import { BUILT_IN_LABELS } from "../core/labels.js";
import { namedLabels } from "../core/options/read-options.js";
import type { Options } from "../core/options/table.js";
import { UserError } from "../core/user-error.js";
import { type Mapping, mappingsOf } from "../read/formats/native/mapping.js";
import type { LogFile } from "../read/input/paths.js";
import type { FileSummary, ReadSummary } from "../read/summary.js";
import { warningText } from "../report/warning-text.js";
import { lostRecords } from "../report/warnings.js";
import { isNearSpelling, nearestNames } from "../text/nearest.js";
import type { LogInput } from "./input.js";

export function checkWhatWasRead(summary: ReadSummary, options: Options): void {
  const { files, passedOver } = summary;
  if (files.length + passedOver.length > 0) requireMappedPaths(options, [...files, ...passedOver]);
  summary.missingMapPaths = files.some(({ calls }) => calls > 0)
    ? mappingsNotFound(options, files).map(({ path }) => path)
    : [];
  requireMappedValues(options, files);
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

/**
 * Adds a file to the summary. A file that is not a log is passed over if we found it in a folder, but is an error if
 * the user named it.
 */
export function addToSummary(
  summary: ReadSummary,
  file: FileSummary,
  { inFolder = false, takesReports = false }: Pick<Partial<LogFile>, "inFolder"> & Pick<LogInput, "takesReports">,
  options: Options,
): void {
  const { unrecognised } = file;
  if (!unrecognised) summary.files.push(file);
  else if (inFolder) summary.passedOver.push(file);
  else if (takesReports && unrecognised.savedReport) summary.savedReport = unrecognised.savedReport;
  else {
    const lines = [`${file.file}: ${unrecognised.reason}.`, ...unrecognised.advice];
    // A misspelt --map path is the likeliest reason that nothing was recognised, so it is reported first.
    if (!unrecognised.savedReport) requireMappedPaths(options, [file], lines);
    throw new UserError(...lines);
  }
}

function mappingsNotFound(options: Options, files: FileSummary[]): Mapping[] {
  return mappingsOf(options).filter(({ path }) => !files.some(({ mappedPaths }) => mappedPaths.has(path)));
}

/** Picks out what was noted for one path, from entries of the form `PATH==…`. */
function notedFor(path: string, entries: Set<string>[]): string[] {
  const all = new Set(entries.flatMap((set) => [...set]));
  return [...all].filter((entry) => entry.startsWith(`${path}==`)).map((entry) => entry.slice(path.length + 2));
}

/** With `--map ok=status!=eror`, every call would count as a success. */
function requireMappedValues(options: Options, files: FileSummary[]): void {
  for (const { field, path, test } of mappingsOf(options)) {
    const seen = notedFor(
      path,
      files.map(({ mappedValues }) => mappedValues),
    );
    if (!test?.value || seen.includes(test.value.toLowerCase())) continue;
    const meant = seen.find((value) => isNearSpelling(value, test.value));
    if (meant)
      throw new UserError(`--map ${field}: no record has "${test.value}" under "${path}". Did you mean "${meant}"?`);
  }
}

/**
 * Finds a value of `--map ok=status!=error` that no record has, although the records have several others. If they all
 * have the same value, it may simply be that every call worked.
 */
function valueNotFound(options: Options, files: FileSummary[]): ReadSummary["missingMapValue"] {
  const { path = "", test } = mappingsOf(options).findLast(({ field }) => field === "ok") ?? {};
  const seen = notedFor(
    path,
    files.map(({ mappedValues }) => mappedValues),
  );
  return test && seen.length > 1 && !seen.includes(test.value.toLowerCase()) ? [path, test.value] : undefined;
}

function requireMappedPaths(
  options: Options,
  files: FileSummary[],
  advice: string[] = ["Check its spelling. A nested key is written a.b."],
): void {
  for (const { field, path, test } of mappingsNotFound(options, files)) {
    const problem = `--map ${field}=${path}: no record has "${path}".`;
    const [meant] = notedFor(
      path,
      files.map(({ similarPaths }) => similarPaths),
    );
    if (meant) throw new UserError(`${problem} Did you mean "${meant}"?`);
    // `--map ok=error==` tests for an absent key, and a log without errors never has that key. It gets only a warning.
    const testsForAbsence = test?.equal === true && test.value === "";
    if (!testsForAbsence) throw new UserError(problem, ...advice);
  }
}

/** A label that no call has is probably misspelt. */
function requireLabels(named: string[], sources: FileSummary[]): void {
  const known = new Set([...BUILT_IN_LABELS, "conversation", ...sources.flatMap(({ labelKeys }) => [...labelKeys])]);
  const unknown = named.find((key) => !known.has(key));
  if (unknown === undefined || sources.every(({ calls }) => calls === 0)) return;
  throw new UserError(
    `no call has the label "${unknown}".`,
    `The nearest keys are: ${nearestNames(unknown, known).join(", ")}`,
  );
}
