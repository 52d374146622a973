// Lays out a forecast as a page.

import { sum } from "../../core/counts.js";
import type { Options } from "../../core/options/table.js";
import { fraction, percent } from "../../render/figures.js";
import type { Block, Cell, Page, PageRow, Tone } from "../../render/page.js";
import { leftOutNote } from "../../report/notes.js";
import type { Report } from "../../report/types.js";
import { formatCount, joinWords, listSome, plural } from "../../text/words.js";
import { replayGateLines } from "./gate-text.js";
import { breaks, checkedIn, type Forecast, type Rejection, type ToolForecast } from "./types.js";

const CAUSES_SHOWN = 5;
const VALUES_SHOWN = 3;
const NAMES_SHOWN = 20;
const UNCHANGED_SHOWN = 5;

export function replayPage(forecast: Forecast, report: Report, { top, schema }: Pick<Options, "top" | "schema">): Page {
  const { tools } = forecast;
  const { listed, folded } = inOrder(tools, schema !== undefined);
  const shown = listed.slice(0, top);
  const total = (count: (tool: ToolForecast) => number): number => sum(tools.map(count));
  const unchecked = total((tool) => tool.unchecked);
  const figures = ["now", "predicted", "fixed", "broken", ...(unchecked > 0 ? ["unchecked"] : [])];
  const checked = `${plural(checkedIn(tools), "first try", "first tries")} checked against ${schema ?? "the log's own schemas"}`;
  return {
    title: "First-try success, replayed",
    columns: [{ title: "tool", kind: "name" }, ...figures.map((title) => ({ title, kind: "figure" }) as const)],
    noteTitle: "",
    sections: [{ rows: shown.map((tool) => pageRow(tool, unchecked > 0)) }],
    blocks: [...shown.flatMap(toolBlock), ...listBlock(forecast)],
    footnotes: [
      `${checked}: ${formatCount(total((tool) => tool.fixed))} fixed, ${formatCount(total((tool) => tool.broken))} broken.`,
      ...(unchecked > 0
        ? [
            "Unchecked: the log lacks the arguments, holds them cut short or had no schema yet, or the check took too long.",
          ]
        : []),
      ...(shown.length < listed.length ? [`${plural(listed.length - shown.length, "more tool")} not shown.`] : []),
      ...(folded > 0 ? [`${plural(folded, "more tool does", "more tools do")} not change; --json lists them.`] : []),
      ...(schema === undefined
        ? ["To forecast a change, add --schema FILE."]
        : [
            "This is an estimate: a fixed call may still fail in the tool, and a model that sees the new schema may call otherwise.",
          ]),
      ...leftOutNote(report),
    ],
    alerts: forecast.warnings,
    verdict: replayGateLines(forecast, report),
  };
}

/**
 * Lists the tools that break first, then those that gain, then those with something else to report. Only a few
 * unchanged tools are listed.
 */
function inOrder(tools: ToolForecast[], isChange: boolean): { listed: ToolForecast[]; folded: number } {
  const tests = [
    breaks,
    ({ fixed }: ToolForecast) => fixed > 0,
    ({ rejected, undeclared, unchecked }: ToolForecast) => rejected.length + undeclared.length + unchecked > 0,
    () => true,
  ];
  const rank = (tool: ToolForecast): number => tests.findIndex((test) => test(tool));
  const ordered = tools.toSorted((a, b) => rank(a) - rank(b));
  const changed = tools.filter((tool) => rank(tool) < (isChange ? 2 : 3)).length;
  const listed =
    tools.length > changed + UNCHANGED_SHOWN ? ordered.slice(0, Math.max(changed, UNCHANGED_SHOWN)) : ordered;
  return { listed, folded: tools.length - listed.length };
}

function pageRow(
  { tool, firstTries, successes, predicted, fixed, broken, unchecked }: ToolForecast,
  showsUnchecked: boolean,
): PageRow {
  const share = (count: number): string =>
    `${fraction({ successes: count, firstTries })} ${(firstTries > 0 ? percent(count / firstTries) : "-").padStart("100.0%".length)}`;
  const counted = (count: number, tone: Tone): Cell => ({ text: formatCount(count), tone: count > 0 ? tone : "dim" });
  return {
    cells: [
      { text: tool },
      { text: share(successes) },
      { text: share(predicted), tone: predicted === successes ? undefined : predicted > successes ? "good" : "bad" },
      counted(fixed, "good"),
      counted(broken, "bad"),
      ...(showsUnchecked ? [counted(unchecked, "warn")] : []),
    ],
    notes: [],
  };
}

function toolBlock({ tool, rejected, undeclared, dropped }: ToolForecast): Block[] {
  const more = rejected.length - CAUSES_SHOWN;
  const counted = ({ key, count }: { key: string; count: number }): string => `${key} (${formatCount(count)})`;
  const keys = undeclared.filter(({ key }) => !dropped.some((one) => one.key === key)).map(counted);
  const facts = [
    ...(dropped.length > 0
      ? [
          {
            label: "drops",
            lines: [
              `${listSome(dropped.map(counted), NAMES_SHOWN)}: sent in calls that worked, and no longer in the schema`,
            ],
          },
        ]
      : []),
    ...rejected
      .toSorted((a, b) => Number(b.broken > 0) - Number(a.broken > 0))
      .slice(0, CAUSES_SHOWN)
      .map((one) => ({ label: one.broken > 0 ? "breaks" : "rejects", lines: rejectionLines(one) })),
    ...(more > 0 ? [{ label: "rejects", lines: [`${plural(more, "more cause")}, which --json lists`] }] : []),
    ...(keys.length > 0
      ? [
          {
            label: "undeclared",
            lines: [`${listSome(keys, NAMES_SHOWN)}: sent in calls that succeeded, and probably dropped`],
          },
        ]
      : []),
  ];
  return facts.length > 0 ? [{ heading: tool, aside: "", facts, examples: [] }] : [];
}

function rejectionLines({ pattern, count, broken, wouldFix, values, instead }: Rejection): string[] {
  const sent = [
    ...values.map((one) => ({ ...one, text: JSON.stringify(one.value) })),
    ...instead.map((one) => ({ ...one, text: one.key })),
  ].slice(0, VALUES_SHOWN);
  const others = sum(sent.map((one) => one.count)) < count && instead.length === 0 ? " and others" : "";
  const listed = sent.map(({ text, count }) => `${text} (${formatCount(count)})`).join(", ");
  // We suggest accepting something by name only if it is a choice or a key.
  const named =
    instead.length > 0 || pattern.includes(": expected one of ") ? sent.filter((one) => one.wouldFix > 0) : [];
  const gain = named.length > 0 ? sum(named.map((one) => one.wouldFix)) : wouldFix;
  const what =
    joinWords(
      named.map(({ text }) => text),
      "and",
    ) || "such calls";
  const worked = broken === count ? " that worked" : `, of which ${formatCount(broken)} worked`;
  return [
    `${pattern}  (${plural(count, "call")}${broken > 0 ? worked : ""})`,
    ...(listed ? [`sent ${listed}${instead.length > 0 ? " instead" : others}`] : []),
    ...(gain > 0 ? [`→ also accepting ${what} would fix ${formatCount(gain)} more`] : []),
  ];
}

function listBlock({ neverCalled, notInSchema }: Forecast): Block[] {
  const absent = (invented: boolean): string[] =>
    notInSchema
      .filter((one) => one.invented === invented)
      .map(({ tool, calls }) => `${tool} (${plural(calls, "call")})`);
  const lists: [string, string[]][] = [
    ["never called", neverCalled],
    ["not in schema", absent(false)],
    ["invented", absent(true)],
  ];
  const facts = lists
    .filter(([, names]) => names.length > 0)
    .map(([label, names]) => ({ label, lines: [listSome(names, NAMES_SHOWN)] }));
  return facts.length > 0 ? [{ heading: "Other tools", aside: "", facts, examples: [] }] : [];
}
