import { sum } from "../../core/counts.js";
import { groupBy } from "../../core/groups.js";
import type { Options } from "../../core/options/table.js";
import { COMMAND_KEYS } from "../../core/shell-command.js";
import { asOneLine } from "../../render/escape.js";
import { likelyRange, percent, placeText, withEllipses } from "../../render/figures.js";
import { type Fact, type Item, type Page, type Part, paragraph, retryFacts } from "../../render/page.js";
import { leftOutSentences, methodParagraph } from "../../report/summary-text.js";
import type { Example, ReportedCause, ToolRow } from "../../report/types.js";
import { shorten } from "../../text/excerpt.js";
import { asText } from "../../text/json.js";
import { code, formatCount, joinWords, plural } from "../../text/words.js";
import { findingParts } from "../mistakes/view.js";
import type { ViewOptions } from "../shared/context.js";
import type { Explanation } from "./run.js";

// Lays out one tool's report as a page: its rate, and then each cause with an example and what became of it.

const CAUSES_SHOWN = 8;
const QUOTE_LENGTH = 400;

export function explainPage(
  { tool, report, hasArgs, mistakes }: Pick<Explanation, "report" | "hasArgs" | "mistakes"> & { tool: string },
  view: ViewOptions,
  here: string,
): Page {
  const hasCauses = report.tools.some(({ causes }) => causes.length > 0);
  const hasSuggestions = report.tools.some(({ causes }) => causes.some(({ suggestions }) => suggestions?.length));
  const showsFindings = mistakes.some(({ kind }) => kind !== "routine") && !view.by;
  const rowParts = report.tools.flatMap((row): Part[] => [
    paragraph([rowSentence(row), showsFindings ? shellSentence(row) : causesSentence(row)]),
    ...(showsFindings ? findingParts(mistakes, view, here) : []),
    { kind: "list", style: "spaced", items: showsFindings && !view.verbose ? [] : causeItems(row, view) },
  ]);
  return {
    title: `Why ${tool} fails at the first try`,
    parts: [
      ...rowParts,
      paragraph([
        hasCauses &&
          !hasArgs &&
          'Log the arguments under "args" to see what each call sent, and what its retry changed.',
        // The calls of other tools count as filtered, which the user does not need to be told.
        ...leftOutSentences(report, ["retries", "filtered"]),
      ]),
      methodParagraph(report, view, "filtered"),
    ],
    next: hasSuggestions ? [{ label: "Next", command: view.commandLine(["suggest"]) }] : [],
  };
}

function rowSentence({ tool, group, successes, firstTries, rate, interval }: ToolRow): string {
  const name = group === null ? tool : `${tool} (${group})`;
  if (rate === null || interval === null) return `${name} has only retries.`;
  return `${name} worked at the first try in ${formatCount(successes)} of ${plural(firstTries, "call")} (${percent(rate)}, likely ${likelyRange(interval)}).`;
}

function causesSentence({ firstTries, successes, causes, causesShortBy }: ToolRow): string | false {
  const failures = firstTries - successes;
  if (failures === 0) return firstTries > 0 && "No first try failed, so there is nothing to explain.";
  const count = `${causesShortBy > 0 ? "over " : ""}${plural(causes.length, "cause")}`;
  return causes.length > 0 && failures > 1 && `Its ${formatCount(failures)} failures have ${count}.`;
}

function shellSentence({ firstTries, successes, blame }: ToolRow): string | false {
  const failures = firstTries - successes;
  return (
    failures > 0 &&
    blame !== undefined &&
    `Of its ${plural(failures, "failure")}, the model's mistakes caused ${formatCount(blame.mistake)}, and red tests and such ${formatCount(blame.expected)}.`
  );
}

/** The HTML page of the table shows these too, under each row. */
export function causeItems(row: ToolRow, { top = CAUSES_SHOWN, verbose }: Pick<Options, "top" | "verbose">): Item[] {
  const total = (causes: ReportedCause[]): number => sum(causes.map(({ count }) => count));
  // If there were too many causes to keep, each count is only a lower bound.
  const times = (count: number): string => `${row.causesShortBy > 0 ? "≥" : ""}${formatCount(count)}×`;
  const items = row.causes
    .slice(0, top)
    .map((cause): Item => ({ count: times(cause.count), ...causeItem(cause, verbose) }));
  const rest = row.causes.slice(top);
  const others = row.firstTries - row.successes - total(row.causes);
  if (rest.length > 0)
    items.push({ count: times(total(rest)), heading: `${plural(rest.length, "rarer cause")}, which --json lists` });
  if (others > 0)
    items.push({
      count: `${formatCount(others)}×`,
      heading:
        row.causesShortBy > 0 ? "causes that are too varied to keep" : 'no message was logged; log "err" to see why',
    });
  return items;
}

function causeItem(cause: ReportedCause, verbose: boolean): Item {
  const { pattern, mostly, count, retried, examples, suggestions = [] } = cause;
  const [example] = examples;
  const place = retried ?? example;
  const pair =
    retried && retryFacts({ label: "sent", text: retried.failed }, { label: "worked", text: retried.worked });
  const more = verbose
    ? examples
        .slice(pair ? 0 : 1)
        .flatMap((one) => [{ label: "also", text: placeText(one), isWhole: true }, ...exampleFacts(one, "")])
    : [];
  return {
    heading: withEllipses(pattern),
    aside: place && placeText(place),
    facts: [...(pair ?? (example ? exampleFacts(example, pattern) : [])), ...more],
    notes: [
      ...(mostly && mostly.count < count
        ? [`${formatCount(mostly.count)} of the ${formatCount(count)} had this very value.`]
        : []),
      ...retryNotes(cause, verbose),
    ],
    advice: suggestions,
  };
}

/** The message is left out if the heading has already said it. */
function exampleFacts({ args, message }: Example, heading: string): Fact[] {
  const quote = (label: string, text: string): Fact => ({
    label,
    text: shorten(asOneLine(text), QUOTE_LENGTH),
    isQuoted: true,
  });
  return [
    ...(args === undefined ? [] : [quote("sent", asText(args))]),
    ...(message === heading ? [] : [quote("error", message)]),
  ];
}

const CHANGE_WORDS = { added: "adding", removed: "dropping", changed: "changing" };

function retryNotes(
  { count, recovered, changes = [], thenFailedOn = [], fix, pattern, conversations }: ReportedCause,
  verbose: boolean,
): string[] {
  if (recovered === undefined) return [];
  // It goes without saying that the retry of a command changed the command.
  const common = changes
    .filter((one) => !COMMAND_KEYS.includes(one.key) && 2 * one.count > recovered && one.count === changes[0]?.count)
    .slice(0, 3);
  const byVerb = groupBy(common, ({ change }) => CHANGE_WORDS[change]);
  const how = byVerb
    .map(
      ({ key: verb, items }) =>
        `${verb} ${joinWords(
          items.map(({ key }) => code(key)),
          "and",
        )}`,
    )
    .join(", and ");
  const often =
    common[0]?.count === recovered
      ? recovered === 1
        ? ""
        : " each time"
      : ` ${formatCount(common[0]?.count ?? 0)} of them`;
  const all = count === 1 ? "It" : count === 2 ? "Both" : `All ${formatCount(count)}`;
  const who = recovered === count ? all : `${formatCount(recovered)} of the ${formatCount(count)}`;
  const later = thenFailedOn.filter((one) => verbose || one.pattern !== pattern).slice(0, verbose ? 4 : 1);
  const notes = [
    recovered > 0
      ? `${who} worked on a retry${how ? `,${often} after ${how}` : ""}.`
      : count > 1 && "None worked on a retry.",
    ...later.map((one) => `${plural(one.count, "retry", "retries")} failed with: ${withEllipses(one.pattern)}`),
    verbose && fix && `The usual fix was ${code(fix.text)} (${plural(fix.count, "time")}).`,
    verbose &&
      conversations &&
      `It was seen in ${plural(conversations, "session or subagent", "sessions or subagents")}.`,
  ];
  return notes.flatMap((note) => note || []);
}
