// What reading came to, apart from the calls.

import { sum } from "../core/counts.js";
import { add, keepEarliest, keepFirst, merge, union } from "../core/merge.js";

/** A record that could not be read. */
export interface UnreadableRecord {
  line: number;
  reason: string;
  /** It took other records with it, so the loss cannot be counted. */
  isDamage?: boolean;
}

export const PROBLEMS_SHOWN = 5;

/** Things of one type that look like calls, and that no reader took. */
export interface UnreadType {
  type: string;
  count: number;
  /** Of the first. */
  line: number;
}

/** The counts that can be summed over the parts of a file, and over files. */
const FILE_COUNTS = [
  "calls",
  "bytes",
  "unreadable",
  /** Of the unreadable records: whole native lines that lack only `ok`, and may be start events. */
  "withoutOk",
  "otherEvents",
  /** Copies of a call that the format itself dropped. */
  "repeats",
  /** Results whose call is not in the file. */
  "orphans",
  /** MCP conversations that have a call, and those of them that have only one. */
  "connections",
  "lone",
  /** Native lines whose time could not be read. */
  "badTimes",
] as const;
export type FileCount = (typeof FILE_COUNTS)[number];

/** A way in which a log cannot show every failure. */
export type BlindSpot =
  "codexStream" | "codexScripts" | "sanitized" | "subagents" | "background" | "mcpErrors" | "toolSpans";

/** One file. */
export interface FileSummary extends Record<FileCount, number> {
  file: string;
  /** Those that found a call or, if none did, the first that knew a record. */
  formats: string[];
  /** The first few of the unreadable records. */
  problems: UnreadableRecord[];
  unread: UnreadType[];
  /** Labels that its calls have: those that the plan names, and a sample of the others. */
  labelKeys: Set<string>;
  /** The paths of `--map` that some record has. */
  mappedPaths: Set<string>;
  /** Under `--map ok=PATH==VALUE` or `!=`: that value if some record has it, and two of the others. In lower case. */
  okValues: Set<string>;
  /** The tools whose schemas it lists, if the plan needs them. */
  listedTools: Set<string>;
  blindSpots: Set<BlindSpot>;
  /** The first time that could not be read. */
  badTime: string | undefined;
  /** Why calls were lost from it that cannot be counted. */
  damage: string | undefined;
  /** Set if no format knew the file. */
  unrecognised?: UnrecognisedFile | undefined;
}

export interface UnrecognisedFile {
  reason: string;
  advice: string[];
  /** What the file holds, if it is a saved report. A pipe could not be read again for it. */
  savedReport?: unknown;
  /** It is an agent's database, so it is named with its advice even when it is passed over. */
  isDatabase?: boolean;
}

/** The files of a run. */
export interface ReadSummary {
  files: FileSummary[];
  passedOver: FileSummary[];
  /** Files that the paths named more than once. */
  readTwice: string[];
  /** The CSV and text files of folders in which no log was found. */
  notSearched: string[];
  /** Where `--local` looked, if it found nothing. */
  localMisses: string[];
  /** The paths of `--map ok=PATH==` that no record has. */
  missingMapPaths: string[];
  /** The parts of `--map ok=PATH==VALUE` or `!=`, if the records have several values there and never that one. */
  missingMapValue?: [path: string, value: string] | undefined;
  /** Calls without a result that gave way to a copy with one. */
  replaced: number;
  /** Given in place of a log, to a command that takes one. */
  savedReport?: unknown;
}

export function emptyReadSummary(): ReadSummary {
  return {
    files: [],
    passedOver: [],
    readTwice: [],
    notSearched: [],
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
    okValues: new Set(),
    blindSpots: new Set(),
    badTime: undefined,
    damage: undefined,
  };
}

/** `from` is the later part of the same file. */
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
    okValues: union,
    listedTools: union,
    blindSpots: union,
    badTime: keepFirst,
    damage: keepFirst,
    unrecognised: keepFirst,
  });
}

export function countUnreadable(source: FileSummary, line: number, reason: string): void {
  source.unreadable++;
  if (source.problems.length < PROBLEMS_SHOWN) source.problems.push({ line, reason });
}

export function totalOf({ files }: ReadSummary, count: FileCount): number {
  return sum(files.map((source) => source[count]));
}

/** In files that were passed over too. */
export function unreadIn({ files, passedOver }: ReadSummary): (UnreadType & { file: string })[] {
  return [...files, ...passedOver].flatMap(({ file, unread }) => unread.map((found) => ({ ...found, file })));
}

export function damagedIn({ files, passedOver }: ReadSummary): FileSummary[] {
  return [...files, ...passedOver].filter(({ damage }) => damage !== undefined);
}
