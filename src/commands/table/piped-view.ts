import type { Options } from "../../core/options/table.js";
import type { CountingOptions } from "../../core/options/types.js";
import { fraction, percent, range } from "../../render/figures.js";
import type { Cell, Column } from "../../render/page.js";
import type { PlainTable } from "../../render/plain.js";
import { blameSplit, hiddenNote, leftOutNote, periodNote, ruleNote, totalsNote } from "../../report/notes.js";
import type { Report, ToolRow } from "../../report/types.js";
import { formatCount, plural } from "../../text/words.js";
import { groupColumn, groupsTogether, rateTone } from "./rows.js";

// The table as a pipe gets it. Scripts rely on its columns, so they never change.

export function pipedTable(report: Report, { top, sort }: Pick<Options, "top" | "sort">): PlainTable {
  const { by } = report.rule;
  const shown = (by && !sort ? groupsTogether(report.tools) : report.tools).slice(0, top);
  const hidden = report.tools.length - shown.length;
  const figures = ["first try", "rate", "95% CI", "retries", "(failed)"];
  return {
    columns: [
      { title: "tool", kind: "name" },
      ...groupColumn(by),
      ...figures.map((title): Column => ({ title, kind: "figure" })),
      { title: "diagnosis", kind: "text" },
    ],
    rows: shown.map((row) => cellsOf(row, report.rule)),
    footnotes: [
      ...(report.totals.firstTries > 0 ? [rankedNote(report), totalsNote(report)] : []),
      ...periodNote(report),
      ...ruleNote(report),
      ...hiddenNote(report),
      ...leftOutNote(report),
      ...(hidden > 0 ? [`--top hides ${plural(hidden, "row")}.`] : []),
    ],
  };
}

function cellsOf(row: ToolRow, { by, minSamples }: CountingOptions): Cell[] {
  const { rate, interval, retries, failedRetries } = row;
  return [
    { text: row.tool },
    ...(by ? [{ text: row.group ?? "(none)" }] : []),
    { text: fraction(row) },
    { text: rate === null ? "-" : percent(rate), tone: rateTone(row) },
    { text: interval === null ? "-" : range(interval), tone: "dim" },
    { text: `${retries}`, tone: retries > 0 ? undefined : "dim" },
    { text: `(${failedRetries})`, tone: failedRetries > 0 ? undefined : "dim" },
    { text: [row.ranked ? "" : `n<${minSamples}`, diagnosisOf(row)].filter(Boolean).join("  ") },
  ];
}

function diagnosisOf({ verdict, finding, lead, failures, blame, hidden }: ToolRow): string {
  const found = finding
    ? `${formatCount(finding.count)} of ${formatCount(finding.of)}: ${finding.pattern}`
    : 'no message was logged in "err"';
  const notes = verdict ? [`${verdict}: ${found}${lead ? ` -> ${lead}` : ""}`] : [];
  if (failures.useful > 0 || hidden > 0) {
    const parts = [blame && verdict && blameSplit(blame), hidden > 0 && `${formatCount(hidden)} hidden in successes`];
    notes.push(`blame: ${parts.filter(Boolean).join("; ")}`);
  }
  return notes.join("; ");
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
