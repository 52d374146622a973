// The report as a sheet: the ranked table.

import { isPeriod } from "../model/labels.js";
import type { Sort } from "../model/option-table.js";
import type { Report, Row, Verdict } from "../model/report.js";
import { failedCalls } from "../model/report.js";
import { alphabetical, number, plural } from "../text/words.js";
import { causeBlocks } from "./cause-blocks.js";
import { fraction, percent, range } from "./figures.js";
import { gateLines } from "./gate-lines.js";
import { leftOutNote, periodNote, ruleNote, totalsNote } from "./notes.js";
import type { Cell, Column, Remark, Section, Sheet, SheetRow, Tone } from "./sheet.js";
import { trends } from "./trends.js";

export interface View {
  top?: number | undefined;
  sort?: Sort | undefined;
}

const MAX_UNFOLDED = 10;
const TONES: Record<Verdict, Tone> = { schema: "bad", "one-cause": "warn", scattered: "warn", unclear: "dim" };

export function tableSheet(report: Report, view: View): Sheet {
  const { minSamples, by } = report.rule;
  const shown = (by && !view.sort ? groupsTogether(report.tools) : report.tools).slice(0, view.top);
  const hidden = report.tools.length - shown.length;
  const thresholds = new Map(report.gate?.tools.map(({ tool, threshold }) => [tool, threshold]));
  const toRow = (row: Row): SheetRow => sheetRow(row, report, thresholds.get(row.tool));
  const few = shown.filter((row) => !row.ranked);
  const fewRows = few.map(toRow);
  const sections: Section[] = [
    { rows: shown.filter((row) => row.ranked).map(toRow) },
    {
      title: `Not ranked: fewer than ${minSamples} first tries (n<${minSamples})`,
      rows: fewRows,
      fold: fold(few, fewRows),
    },
  ];
  return {
    title: "First-try success by tool",
    columns: columns(by),
    remarkTitle: "diagnosis",
    sections: sections.filter(({ rows }) => rows.length > 0),
    blocks: [],
    trends: isPeriod(by) ? trends(report.tools, shown, thresholds) : undefined,
    notes: [
      ...(report.totals.firstTries > 0 ? [rankedNote(report), totalsNote(report)] : []),
      ...periodNote(report),
      ...ruleNote(report),
      ...leftOutNote(report),
      ...(hidden > 0 ? [`--top hides ${plural(hidden, "row")}.`] : []),
    ],
    alerts: [...report.warnings, ...gateLines(report)],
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

function sheetRow(row: Row, { rule }: Report, threshold: number | undefined): SheetRow {
  const { rate, interval, retries, failedRetries } = row;
  const tone = rate === null || !row.ranked ? "dim" : rate >= 0.8 ? "good" : rate > 0.5 ? "warn" : "bad";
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
  return { cells, flag, remarks: diagnosis(row), details: causeBlocks(row) };
}

function diagnosis({ verdict, finding, lead }: Row): Remark[] {
  if (!verdict) return [];
  const text = finding
    ? `${number(finding.count)} of ${number(finding.of)}: ${finding.pattern}`
    : 'no message was logged in "err"';
  return [{ label: verdict, tone: TONES[verdict], text, lead }];
}

function fold(few: Row[], rows: SheetRow[]): Section["fold"] {
  const spotless = few.filter((row) => failedCalls(row) === 0);
  if (spotless.length <= MAX_UNFOLDED) return undefined;
  const tries = plural(
    spotless.reduce((total, row) => total + row.firstTries, 0),
    "first try",
    "first tries",
  );
  const what = spotless.some(({ group }) => group !== null) ? "rows" : "tools";
  return {
    rows: rows.filter((_, index) => few[index] && failedCalls(few[index]) === 0),
    text: `${spotless.length} more ${what} never failed (${tries})`,
  };
}

function rankedNote({ tools, rule }: Report): string {
  const ranked = tools.filter((row) => row.ranked);
  const what = rule.by ? "row" : "tool";
  if (ranked.length === 0)
    return `No ${what} has the ${rule.minSamples} first tries that ranking needs (--min-samples).`;
  const above = ranked.filter((row) => 2 * row.successes > row.firstTries).length;
  const perfect = ranked.filter((row) => row.successes === row.firstTries).length;
  return `${number(above)} of ${plural(ranked.length, `ranked ${what}`)} above 50%, ${number(perfect)} at 100%.`;
}

/** Unless an order was asked for, a tool's groups stay together and in order, so that they can be compared. */
function groupsTogether(rows: Row[]): Row[] {
  const place = new Map(rows.map((row, index): [string, number] => [row.tool, index]).reverse());
  const byTool = (a: Row, b: Row): number => (place.get(a.tool) ?? 0) - (place.get(b.tool) ?? 0);
  return rows.toSorted(
    (a, b) => Number(b.ranked) - Number(a.ranked) || byTool(a, b) || alphabetical(a.group ?? "", b.group ?? ""),
  );
}
