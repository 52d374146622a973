// What a reader must know before trusting the numbers, as data. present/warnings.ts has the words.

import { sum } from "../core/counts.js";
import { isPeriod } from "../core/labels.js";
import type { Options } from "../core/options/options.js";
import type { BlindSpot, Ledger } from "../read/summary.js";
import { damagedIn, PROBLEMS_SHOWN, totalOf, unreadIn } from "../read/summary.js";
import { alphabetical, number } from "../text/words.js";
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

function when(kind: WarningKind, count: number, about: string[] = []): Warning[] {
  return count > 0 ? [{ kind, count, about }] : [];
}

const naming = (kind: WarningKind, about: string[]): Warning[] => when(kind, about.length, about);

/** The first unreadable records and the commonest unread calls, and how many follow. */
export function lostRecords(ledger: Ledger): Warning[] {
  const byType = new Map<string, Warning>();
  for (const { type, count, file, line } of unreadIn(ledger)) {
    const known = byType.get(type) ?? { kind: "unread", count: 0, about: [`${file}:${line}`, type] };
    byType.set(type, { ...known, count: known.count + count });
  }
  const unread = [...byType.values()].sort((a, b) => b.count - a.count);
  const more = sum(unread.slice(PROBLEMS_SHOWN).map(({ count }) => count));
  const damaged = damagedIn(ledger).map(({ file, damage }) => `${file}: ${damage}`);
  return [
    ...naming("damaged", damaged),
    ...unreadableLines(ledger),
    ...unread.slice(0, PROBLEMS_SHOWN),
    ...when("moreUnread", more),
  ];
}

function unreadableLines({ sources }: Ledger): Warning[] {
  const first = sources.flatMap(({ file, problems }) =>
    problems.flatMap(({ line, reason }) => when("unreadable", 1, [`${file}:${line}`, reason])),
  );
  const more = sum(sources.map(({ unreadable }) => unreadable)) - PROBLEMS_SHOWN;
  return [...first.slice(0, PROBLEMS_SHOWN), ...when("moreUnreadable", more)];
}

export function warningsOf(tally: Tally, ledger: Ledger, options: Options): Warning[] {
  return [...aboutFiles(ledger), ...aboutResults(tally), ...aboutFields(tally, options)];
}

function aboutFiles(ledger: Ledger): Warning[] {
  const { sources, passedOver, readTwice } = ledger;
  const productive = new Set(sources.flatMap(({ calls, formats }) => (calls > 0 ? formats : [])));
  const blindSpots = new Set(sources.flatMap((source) => [...source.blindSpots]));
  const empty = sources
    .filter(
      ({ calls, unread, formats }) =>
        calls === 0 && unread.length === 0 && !formats.some((name) => name !== "native" && productive.has(name)),
    )
    .map(({ file, formats }) => `${file} (${formats})`);
  return [
    ...lostRecords(ledger),
    ...naming("notSearched", ledger.notSearched),
    ...naming("localMisses", ledger.localMisses),
    ...naming("unfoundPath", ledger.unfoundPaths),
    ...naming("unfoundValue", ledger.unfoundValue ?? []),
    ...when(
      "badTimes",
      totalOf(ledger, "badTimes"),
      sources.flatMap(({ badTime }) => badTime ?? []),
    ),
    ...when("lone", isStateless(ledger) ? totalOf(ledger, "lone") : 0),
    ...[...blindSpots].flatMap((kind) =>
      naming(
        kind,
        sources.filter((source) => source.blindSpots.has(kind)).map(({ file }) => file),
      ),
    ),
    ...passedOver.flatMap(({ file, refusal }) =>
      refusal?.isStore ? when("storeSkipped", 1, [file, refusal.reason, ...refusal.advice]) : [],
    ),
    ...naming(
      "passedOver",
      passedOver.flatMap(({ file, refusal, damage }) =>
        refusal?.isStore || damage ? [] : `${file}: ${refusal?.reason}`,
      ),
    ),
    // A coding agent leaves many sessions without a call, which is no news beside those that have one.
    ...naming("noCalls", empty),
    ...when("orphans", totalOf(ledger, "orphans")),
    ...naming("readTwice", readTwice),
  ];
}

/** A log of this many MCP conversations, each with one call, is probably a stateless server's. */
const MIN_LONE = 5;

function isStateless(ledger: Ledger): boolean {
  const lone = totalOf(ledger, "lone");
  return lone >= MIN_LONE && lone === totalOf(ledger, "connections");
}

function aboutResults({ rows, noted }: Tally): Warning[] {
  const all = [...rows.values()];
  const garbled = new Set(all.map(({ tool }) => tool).filter((tool) => tool.includes("\ufffd")));
  return [
    ...when("byText", noted.byText),
    ...naming(
      "looksFailed",
      countByTool(all, (row) => row.looksFailed),
    ),
    ...naming(
      "causesCapped",
      countByTool(all, (row) => row.causes.shortBy),
    ),
    ...naming("garbledNames", [...garbled].sort()),
  ];
}

function aboutFields({ noted }: Tally, options: Options): Warning[] {
  const { retries, by } = options;
  const inferred = retries !== "auto" && retries !== "none";
  const timed = options.since !== undefined || options.until !== undefined || options.at !== undefined;
  return [
    ...when("noConversation", inferred ? noted.noConversation : 0),
    ...when("noTurn", retries === "turn" ? noted.noTurn : 0),
    ...when("noTime", timed ? noted.noTime : 0),
    ...when("ungrouped", by ? noted.noGroup : 0, [isPeriod(by) ? "time" : `${by}`]),
  ];
}

/** As `name (count)`, largest first, without the tools at 0. */
function countByTool(rows: RowTally[], countOf: (row: RowTally) => number): string[] {
  const counts = new Map<string, number>();
  for (const row of rows) if (countOf(row) > 0) counts.set(row.tool, (counts.get(row.tool) ?? 0) + countOf(row));
  return [...counts]
    .sort((a, b) => b[1] - a[1] || alphabetical(a[0], b[0]))
    .map(([tool, count]) => `${tool} (${number(count)})`);
}
