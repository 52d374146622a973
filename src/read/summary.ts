// Everything that reading finds other than the calls themselves: what was skipped, what was lost, and why.

import { sum } from "../core/counts.js";
import { add, keepEarliest, keepFirst, merge, union } from "../core/merge.js";

/** A record that could not be read. */
export interface UnreadableRecord {
  line: number;
  reason: string;
  /** Other records were lost with it, and we cannot tell how many. */
  isDamage?: boolean;
}

export const PROBLEMS_SHOWN = 5;

/** Records of one type that look like tool calls, but that no reader understood. */
export interface UnreadType {
  type: string;
  count: number;
  /** The line of the first one. */
  line: number;
}

/** The counts that can be summed over the parts of a file, and over files. */
const FILE_COUNTS = [
  "calls",
  "bytes",
  "unreadable",
  /**
   * How many of the unreadable records are native lines that lack only `ok`. They may be the events that start a call.
   */
  "withoutOk",
  "otherEvents",
  /** Copies of a call that the format's own reader dropped. */
  "repeats",
  /** Results whose call is not in the file. */
  "orphans",

  /** Native lines whose time could not be read. */
  "badTimes",
] as const;
export type FileCount = (typeof FILE_COUNTS)[number];

/** A reason why a log may not show every failure. Each has its own warning. */
export type BlindSpot =
  "codexStream" | "codexScripts" | "sanitized" | "subagents" | "background" | "mcpErrors" | "toolSpans";

/** What reading one file found. */
export interface FileSummary extends Record<FileCount, number> {
  file: string;
  /** The formats that found calls in the file. If none did, this is the first format that recognised a record. */
  formats: string[];
  /** The first few of the unreadable records. */
  problems: UnreadableRecord[];
  unread: UnreadType[];
  /** The labels that its calls have. This includes all that the options name, but only a sample of the others. */
  labelKeys: Set<string>;
  /** The paths of `--map` that some record has. */
  mappedPaths: Set<string>;
  /** For each `--map FIELD=PATH==VALUE`, the first few values seen at its path, as `PATH==value` in lower case. */
  mappedValues: Set<string>;
  /**
   * For a path of `--map` that some record lacks, the paths with a similar spelling that it has instead, as
   * `PATH==similar`.
   */
  similarPaths: Set<string>;
  /** The tools whose schemas the file lists. It is filled only if the command needs schemas. */
  listedTools: Set<string>;
  blindSpots: Set<BlindSpot>;
  /** The first timestamp that could not be read. */
  badTime: string | undefined;
  /** Set to the reason if calls were lost from the file and we cannot count them. */
  damage: string | undefined;
  /** Set if no format recognised the file. */
  unrecognised?: UnrecognisedFile | undefined;
}

export interface UnrecognisedFile {
  reason: string;
  advice: string[];
  /** The file's content, if it is a saved report. We keep it because a pipe cannot be read a second time. */
  savedReport?: unknown;
  /** The file is an agent's database. The user is told about it even if it was only found in a folder. */
  isDatabase?: boolean;
}

/** What reading all the files of a run found. */
export interface ReadSummary {
  files: FileSummary[];
  passedOver: FileSummary[];
  /** A log among the paths that we did not read because our own output goes to it. */
  ownOutput?: string | undefined;
  /** The CSV and text files in folders that hold calls. They may be copies, so we did not count them. */
  uncounted: string[];
  /** Where `--local` looked, if it found nothing. */
  localMisses: string[];
  /** The paths of `--map ok=PATH==` that no record has. */
  missingMapPaths: string[];
  /**
   * The path and value of `--map ok=PATH==VALUE`, if the records have several values at that path but never this one.
   */
  missingMapValue?: [path: string, value: string] | undefined;
  /** How many calls without a result were replaced by a copy that has one. */
  replaced: number;
  /** A saved report that was given in place of a log, to a command that accepts one. */
  savedReport?: unknown;
}

export function emptyReadSummary(): ReadSummary {
  return {
    files: [],
    passedOver: [],
    uncounted: [],
    localMisses: [],
    missingMapPaths: [],
    replaced: 0,
  };
}

export function emptyFileSummary(file: string): FileSummary {
  const counts = Object.fromEntries(FILE_COUNTS.map((name) => [name, 0])) as Record<FileCount, number>;
  const names = { labelKeys: new Set<string>(), mappedPaths: new Set<string>(), listedTools: new Set<string>() };
  return {
    ...counts,
    ...names,
    file,
    formats: [],
    problems: [],
    unread: [],
    mappedValues: new Set(),
    similarPaths: new Set(),
    blindSpots: new Set(),
    badTime: undefined,
    damage: undefined,
  };
}

/** Merges the summary of a later part of a file into that of the part before it. */
export function mergeFileSummaries(into: FileSummary, from: FileSummary): FileSummary {
  const counts = Object.fromEntries(FILE_COUNTS.map((name) => [name, add])) as Record<FileCount, typeof add>;
  return merge(into, from, {
    ...counts,
    file: keepFirst,
    formats: (earlier, later) => [...new Set([...earlier, ...later])],
    problems: keepEarliest(PROBLEMS_SHOWN),
    unread: keepEarliest(Infinity),
    labelKeys: union,
    mappedPaths: union,
    mappedValues: union,
    similarPaths: union,
    listedTools: union,
    blindSpots: union,
    badTime: keepFirst,
    damage: keepFirst,
    unrecognised: keepFirst,
  });
}

export function countUnreadable(summary: FileSummary, line: number, reason: string): void {
  summary.unreadable++;
  if (summary.problems.length < PROBLEMS_SHOWN) summary.problems.push({ line, reason });
}

export function totalOf({ files }: ReadSummary, count: FileCount): number {
  return sum(files.map((summary) => summary[count]));
}

/** Includes the files that were passed over. */
export function unreadIn({ files, passedOver }: ReadSummary): (UnreadType & { file: string })[] {
  return [...files, ...passedOver].flatMap(({ file, unread }) => unread.map((found) => ({ ...found, file })));
}

export function damagedIn({ files, passedOver }: ReadSummary): FileSummary[] {
  return [...files, ...passedOver].filter(({ damage }) => damage !== undefined);
}

/** The tools whose schemas the logs list. */
export function listedToolsIn({ files }: ReadSummary): Set<string> {
  return new Set(files.flatMap(({ listedTools }) => [...listedTools]));
}
