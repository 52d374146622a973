// Lays out a comparison as a page.

import type { Counts } from "../../core/counts.js";
import { keyAndValue } from "../../core/labels.js";
import type { Options } from "../../core/options/table.js";
import { wilson } from "../../core/stats.js";
import { fraction, percent, points, pValue } from "../../render/figures.js";
import {
  bareBlock,
  type Cell,
  type Estimate,
  type Page,
  type PageRow,
  type RowNote,
  type Tone,
} from "../../render/page.js";
import { hiddenNote, leftOutNote, periodNote, ruleNote, totalsNote } from "../../report/notes.js";
import { totalsByTool } from "../../report/tool-totals.js";
import type { Report } from "../../report/types.js";
import { formatCount, plural } from "../../text/words.js";
import { regressionLines } from "./gate-text.js";
import type { ComparedReports } from "./result.js";
import type { Change, Comparison, ToolChange } from "./types.js";

const TONES: Record<Change, Tone> = {
  better: "good",
  worse: "bad",
  unclear: "dim",
  few: "dim",
  added: "dim",
  removed: "dim",
};

export function comparePage(
  comparison: Comparison,
  { before, after }: ComparedReports,
  view: Pick<Options, "top" | "minSamples" | "split">,
): Page {
  const { tools } = comparison;
  const shown = tools.slice(0, view.top);
  const totals = [totalsByTool(before.tools), totalsByTool(after.tools)];
  const effectOf = (tool: string): number => Math.max(...totals.map((side) => side.get(tool)?.designEffect ?? 1));
  const count = (change: Change): number => tools.filter((tool) => tool.change === change).length;
  const sideNotes = (name: string, report: Report): string[] =>
    [totalsNote(report), ...periodNote(report), ...hiddenNote(report), ...leftOutNote(report)].map(
      (note) => `${name}, ${note.replace(/^./, (initial) => initial.toLowerCase())}`,
    );
  const [key, values] = view.split ? keyAndValue(view.split) : [];
  const [was = "before", now = "after"] = values?.split(",") ?? [];
  return {
    title: `First-try success${key ? ` by ${key}` : ""}, ${was} and ${now}`,
    columns: [
      { title: "tool", kind: "name" },
      { title: was, kind: "figure" },
      { title: now, kind: "figure" },
      { title: "", kind: "mark" },
      { title: "points", kind: "figure" },
      { title: "95% CI", kind: "figure" },
      { title: "p", kind: "figure" },
      { title: "change", kind: "figure" },
    ],
    noteTitle: "causes",
    sections: [{ rows: shown.map((tool) => pageRow(tool, effectOf(tool.tool))) }],
    blocks: [],
    footnotes: [
      `${count("better")} better, ${count("worse")} worse, ${count("unclear")} unclear (~): too little evidence, which is not "unchanged".`,
      ...(count("few") > 0 ? [`few: under ${view.minSamples} first tries, and as few failed calls, on one side.`] : []),
      "p is Fisher's, adjusted for the number of tools judged.",
      ...sideNotes(key ? `With ${key}=${was}` : "Before", before),
      ...sideNotes(key ? `With ${key}=${now}` : "After", after),
      ...ruleNote({ ...after, sources: [...before.sources, ...after.sources], tools: [] }),
      ...(shown.length < tools.length ? [`--top hides ${plural(tools.length - shown.length, "row")}.`] : []),
    ],
    alerts: comparison.warnings,
    verdict: regressionLines(comparison, { before, after }, view.minSamples),
  };
}

function pageRow(tool: ToolChange, designEffect: number): PageRow {
  const { before, after, delta, interval, adjustedP, change } = tool;
  const side = (counts: Counts | null): Cell => ({
    text: counts?.firstTries
      ? `${fraction(counts)} ${percent(counts.successes / counts.firstTries)}`
      : counts
        ? "0/0"
        : "-",
  });
  const estimate = (counts: Counts | null): Estimate | undefined =>
    counts?.firstTries
      ? { rate: counts.successes / counts.firstTries, interval: wilson(counts, designEffect) }
      : undefined;
  const [was, now] = [estimate(before), estimate(after)];
  const tone = TONES[change];
  const lists = [
    ["vanished", "good", tool.vanished],
    ["appeared", "bad", tool.appeared],
  ] as const;
  return {
    cells: [
      { text: tool.tool },
      side(before),
      side(after),
      { text: "", tone, mark: was && now && { ...now, before: was } },
      { text: delta === null ? "-" : points(delta), tone },
      { text: interval === null ? "-" : `${points(interval[0])} to ${points(interval[1])}`, tone: "dim" },
      { text: adjustedP === null ? "-" : pValue(adjustedP), tone: "dim" },
      { text: change === "unclear" ? "~" : change, tone },
    ],
    notes: lists.flatMap(([label, tone, [top, ...rest]]): RowNote[] => {
      const more = rest.length > 0 ? `, and ${rest.length} more` : "";
      return top ? [{ label, tone, text: `${top.pattern} (${formatCount(top.count)})${more}` }] : [];
    }),
    details: lists.flatMap(([label, , causes]) =>
      causes.map(({ pattern, count }) => bareBlock(pattern, `${label}: ${plural(count, "failure")}`)),
    ),
  };
}
