// What a reader must know before trusting the numbers, as data. present/warnings.ts has the words.

import { sum } from "../core/counts.js";
import { isPeriod } from "../core/labels.js";
import type { Options } from "../core/options/options.js";
import { type BlindSpot, damagedIn, PROBLEMS_SHOWN, type ReadSummary, totalOf, unreadIn } from "../read/summary.js";
import { alphabetical, formatCount } from "../text/words.js";
import type { RowTally, Tally } from "./tally.js";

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
  | "notSearched"
  | "localMisses"
  | "lone"
  | "passedOver"
  | "noCalls"
  | "orphans"
  | "readTwice"
  | "byText"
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

/** The first unreadable records and the commonest unread calls, and how many follow. */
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

export function warningsOf(tally: Tally, summary: ReadSummary, options: Options): Warning[] {
  return [...aboutFiles(summary), ...aboutResults(tally), ...aboutFields(tally, options)];
}

function aboutFiles(summary: ReadSummary): Warning[] {
  const { files, passedOver, readTwice } = summary;
  const productive = new Set(files.flatMap(({ calls, formats }) => (calls > 0 ? formats : [])));
  const blindSpots = new Set(files.flatMap((source) => [...source.blindSpots]));
  const empty = files
    .filter(
      ({ calls, unread, formats }) =>
        calls === 0 && unread.length === 0 && !formats.some((name) => name !== "native" && productive.has(name)),
    )
    .map(({ file, formats }) => `${file} (${formats})`);
  return [
    ...lostRecords(summary),
    ...warnAbout("notSearched", summary.notSearched),
    ...warnAbout("localMisses", summary.localMisses),
    ...warnAbout("unfoundPath", summary.missingMapPaths),
    ...warnAbout("unfoundValue", summary.missingMapValue ?? []),
    ...warnIfAny(
      "badTimes",
      totalOf(summary, "badTimes"),
      files.flatMap(({ badTime }) => badTime ?? []),
    ),
    ...warnIfAny("lone", isStateless(summary) ? totalOf(summary, "lone") : 0),
    ...[...blindSpots].flatMap((kind) =>
      warnAbout(
        kind,
        files.filter((source) => source.blindSpots.has(kind)).map(({ file }) => file),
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
    // A coding agent leaves many sessions without a call, which is no news beside those that have one.
    ...warnAbout("noCalls", empty),
    ...warnIfAny("orphans", totalOf(summary, "orphans")),
    ...warnAbout("readTwice", readTwice),
  ];
}

/** A log of this many MCP conversations, each with one call, is probably a stateless server's. */
const MIN_LONE = 5;

function isStateless(summary: ReadSummary): boolean {
  const lone = totalOf(summary, "lone");
  return lone >= MIN_LONE && lone === totalOf(summary, "connections");
}

function aboutResults({ rows, noted }: Tally): Warning[] {
  const all = [...rows.values()];
  const garbled = new Set(all.map(({ tool }) => tool).filter((tool) => tool.includes("\ufffd")));
  return [
    ...warnIfAny("byText", noted.byText),
    ...warnAbout(
      "looksFailed",
      countByTool(all, (row) => row.looksFailed),
    ),
    ...warnAbout(
      "causesCapped",
      countByTool(all, (row) => row.causes.shortBy),
    ),
    ...warnAbout("garbledNames", [...garbled].sort()),
  ];
}

function aboutFields({ noted }: Tally, options: Options): Warning[] {
  const { retries, by } = options;
  const inferred = retries !== "auto" && retries !== "none";
  const timed = options.since !== undefined || options.until !== undefined || options.at !== undefined;
  return [
    ...warnIfAny("noConversation", inferred ? noted.noConversation : 0),
    ...warnIfAny("noTurn", retries === "turn" ? noted.noTurn : 0),
    ...warnIfAny("noTime", timed ? noted.noTime : 0),
    ...warnIfAny("ungrouped", by ? noted.noGroup : 0, [isPeriod(by) ? "time" : `${by}`]),
  ];
}

/** As `name (count)`, largest first, without the tools at 0. */
function countByTool(rows: RowTally[], countOf: (row: RowTally) => number): string[] {
  const counts = new Map<string, number>();
  for (const row of rows) if (countOf(row) > 0) counts.set(row.tool, (counts.get(row.tool) ?? 0) + countOf(row));
  return [...counts]
    .sort((a, b) => b[1] - a[1] || alphabetical(a[0], b[0]))
    .map(([tool, count]) => `${tool} (${formatCount(count)})`);
}
