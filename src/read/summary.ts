// What reading came to, apart from the calls.

import { sum } from "../core/counts.js";
import { added, earliest, first, merge, united } from "../fixes/merge.js";

/** A record that could not be read. */
export interface Problem {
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
const SOURCE_COUNTS = [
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
export type SourceCount = (typeof SOURCE_COUNTS)[number];

/** A way in which a log cannot show every failure. */
export type BlindSpot =
  "codexStream" | "codexScripts" | "sanitized" | "subagents" | "background" | "mcpErrors" | "toolSpans";

/** One file. */
export interface Source extends Record<SourceCount, number> {
  file: string;
  /** Those that found a call or, if none did, the first that knew a record. */
  formats: string[];
  /** The first few of the unreadable records. */
  problems: Problem[];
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
  refusal?: Refusal | undefined;
}

export interface Refusal {
  reason: string;
  advice: string[];
  /** What the file holds, if it is a saved report. A pipe could not be read again for it. */
  savedReport?: unknown;
  /** It is an agent's database, so it is named with its advice even when it is passed over. */
  isStore?: boolean;
}

/** The files of a run. */
export interface Ledger {
  sources: Source[];
  passedOver: Source[];
  /** Files that the paths named more than once. */
  readTwice: string[];
  /** The CSV and text files of folders in which no log was found. */
  notSearched: string[];
  /** Where `--local` looked, if it found nothing. */
  localMisses: string[];
  /** The paths of `--map ok=PATH==` that no record has. */
  unfoundPaths: string[];
  /** The parts of `--map ok=PATH==VALUE` or `!=`, if the records have several values there and never that one. */
  unfoundValue?: [path: string, value: string] | undefined;
  /** Calls without a result that gave way to a copy with one. */
  replaced: number;
  /** Given in place of a log, to a command that takes one. */
  savedReport?: unknown;
}

export function emptyLedger(): Ledger {
  return {
    sources: [],
    passedOver: [],
    readTwice: [],
    notSearched: [],
    localMisses: [],
    unfoundPaths: [],
    replaced: 0,
  };
}

export function emptySource(file: string): Source {
  const counts = Object.fromEntries(SOURCE_COUNTS.map((name) => [name, 0])) as Record<SourceCount, number>;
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
export function mergeSources(into: Source, from: Source): Source {
  const counts = Object.fromEntries(SOURCE_COUNTS.map((name) => [name, added])) as Record<SourceCount, typeof added>;
  return merge(into, from, {
    ...counts,
    file: first,
    formats: (earlier, later) => [...new Set([...earlier, ...later])],
    problems: earliest(PROBLEMS_SHOWN),
    unread: earliest(Infinity),
    labelKeys: united,
    mappedPaths: united,
    okValues: united,
    listedTools: united,
    blindSpots: united,
    badTime: first,
    damage: first,
    refusal: first,
  });
}

export function countUnreadable(source: Source, line: number, reason: string): void {
  source.unreadable++;
  if (source.problems.length < PROBLEMS_SHOWN) source.problems.push({ line, reason });
}

export function totalOf({ sources }: Ledger, count: SourceCount): number {
  return sum(sources.map((source) => source[count]));
}

/** In files that were passed over too. */
export function unreadIn({ sources, passedOver }: Ledger): (UnreadType & { file: string })[] {
  return [...sources, ...passedOver].flatMap(({ file, unread }) => unread.map((found) => ({ ...found, file })));
}

export function damagedIn({ sources, passedOver }: Ledger): Source[] {
  return [...sources, ...passedOver].filter(({ damage }) => damage !== undefined);
}
