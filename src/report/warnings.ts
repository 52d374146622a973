// Collects what a user must know before trusting the numbers. The words for each warning are in warning-text.ts.

import { sum } from "../core/counts.js";
import { filtersByTime } from "../core/filters.js";
import { isPeriod } from "../core/labels.js";
import type { Options } from "../core/options/table.js";
import {
  type BlindSpot,
  damagedIn,
  type FileSummary,
  PROBLEMS_SHOWN,
  type ReadSummary,
  totalOf,
  unreadIn,
} from "../read/summary.js";
import { alphabetical, formatCount } from "../text/words.js";
import type { NotedCounts } from "./noted-counts.js";
import type { RowTally } from "./tally.js";
import type { DoubtfulCalls } from "./types.js";

export type WarningKind =
  | BlindSpot
  | "storeSkipped"
  | "damaged"
  | "unfoundPath"
  | "unfoundValue"
  | "badTimes"
  | "unreadable"
  | "moreUnreadable"
  | "unread"
  | "moreUnread"
  | "uncounted"
  | "ownOutput"
  | "okWithError"
  | "localMisses"
  | "passedOver"
  | "noCalls"
  | "orphans"
  | "looksFailed"
  | "causesCapped"
  | "findingsCapped"
  | "garbledNames"
  | "noConversation"
  | "noTurn"
  | "noTime"
  | "ungrouped";

export interface Warning {
  kind: WarningKind;
  count: number;
  /** The files, tools or keys that it is about. */
  about: string[];
}

function warnIfAny(kind: WarningKind, count: number, about: string[] = []): Warning[] {
  return count > 0 ? [{ kind, count, about }] : [];
}

const warnAbout = (kind: WarningKind, about: string[]): Warning[] => warnIfAny(kind, about.length, about);

/**
 * Warns of the first few unreadable records and the commonest kinds of unread call, and says how many more there are.
 */
export function lostRecords(summary: ReadSummary): Warning[] {
  const byType = new Map<string, Warning>();
  for (const { type, count, file, line } of unreadIn(summary)) {
    const known = byType.get(type) ?? { kind: "unread", count: 0, about: [`${file}:${line}`, type] };
    byType.set(type, { ...known, count: known.count + count });
  }
  const unread = [...byType.values()].sort((a, b) => b.count - a.count);
  const more = sum(unread.slice(PROBLEMS_SHOWN).map(({ count }) => count));
  const damaged = damagedIn(summary).map(({ file, damage }) => `${file}: ${damage}`);
  return [
    ...warnAbout("damaged", damaged),
    ...unreadableLines(summary),
    ...unread.slice(0, PROBLEMS_SHOWN),
    ...warnIfAny("moreUnread", more),
  ];
}

function unreadableLines({ files }: ReadSummary): Warning[] {
  const first = files.flatMap(({ file, problems }) =>
    problems.flatMap(({ line, reason }) => warnIfAny("unreadable", 1, [`${file}:${line}`, reason])),
  );
  const more = sum(files.map(({ unreadable }) => unreadable)) - PROBLEMS_SHOWN;
  return [...first.slice(0, PROBLEMS_SHOWN), ...warnIfAny("moreUnreadable", more)];
}

interface Counted {
  rows: RowTally[];
  noted: NotedCounts;
  doubtful: DoubtfulCalls[];
}

export function warningsOf(tally: Counted, summary: ReadSummary, options: Options): Warning[] {
  return [...aboutFiles(summary, options), ...aboutResults(tally), ...aboutFields(tally, options)];
}

function aboutFiles(summary: ReadSummary, { verbose }: Options): Warning[] {
  const { files, passedOver } = summary;
  const formatsWithCalls = new Set(files.flatMap(({ calls, formats }) => (calls > 0 ? formats : [])));
  const blindSpots = new Set(files.flatMap((file) => [...file.blindSpots]));
  // A coding agent leaves many sessions without a call. That is not worth a warning if its other sessions have calls.
  const isQuietSession = ({ formats }: FileSummary): boolean =>
    formats.some((name) => name !== "native" && formatsWithCalls.has(name));
  const empty = files
    .filter((file) => file.calls === 0 && file.unread.length === 0 && !isQuietSession(file))
    .map(({ file, formats }) => `${file} (${formats})`);
  return [
    ...lostRecords(summary),
    ...warnAbout("uncounted", summary.uncounted),
    ...warnAbout("ownOutput", summary.ownOutput ? [summary.ownOutput] : []),
    ...warnIfAny("localMisses", summary.localMisses.length, verbose ? summary.localMisses : []),
    ...warnAbout("unfoundPath", summary.missingMapPaths),
    ...warnAbout("unfoundValue", summary.missingMapValue ?? []),
    ...warnIfAny(
      "badTimes",
      totalOf(summary, "badTimes"),
      files.flatMap(({ badTime }) => badTime ?? []),
    ),

    ...[...blindSpots].flatMap((kind) =>
      warnAbout(
        kind,
        files.filter((file) => file.blindSpots.has(kind)).map(({ file }) => file),
      ),
    ),
    ...passedOver.flatMap(({ file, unrecognised }) =>
      unrecognised?.isDatabase ? warnIfAny("storeSkipped", 1, [file, unrecognised.reason, ...unrecognised.advice]) : [],
    ),
    ...warnAbout(
      "passedOver",
      passedOver.flatMap(({ file, unrecognised, damage }) =>
        unrecognised?.isDatabase || damage ? [] : `${file}: ${unrecognised?.reason}`,
      ),
    ),
    ...warnAbout("noCalls", empty),
    ...warnIfAny("orphans", totalOf(summary, "orphans")),
  ];
}

function aboutResults({ rows: all, doubtful }: Counted): Warning[] {
  const withErrors = doubtful.filter(({ okWithError }) => okWithError > 0);
  const garbled = new Set(all.map(({ tool }) => tool).filter((tool) => tool.includes("\ufffd")));
  return [
    ...warnAbout(
      "looksFailed",
      countByTool(all, (row) => row.looksFailed),
    ),
    ...warnAbout(
      "causesCapped",
      countByTool(all, (row) => row.causes.shortBy),
    ),
    ...warnAbout(
      "okWithError",
      withErrors.map(({ tool, okWithError }) => `${tool} (${formatCount(okWithError)})`),
    ),
    ...warnAbout("garbledNames", [...garbled].sort()),
  ];
}

function aboutFields({ noted }: Counted, options: Options): Warning[] {
  const { retries, by } = options;
  const inferred = retries !== "auto" && retries !== "none";
  return [
    ...warnIfAny("noConversation", inferred ? noted.noConversation : 0),
    ...warnIfAny("noTurn", retries === "turn" ? noted.noTurn : 0),
    ...warnIfAny("noTime", filtersByTime(options) ? noted.noTime : 0),
    ...warnIfAny("ungrouped", by ? noted.noGroup : 0, [isPeriod(by) ? "time" : `${by}`]),
  ];
}

/** Lists the tools as `name (count)`, with the largest count first. Tools with a count of 0 are left out. */
function countByTool(rows: RowTally[], countOf: (row: RowTally) => number): string[] {
  const counts = new Map<string, number>();
  for (const row of rows) if (countOf(row) > 0) counts.set(row.tool, (counts.get(row.tool) ?? 0) + countOf(row));
  return [...counts]
    .sort((a, b) => b[1] - a[1] || alphabetical(a[0], b[0]))
    .map(([tool, count]) => `${tool} (${formatCount(count)})`);
}
