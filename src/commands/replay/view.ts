import { sum } from "../../core/counts.js";
import { percent } from "../../render/figures.js";
import { type Item, type List, type Page, paragraph } from "../../render/page.js";
import { leftOutSentences, methodParagraph } from "../../report/summary-text.js";
import type { Report } from "../../report/types.js";
import { code, formatCount, joinWords, listSome, plural } from "../../text/words.js";
import { COMPARE_AFTERWARDS, type ViewOptions } from "../shared/context.js";
import { breaks, checkedIn, type Forecast, type Rejection, type ToolForecast } from "./types.js";

// Lays out a forecast as a page, with a few lines for each tool that the schemas would affect.

const CAUSES_SHOWN = 5;
const VALUES_SHOWN = 3;
const NAMES_SHOWN = 20;

export function replayPage(forecast: Forecast, report: Report, view: ViewOptions): Page {
  const { tools } = forecast;
  const hasNewSchemas = view.schema !== undefined;
  const affected = tools.filter((tool) => urgency(tool) > 0).sort((a, b) => urgency(b) - urgency(a));
  const shown = affected.slice(0, view.top);
  const unchecked = sum(tools.map((tool) => tool.unchecked));
  const unaffected = tools
    .filter((tool) => urgency(tool) === 0 && tool.unchecked < tool.firstTries)
    .map(({ tool }) => tool);
  return {
    title: "First-try success, replayed",
    parts: [
      paragraph([
        headline(tools, view.schema),
        unchecked > 0 &&
          `${formatCount(unchecked)} more could not be checked, as when the log lacks the arguments or cut them short.`,
        ...leftOutSentences(report, ["retries"]),
      ]),
      ...shown.map(
        (tool): List => ({
          kind: "list",
          style: "compact",
          title: toolHeading(tool, hasNewSchemas),
          items: toolItems(tool, hasNewSchemas),
        }),
      ),
      paragraph([
        shown.length < affected.length && `--top hides ${plural(affected.length - shown.length, "more tool")}.`,
        unaffected.length > 0 &&
          `${hasNewSchemas ? "Nothing changes for" : "No checked call breaks the schema of"} ${listSome(unaffected, 8)}.`,
        ...otherTools(forecast),
      ]),
      paragraph([
        hasNewSchemas &&
          "This is an estimate. A call that fits may still fail inside the tool, and a model that sees the new schema may call it differently.",
      ]),
      methodParagraph(report, view),
    ],
    next: [
      hasNewSchemas
        ? COMPARE_AFTERWARDS
        : { label: "To try a change", command: view.commandLine(["replay"], ["--schema", "NEW_TOOLS.json"]) },
    ],
  };
}

function headline(tools: ToolForecast[], schema: string | undefined): string {
  const checked = `Checked ${plural(checkedIn(tools), "first try", "first tries")} against`;
  if (schema === undefined) return `${checked} the log's own schemas.`;
  const total = (key: "fixed" | "broken"): string =>
    formatCount(sum(tools.map((tool) => tool[key]))).replace(/^0$/, "none");
  return `${checked} ${schema}: ${total("fixed")} would be fixed, and ${total("broken")} broken.`;
}

/** The tools that break come first, then those that gain, then those with something else to report. */
function urgency(tool: ToolForecast): number {
  if (breaks(tool)) return 3;
  return tool.fixed > 0 ? 2 : Number(tool.rejected.length + tool.undeclared.length > 0);
}

function toolHeading({ tool, firstTries, successes, predicted }: ToolForecast, hasNewSchemas: boolean): string {
  if (firstTries === 0) return `${tool} has only retries.`;
  const now = percent(successes / firstTries);
  if (predicted === successes)
    return `${tool} ${hasNewSchemas ? "would stay" : "is"} at ${now} (${successes}/${firstTries}).`;
  return `${tool} could go from ${now} to ${percent(predicted / firstTries)} (${successes}/${firstTries} to ${predicted}/${firstTries}).`;
}

function toolItems(
  { fixed, broken, brokenRetries, rejected, undeclared, dropped }: ToolForecast,
  hasNewSchemas: boolean,
): Item[] {
  const line = (count: number, one: string, many: string): Item => ({
    count: formatCount(count),
    heading: count === 1 ? one : many,
  });
  const keyLine = (count: number, key: string, fate: string): Item =>
    line(count, `call that worked sent ${code(key)}, ${fate}`, `calls that worked sent ${code(key)}, ${fate}`);
  const worstFirst = rejected.toSorted((a, b) => Number(b.broken > 0) - Number(a.broken > 0));
  const ignored = undeclared.filter(({ key }) => !dropped.some((one) => one.key === key));
  // If one reason covers all the broken calls, its own line says so.
  const hasOneReason = worstFirst[0]?.count === broken && worstFirst[0].broken === broken;
  return [
    ...(fixed > 0
      ? [line(fixed, "call that was rejected fits the new schema.", "calls that were rejected fit the new schema.")]
      : []),
    ...(fixed + broken > 0 && !hasOneReason
      ? [line(broken, "call that worked would be rejected.", "calls that worked would be rejected.")]
      : []),
    ...(brokenRetries > 0
      ? [line(brokenRetries, "retry that worked would be rejected.", "retries that worked would be rejected.")]
      : []),
    ...dropped.slice(0, NAMES_SHOWN).map(({ key, count }) => keyLine(count, key, "which is no longer in the schema.")),
    ...worstFirst.slice(0, CAUSES_SHOWN).map((rejection) => rejectionItem(rejection, hasNewSchemas)),
    ...(rejected.length > CAUSES_SHOWN
      ? [line(rejected.length - CAUSES_SHOWN, "more reason is in --json.", "more reasons are in --json.")]
      : []),
    ...ignored
      .slice(0, CAUSES_SHOWN)
      .map(({ key, count }) => keyLine(count, key, "which the schema lacks. It was probably dropped.")),
  ];
}

function rejectionItem({ pattern, count, broken, wouldFix, values, instead }: Rejection, hasNewSchemas: boolean): Item {
  const sent = [
    ...values.map((one) => ({ ...one, text: JSON.stringify(one.value) })),
    ...instead.map((one) => ({ ...one, text: one.key })),
  ].slice(0, VALUES_SHOWN);
  const others = sum(sent.map((one) => one.count)) < count && instead.length === 0 ? " and others" : "";
  const listed = sent.map((one) => `${one.text} (${formatCount(one.count)}×)`).join(", ");
  // We suggest accepting something by name only if it is a choice or a key.
  const named =
    instead.length > 0 || pattern.includes(": expected one of ") ? sent.filter((one) => one.wouldFix > 0) : [];
  const gain = named.length > 0 ? sum(named.map((one) => one.wouldFix)) : wouldFix;
  const what =
    joinWords(
      named.map(({ text }) => text),
      "and",
    ) || "such calls";
  const worked = broken === count ? " that worked" : broken > 0 ? `, of which ${formatCount(broken)} worked,` : "";
  const fate = hasNewSchemas ? `would ${broken > 0 ? "" : "still "}be rejected` : "did not fit";
  return {
    count: formatCount(count),
    heading: `${count === 1 ? "call" : "calls"}${worked} ${fate}: ${pattern}`,
    facts: listed
      ? [{ label: "sent", text: `${listed}${instead.length > 0 ? " instead" : others}`, isQuoted: true }]
      : [],
    advice: gain > 0 ? [`Accepting ${what} too would fix ${formatCount(gain)} more.`] : [],
  };
}

function otherTools({ neverCalled, notInSchema }: Forecast): (string | false)[] {
  const absent = (invented: boolean): string[] =>
    notInSchema
      .filter((one) => one.invented === invented)
      .map(({ tool, calls }) => `${tool} (${plural(calls, "call")})`);
  const sentence = (start: string, names: string[]): string | false =>
    names.length > 0 && `${start} ${listSome(names, NAMES_SHOWN)}.`;
  return [
    sentence("The model never called", neverCalled),
    sentence("The schemas lack", absent(false)),
    sentence("The model made up", absent(true)),
  ];
}
