import type { Counts } from "../../core/counts.js";
import { keyAndValue } from "../../core/labels.js";
import { wilson } from "../../core/stats.js";
import { fractionAndPercent, percent, pValue, withEllipses } from "../../render/figures.js";
import { type Estimate, type Item, type List, type Page, paragraph, type Row } from "../../render/page.js";
import { ruleNote } from "../../report/notes.js";
import { leftOutSentences, periodSuffix } from "../../report/summary-text.js";
import { totalsByTool } from "../../report/tool-totals.js";
import type { Report } from "../../report/types.js";
import { isSecretName } from "../../text/credentials.js";
import { maskSecrets } from "../../text/secrets.js";
import { formatCount, listSome, plural } from "../../text/words.js";
import type { ViewOptions } from "../shared/context.js";
import type { ComparedReports } from "./result.js";
import type { Change, Comparison, ToolChange } from "./types.js";

// Lays out a comparison as a page: the answer first, and then the figures behind it.

/** A longer table shows only the tools that changed, and the busiest of the others. */
const MAX_ROWS_SHOWN = 10;
const CAUSES_SHOWN = 3;

export function comparePage({ tools }: Comparison, { before, after }: ComparedReports, view: ViewOptions): Page {
  const [was, now] = sideNames(view.split);
  const totals = [totalsByTool(before.tools), totalsByTool(after.tools)];
  const toRow = (tool: ToolChange): Row =>
    changeRow(tool, Math.max(...totals.map((side) => side.get(tool.tool)?.designEffect ?? 1)), view);
  const listed = tools.slice(0, view.top);
  const showsAll = view.verbose || view.top !== undefined || listed.length <= MAX_ROWS_SHOWN;
  const isShown = (tool: ToolChange, index: number): boolean =>
    showsAll || hasChanged(tool) || (tool.change === "unclear" && index < MAX_ROWS_SHOWN);
  const rest = listed.filter((tool, index) => !isShown(tool, index));

  return {
    title: view.split ? `First-try success with ${was} and with ${now}` : "First-try success, before and after",
    parts: [
      paragraph(answer(tools, view.split ? ` with ${now}` : "")),
      {
        kind: "table",
        columns: [
          { title: "tool", kind: "name" },
          { title: was, kind: "figure" },
          { title: now, kind: "figure" },
          { title: "", kind: "mark" },
          ...(view.verbose ? [{ title: "p", kind: "figure" } as const] : []),
          { title: "change", kind: "text" },
        ],
        sections: [
          {
            rows: listed.filter(isShown).map(toRow),
            folded: rest.length > 0 ? { rows: rest.map(toRow), sentence: foldSentence(rest) } : undefined,
          },
        ],
      },
      paragraph([listed.length < tools.length && `--top hides ${plural(tools.length - listed.length, "more row")}.`]),
      ...listed.filter(hasChanged).slice(0, CAUSES_SHOWN).map(causeList),
      paragraph([sideSentence(view.split ? was : "Before", before), sideSentence(view.split ? now : "After", after)]),
      paragraph(
        view.verbose
          ? [METHOD, ...ruleNote({ ...after, sources: [...before.sources, ...after.sources], tools: [] })]
          : [],
        "dim",
      ),
    ],
  };
}

const METHOD = "p is from Fisher's exact test, adjusted for the number of tools. A range of points is a 95% interval.";

function sideSentence(name: string, report: Report): string {
  const { successes, firstTries } = report.totals;
  const rate =
    firstTries > 0
      ? `${percent(successes / firstTries)} of ${plural(firstTries, "first try", "first tries")} worked`
      : "no first tries";
  return [`${name}: ${rate}${periodSuffix(report)}.`, ...leftOutSentences(report, ["retries", "filtered"])].join(" ");
}

function sideNames(split: string | undefined): [string, string] {
  if (!split) return ["before", "after"];
  const [key, values] = keyAndValue(split);
  const [first = "", second = ""] = isSecretName(key)
    ? ["<secret> 1", "<secret> 2"]
    : values.split(",").map(maskSecrets);
  return [first, second];
}

function hasChanged({ change, died }: ToolChange): boolean {
  return change === "better" || change === "worse" || died;
}

function answer(tools: ToolChange[], withLabel: string): string[] {
  const named = (change: Change): string =>
    listSome(tools.filter((tool) => tool.change === change).map(({ tool }) => tool));
  const [worse, better] = [named("worse"), named("better")];
  const hasUnclear = tools.some(({ change }) => change === "unclear");
  const changes = [worse && `${worse} got worse${withLabel}.`, better && `${better} got better${withLabel}.`].filter(
    Boolean,
  );
  if (changes.length > 0)
    return [
      [...changes, ...(hasUnclear ? ["No other tool changed by more than chance could explain."] : [])].join(" "),
    ];
  return [
    hasUnclear
      ? "No tool changed by more than chance could explain."
      : "No tool has enough calls on both sides to tell whether it changed.",
  ];
}

function foldSentence(rest: ToolChange[]): string {
  const phrases: [Change, string][] = [
    ["unclear", "with no clear change"],
    ["few", "with too few calls"],
    ["added", "new"],
    ["removed", "no longer called"],
  ];
  const counts = phrases.flatMap(([change, phrase]) => {
    const count = rest.filter((tool) => tool.change === change).length;
    return count > 0 ? `${formatCount(count)} ${phrase}` : [];
  });
  return `${plural(rest.length, "more tool")}: ${counts.join(", ")}.`;
}

function changeRow(tool: ToolChange, designEffect: number, { verbose }: ViewOptions): Row {
  const { before, after, adjustedP, change, died } = tool;
  const estimate = (counts: Counts | null): Estimate | undefined =>
    counts?.firstTries
      ? { rate: counts.successes / counts.firstTries, interval: wilson(counts, designEffect) }
      : undefined;
  const [was, now] = [estimate(before), estimate(after)];
  const tone = change === "better" ? "good" : change === "worse" || died ? "bad" : "dim";
  return {
    cells: [
      { text: tool.tool },
      { text: before ? fractionAndPercent(before) : "-" },
      { text: after ? fractionAndPercent(after) : "-" },
      { text: "", tone, mark: was && now && { ...now, before: was } },
      ...(verbose ? [{ text: adjustedP === null ? "-" : pValue(adjustedP) }] : []),
      { text: changeText(tool), tone },
    ],
    details: causeList(tool).items,
  };
}

function changeText({ change, interval, died }: ToolChange): string {
  if (died) return `${change === "added" ? "new" : "worse"}: it hardly ever works`;
  if (change === "added" || change === "removed") return change === "added" ? "new" : "no longer called";
  if (interval === null) return "too few calls";
  const [low = 0, high = 0] = interval.map((delta) => Math.round(delta * 100));
  const signed = (value: number): string => (value > 0 ? `+${value}` : `${value}`);
  if (change === "unclear") return `can't tell: ${signed(low)} to ${signed(high)} points`;
  const [least, most] = change === "better" ? [low, high] : [-high, -low];
  return `${change}, by ${Math.max(least, 0)} to ${most} points`;
}

function causeList({ tool, vanished, appeared }: ToolChange): List {
  const items = (label: string, causes: ToolChange["vanished"]): Item[] =>
    causes
      .slice(0, CAUSES_SHOWN)
      .map(({ pattern, count }) => ({ count: `${label} ${formatCount(count)}×`, heading: withEllipses(pattern) }));
  return {
    kind: "list",
    style: "compact",
    title: `Errors of ${tool} that went or came:`,
    items: [...items("gone", vanished), ...items("new", appeared)],
  };
}
