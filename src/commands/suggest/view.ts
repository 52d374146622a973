import { percent, placeText, withEllipses } from "../../render/figures.js";
import { type Item, type List, type Page, pairFacts, paragraph } from "../../render/page.js";
import { leftOutSentences, methodParagraph, periodSuffix } from "../../report/summary-text.js";
import { formatCount, listSome, plural } from "../../text/words.js";
import { COMPARE_AFTERWARDS, type ViewOptions } from "../shared/context.js";
import type { SuggestResult } from "./run.js";
import { MIN_OCCASIONS } from "./tool-calls.js";
import type { Suggestion, SuggestionList, ToolAtBest } from "./types.js";

// Lays out the suggestions as a page, with a list for each tool.

const SUGGESTIONS_SHOWN = 10;

export function suggestPage(result: SuggestResult, view: ViewOptions): Page {
  const { list, report } = result;
  const { suggestions, tools } = list;
  const title = "What to change in your tools";
  const notCounted = leftOutSentences(report, ["retries", "denied", "cancelled"]);
  if (suggestions.length === 0) {
    const isWorthExplaining = result.examined.failures > 0;
    const next = isWorthExplaining
      ? [{ label: "To see why a tool fails", command: view.commandLine(["explain", "TOOL"]) }]
      : [];
    return { title, parts: [paragraph([...whyNothing(result), ...notCounted]), methodParagraph(report, view)], next };
  }
  const hidden = suggestions.length - shownOf(list, view).length;
  return {
    title,
    parts: [
      paragraph([
        `${plural(suggestions.length, "change")} could help ${plural(tools.length, "tool")}${periodSuffix(report)}.`,
        ...notCounted,
      ]),
      ...suggestionLists(list, view),
      paragraph([
        hidden > 0 &&
          `${plural(hidden, "more change is", "more changes are")} not shown. Add --top ${suggestions.length} to see them all.`,
        !result.examined.hasArgs && LOG_ARGUMENTS,
        '"Up to" is a best case. Only you know which change is right.',
      ]),
      methodParagraph(report, view),
    ],
    next: [COMPARE_AFTERWARDS],
  };
}

const LOG_ARGUMENTS = 'This log has no arguments. Log them under "args" to find more than a validator tells.';

function whyNothing({ examined, report }: SuggestResult): string[] {
  if (report.totals.firstTries === 0) return ["There are no first tries to examine."];
  if (examined.tools === 0) {
    return [
      "There is nothing to suggest. This log has only shell commands and a coding agent's own tools, which you cannot change.",
      "To find rules for the agent, run `first-try mistakes` on it.",
    ];
  }
  if (examined.failures === 0)
    return ["There is nothing to suggest. No call failed in a way that an argument could explain."];
  const nothing = `There is nothing to suggest. Among ${plural(examined.failures, "failure")}, no argument was at fault often enough to be sure.`;
  return [
    nothing,
    examined.hasArgs
      ? `A suggestion needs the same mistake in ${MIN_OCCASIONS} sessions, so a longer log may show more.`
      : LOG_ARGUMENTS,
  ];
}

function shownOf({ suggestions }: SuggestionList, { top, isDocument }: ViewOptions): Suggestion[] {
  return suggestions.slice(0, top ?? (isDocument ? undefined : SUGGESTIONS_SHOWN));
}

export function suggestionLists(list: SuggestionList, view: ViewOptions): List[] {
  const shown = shownOf(list, view);
  return list.tools.map((tool) => ({
    kind: "list",
    style: "tasks",
    title: toolHeading(tool),
    items: shown.filter((one) => one.tool === tool.tool).map((one) => suggestionItem(one, view)),
  }));
}

function toolHeading({ tool, firstTries, successes, atBest, isPartial }: ToolAtBest): string {
  if (atBest === null) return `${tool}: there is no such tool`;
  if (firstTries === 0) return tool;
  const now = `${tool}: ${percent(successes / firstTries)} ${isPartial ? "in its earlier calls" : "now"}`;
  if (atBest === successes) return `${now} (${successes}/${firstTries})`;
  return `${now}, up to ${percent(atBest / firstTries)} (${successes}/${firstTries} to ${atBest}/${firstTries})`;
}

function suggestionItem(suggestion: Suggestion, { verbose, isDocument }: ViewOptions): Item {
  const { cause, pair, examples, models, occasions, text } = suggestion;
  const place = pair ?? examples[0];
  const sent = pair
    ? pairFacts(
        { label: "sent", text: pair.sent },
        pair.worked === null ? undefined : { label: "worked", text: pair.worked },
      )
    : [];
  return {
    heading: whatHappened(suggestion),
    aside: place && placeText(place),
    facts: [
      ...(cause === null ? [] : [{ label: "error", text: withEllipses(cause), isQuoted: true }]),
      ...sent,
      ...(models.length > 0
        ? [{ label: models.length === 1 ? "model" : "models", text: listSome(models, verbose || isDocument ? 20 : 3) }]
        : []),
      ...(verbose
        ? [{ label: "seen", text: `in ${plural(occasions, "session")}, or first tries where the log has no sessions` }]
        : []),
    ],
    advice: [text],
  };
}

function whatHappened({ form, finding, failed, worked, recovered }: Suggestion): string {
  if (form === "ignored") return `${finding} in ${plural(worked ?? 0, "call")} that worked. It was probably dropped.`;
  if (worked === null) return `${finding} in ${plural(failed, "call")} that failed.`;
  if (worked > 0) return `${finding} in ${plural(failed + worked, "call")}, and ${formatCount(failed)} of them failed.`;
  const outcome = failed === 1 ? "It failed" : "All failed";
  const then = form === "sent" && recovered > 0 ? `, and ${formatCount(recovered)} then worked without it` : "";
  return `${finding} in ${plural(failed, "call")}. ${outcome}${then}.`;
}
