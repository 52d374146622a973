import { sum } from "../../core/counts.js";
import { fraction, fractionAndPercent, likelyRange, withEllipses } from "../../render/figures.js";
import type { Row, Section, Table } from "../../render/page.js";
import { failedCalls } from "../../report/tool-totals.js";
import type { Report, ToolRow } from "../../report/types.js";
import { formatCount, plural } from "../../text/words.js";
import { causeItems } from "../explain/view.js";
import type { ViewOptions } from "../shared/context.js";
import { GOOD_RATE, groupColumn, rateTone } from "./rows.js";

// The table of tools as a person sees it. A long one shows the rows that need attention, and sums up the rest.

/** The most rows that we show unasked. Under `--by`, each tool has several. */
const MAX_SHOWN = 10;
const MAX_SHOWN_GROUPED = 40;
/** A table with no more rows than this is shown whole. */
const MAX_WHOLE = 6;
/** In a longer table, this many rows are shown even if all is well with them. */
const MIN_SHOWN = 4;
const MANY_FAILURES = 5;
/** Up to this many tools with few calls are named in one sentence. */
const MAX_NAMED = 3;

export function toolTable(report: Report, rows: ToolRow[], view: ViewOptions): Table {
  const { by, minSamples } = report.rule;
  const maxRows = by ? MAX_SHOWN_GROUPED : MAX_SHOWN;
  const showsAll = view.verbose || view.top !== undefined;
  const checks = new Map(report.gate?.tools.map((check) => [check.tool, check]));
  const toRows = (some: ToolRow[]): Row[] => some.map((row) => toRow(row, checks.get(row.tool)?.threshold, view));
  const isBelowGate = ({ tool }: ToolRow): boolean => ["fail", "noise"].includes(checks.get(tool)?.status ?? "");
  const noun = by ? "row" : "tool";

  /** Shows the first `least` rows, then those that need attention up to `most`, and any that is below a gate. */
  const split = (some: ToolRow[], least: number, most: number): [shown: ToolRow[], rest: ToolRow[]] => {
    const chosen = new Set(some.filter((row, index) => index < least || needsAttention(row)).slice(0, most));
    const isShown = (row: ToolRow): boolean => showsAll || chosen.has(row) || isBelowGate(row);
    return [some.filter(isShown), some.filter((row) => !isShown(row))];
  };
  const fold = (rest: ToolRow[], sentence: string): Section["folded"] =>
    rest.length > 0 ? { rows: toRows(rest), sentence } : undefined;

  const [ranked, unranked] = [rows.filter((row) => row.ranked), rows.filter((row) => !row.ranked)];
  const [shown, rest] = split(ranked, by || ranked.length <= MAX_WHOLE ? maxRows : MIN_SHOWN, maxRows);
  const sections: Section[] = [
    { rows: toRows(shown), folded: fold(rest, `${plural(rest.length, `more ${noun}`)} ${together(rest)}`) },
  ];

  const fitsWhole = ranked.length === 0 || (by !== undefined && rows.length <= maxRows);
  const [few, fewer] = split(unranked, fitsWhole ? maxRows : 0, fitsWhole ? maxRows : maxRows / 2);
  const tooFew = `Too few calls to rank (under ${minSamples})`;
  const named =
    fewer.length <= MAX_NAMED && !by ? fewer.map((row) => `${row.tool} ${fraction(row)}`).join(", ") : undefined;
  const summary = named ?? `${plural(fewer.length, few.length > 0 ? `more ${noun}` : noun)} ${together(fewer)}`;
  sections.push({
    title: few.length > 0 ? `${tooFew}:` : undefined,
    rows: toRows(few),
    folded: fold(fewer, few.length > 0 ? summary : `${tooFew}: ${summary}`),
  });

  return {
    kind: "table",
    columns: [
      { title: "tool", kind: "name" },
      ...groupColumn(by),
      { title: "first try", kind: "figure" },
      { title: "", kind: "mark" },
      { title: "likely", kind: "figure" },
      ...(view.verbose ? [{ title: "retries", kind: "figure" } as const] : []),
      { title: rows.some(isMixedShell) ? "failures" : "most common failure", kind: "text" },
    ],
    sections: sections.filter((section) => section.rows.length > 0 || section.folded),
  };
}

function needsAttention(row: ToolRow): boolean {
  return failedCalls(row) >= MANY_FAILURES || (row.ranked && (row.rate ?? 1) < GOOD_RATE);
}

function together(rows: ToolRow[]): string {
  const [firstTries, successes] = [sum(rows.map((row) => row.firstTries)), sum(rows.map((row) => row.successes))];
  return `worked in ${formatCount(successes)} of ${plural(firstTries, "first try", "first tries")}.`;
}

function toRow(row: ToolRow, threshold: number | undefined, view: ViewOptions): Row {
  const { rate, interval } = row;
  const tone = rateTone(row);
  return {
    cells: [
      { text: row.tool },
      ...(view.by ? [{ text: row.group ?? "(none)" }] : []),
      { text: fractionAndPercent(row), tone },
      { text: "", tone, mark: rate === null || interval === null ? undefined : { rate, interval, threshold } },
      { text: interval === null ? "-" : likelyRange(interval), tone: "dim" },
      ...(view.verbose ? [{ text: formatCount(row.retries) }] : []),
      { text: commonestFailure(row) },
    ],
    details: view.isDocument ? causeItems(row, { verbose: view.verbose, top: undefined }) : [],
  };
}

/** Most failures of a shell are not mistakes, so their split says more about it than its commonest cause does. */
function isMixedShell({ firstTries, successes, failures, verdict }: ToolRow): boolean {
  return (
    failures.useful > 0 && verdict !== "schema" && verdict !== "one-cause" && firstTries - successes >= MANY_FAILURES
  );
}

function commonestFailure(row: ToolRow): string {
  const { firstTries, successes, verdict, finding, causes, blame } = row;
  const failed = firstTries - successes;
  const [commonest] = causes;
  if (failed === 0) return "";
  if (blame && isMixedShell(row)) {
    const expected = blame.expected > 0 ? `, ${formatCount(blame.expected)} red tests and such` : "";
    return `${formatCount(failed)}: ${plural(blame.mistake, "mistake")}${expected}`;
  }
  if (verdict === "scattered" && 3 * (commonest?.count ?? 0) < failed)
    return `${plural(causes.length, "cause")}, none stands out`;
  if (verdict === "schema" && finding) return `${formatCount(finding.count)}× ${withEllipses(finding.pattern)}`;
  if (!commonest) return `${formatCount(failed)}× no message was logged`;
  // The count is of the whole cause, so the text may show a value only if all its failures had that value.
  const { count, pattern, mostly } = commonest;
  return `${formatCount(count)}× ${withEllipses(mostly && mostly.count < count ? mostly.masked : pattern)}`;
}
