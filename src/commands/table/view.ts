// Lays the report out as a page with the ranked table.

import { sum } from "../../core/counts.js";
import { isPeriod } from "../../core/labels.js";
import type { Sort } from "../../core/options/types.js";
import { fraction, percent, range } from "../../render/figures.js";
import type { Cell, Column, Page, PageRow, RowNote, Section, Tone } from "../../render/page.js";
import { causeBlocks } from "../../report/cause-blocks.js";
import { gateLines } from "../../report/gate-text.js";
import { blameSplit, hiddenNote, leftOutNote, periodNote, ruleNote, totalsNote } from "../../report/notes.js";
import { failedCalls } from "../../report/tool-totals.js";
import type { Report, ToolRow, Verdict } from "../../report/types.js";
import { alphabetical, formatCount, plural } from "../../text/words.js";
import { trends } from "./trends.js";

export interface TableOptions {
  top?: number | undefined;
  sort?: Sort | undefined;
}

/** In a table with more rows than this, the rows that need no attention are folded into one line. */
const MAX_UNFOLDED = 12;
/** This many of the first rows are shown even if all is well with them. */
const BUSIEST_SHOWN = 5;
/** A row with this many failed calls is never folded. */
const NEVER_FOLDED = 5;
const GOOD_RATE = 0.8;
const TONES: Record<Verdict, Tone> = { schema: "bad", "one-cause": "warn", scattered: "warn", unclear: "dim" };

export function tablePage(report: Report, view: TableOptions): Page {
  const { minSamples, by } = report.rule;
  const shown = (by && !view.sort ? groupsTogether(report.tools) : report.tools).slice(0, view.top);
  const hidden = report.tools.length - shown.length;
  const thresholds = new Map(report.gate?.tools.map(({ tool, threshold }) => [tool, threshold]));
  const toRow = (row: ToolRow): PageRow => pageRow(row, report, thresholds.get(row.tool));
  const mayFold = view.top === undefined && shown.length > MAX_UNFOLDED;
  const section = (rows: ToolRow[], title?: string): Section => {
    const pageRows = rows.map(toRow);
    const isQuiet = rows.map(
      (row, index) => mayFold && !needsAttention(row, report) && (!row.ranked || index >= BUSIEST_SHOWN),
    );
    const folded = rows.filter((_, index) => isQuiet[index]);
    if (folded.length < 2) return { title, rows: pageRows };
    const text = foldText(folded, folded.length < rows.length);
    return { title, rows: pageRows, fold: { rows: pageRows.filter((_, index) => isQuiet[index]), text } };
  };
  const sections = [
    section(shown.filter((row) => row.ranked)),
    section(
      shown.filter((row) => !row.ranked),
      `Not ranked: fewer than ${minSamples} first tries (n<${minSamples})`,
    ),
  ];
  return {
    title: "First-try success by tool",
    columns: columns(by),
    noteTitle: "diagnosis",
    sections: sections.filter(({ rows }) => rows.length > 0),
    blocks: [],
    trends: isPeriod(by) ? trends(report.tools, shown, thresholds) : undefined,
    footnotes: [
      ...(report.totals.firstTries > 0 ? [rankedNote(report), totalsNote(report)] : []),
      ...periodNote(report),
      ...ruleNote(report),
      ...hiddenNote(report),
      ...leftOutNote(report),
      ...(hidden > 0 ? [`--top hides ${plural(hidden, "row")}.`] : []),
    ],
    alerts: report.warnings,
    verdict: gateLines(report),
  };
}

function columns(by: string | undefined): Column[] {
  return [
    { title: "tool", kind: "name" },
    ...(by ? [{ title: by, kind: isPeriod(by) ? "figure" : "name" } as const] : []),
    { title: "first try", kind: "figure" },
    { title: "rate", kind: "figure" },
    { title: "", kind: "mark" },
    { title: "95% CI", kind: "figure" },
    { title: "retries", kind: "figure" },
    { title: "(failed)", kind: "figure" },
  ];
}

function pageRow(row: ToolRow, { rule }: Report, threshold: number | undefined): PageRow {
  const { rate, interval, retries, failedRetries } = row;
  const tone = rateTone(row);
  const cells: Cell[] = [
    { text: row.tool },
    ...(rule.by ? [{ text: row.group ?? "(none)" }] : []),
    { text: fraction(row) },
    { text: rate === null ? "-" : percent(rate), tone },
    { text: "", tone, mark: rate === null || interval === null ? undefined : { rate, interval, threshold } },
    { text: interval === null ? "-" : range(interval), tone: "dim" },
    { text: `${retries}`, tone: retries > 0 ? undefined : "dim" },
    { text: `(${failedRetries})`, tone: failedRetries > 0 ? undefined : "dim" },
  ];
  const flag = row.ranked ? undefined : `n<${rule.minSamples}`;
  return { cells, flag, notes: rowNotes(row), details: causeBlocks(row) };
}

function rateTone({ rate, ranked }: ToolRow): Tone {
  if (rate === null || !ranked) return "dim";
  if (rate >= GOOD_RATE) return "good";
  return rate > 0.5 ? "warn" : "bad";
}

function rowNotes(row: ToolRow): RowNote[] {
  const { verdict, finding, lead, failures, blame, hidden } = row;
  const text = finding
    ? `${formatCount(finding.count)} of ${formatCount(finding.of)}: ${finding.pattern}`
    : 'no message was logged in "err"';
  const isShell = failures.useful > 0 || hidden > 0;
  // Most failures of a shell are not mistakes, so the split by blame says more about it than its commonest cause
  // does.
  const isMinor = !lead && (isShell || (finding?.count ?? row.firstTries - row.successes) < 2);

  const notes: RowNote[] = [];
  if (verdict) notes.push({ label: verdict, tone: TONES[verdict], text, lead, minor: isMinor });
  if (isShell) {
    const parts = blame && verdict ? [blameSplit(blame)] : [];
    if (hidden > 0) parts.push(`${formatCount(hidden)} hidden in successes`);
    const minor = failedCalls(row) + hidden < 2;
    notes.push({ label: "blame", tone: blame?.mistake ? "warn" : "dim", text: parts.join("; "), minor });
  }
  return notes;
}

/** A row that must not be folded. */
function needsAttention(row: ToolRow, { gate }: Report): boolean {
  const isBelow = gate?.tools.some(
    ({ tool, status }) => tool === row.tool && (status === "fail" || status === "noise"),
  );
  return failedCalls(row) >= NEVER_FOLDED || (row.ranked && (row.rate ?? 1) < GOOD_RATE) || isBelow === true;
}

function foldText(rows: ToolRow[], hasOthers: boolean): string {
  const [firstTries, successes] = [sum(rows.map((row) => row.firstTries)), sum(rows.map((row) => row.successes))];
  const what = `${formatCount(rows.length)} ${hasOthers ? "more " : ""}${rows.some(({ group }) => group !== null) ? "rows" : "tools"}`;
  const how = rows.some((row) => failedCalls(row) > 0)
    ? `with under ${NEVER_FOLDED} failed calls each`
    : "never failed";
  return `${what} ${how} (${fraction({ firstTries, successes })} together)`;
}

function rankedNote({ tools, rule }: Report): string {
  const ranked = tools.filter((row) => row.ranked);
  const what = rule.by ? "row" : "tool";
  if (ranked.length === 0)
    return `No ${what} has the ${rule.minSamples} first tries that ranking needs (--min-samples).`;
  const above = ranked.filter((row) => 2 * row.successes > row.firstTries).length;
  const perfect = ranked.filter((row) => row.successes === row.firstTries).length;
  return `${formatCount(above)} of ${plural(ranked.length, `ranked ${what}`)} above 50%, ${formatCount(perfect)} at 100%.`;
}

/** Unless an order was asked for, a tool's groups stay together and in order, so that they can be compared. */
function groupsTogether(rows: ToolRow[]): ToolRow[] {
  const place = new Map(rows.map((row, index): [string, number] => [row.tool, index]).reverse());
  const byTool = (a: ToolRow, b: ToolRow): number => (place.get(a.tool) ?? 0) - (place.get(b.tool) ?? 0);
  return rows.toSorted(
    (a, b) => Number(b.ranked) - Number(a.ranked) || byTool(a, b) || alphabetical(a.group ?? "", b.group ?? ""),
  );
}
