// The sentences under a table: what was counted, by which rule, and what was left out.

import type { Exclusion } from "../core/classifier.js";
import { sum } from "../core/counts.js";
import { BLAME_NAMES, type Blame } from "../core/outcome.js";
import type { AppliedRule } from "../core/retries.js";
import { percent } from "../render/figures.js";
import { localDay } from "../text/time.js";
import { formatCount, plural } from "../text/words.js";
import type { Report } from "./types.js";

const RULES: Record<AppliedRule, string> = {
  logged: "as logged",
  "after-failure": "inferred, as calls that answer a failure (after-failure)",
  turn: "inferred, as later calls in a turn (turn)",
  conversation: "inferred, as later calls in a conversation (conversation)",
  none: "none; every call is a first try",
};

const EXCLUSIONS: Record<Exclusion, string> = {
  noRetry: 'without "retry"',
  denied: "denied",
  cancelled: "cancelled",
  noResult: "without a result",
  filtered: "filtered",
};

export function periodNote({ totals: { from, to } }: Report): string[] {
  if (from === null || to === null) return [];
  const [first, last] = [localDay(Date.parse(from)), localDay(Date.parse(to))];
  return [`Period: ${first === last ? first : `${first} to ${last}`}.`];
}

export function totalsNote(report: Report): string {
  const { firstTries, successes, retries } = report.totals;
  const rate = firstTries > 0 ? ` (${percent(successes / firstTries)})` : "";
  return `${formatCount(successes)} of ${plural(firstTries, "first try", "first tries")} succeeded${rate}, with ${plural(retries, "retry", "retries")}.`;
}

export function ruleNote({ sources, rule, tools }: Report): string[] {
  const rules = [...new Set(sources.map(({ retries }) => RULES[retries]))];
  const exits = tools.reduce((total, row) => total + row.failures.useful, 0);
  const mistakes = sum(tools.map((row) => row.mistakenExits));
  const hides = mistakes > 0 ? `, which hides ${plural(mistakes, "mistake")}` : "";
  return [
    ...(rules.length > 0 ? [`Retries: ${rules.join("; ")}.`] : []),
    ...(rule.lenient ? [`Lenient: a command that exited non-zero counts as a success${hides}.`] : []),
    ...(exits > 0
      ? [
          `${plural(exits, "failure is a non-zero exit", "failures are non-zero exits")}. --lenient counts such an exit as a success${hides}.`,
        ]
      : []),
  ];
}

/** The number of failures that a pipe hid, or 0 if they are too few to mention beside the failures that do show. */
export function hiddenWorthMentioning({ tools }: Report): number {
  const [hidden, exits] = [sum(tools.map((row) => row.hidden)), sum(tools.map((row) => row.failures.useful))];
  return 10 * hidden >= exits ? hidden : 0;
}

export function hiddenNote(report: Report): string[] {
  const hidden = hiddenWorthMentioning(report);
  if (hidden === 0) return [];
  return [
    `${plural(hidden, "success hides", "successes hide")} a failure, as behind a pipe, so a model that pipes more only looks better.`,
  ];
}

/** Every exclusion that is not zero, such as `30 without "retry"`. */
export function exclusions({ excluded }: Report, omit?: Exclusion): string[] {
  const kinds = Object.keys(EXCLUSIONS) as Exclusion[];
  return kinds
    .filter((kind) => excluded[kind] > 0 && kind !== omit)
    .map((kind) => `${formatCount(excluded[kind])} ${EXCLUSIONS[kind]}`);
}

/**
 * `omit` names an exclusion that does not apply to the command. `mistakes` does count lines without "retry", and
 * `explain` filters out other tools by design.
 */
export function leftOutNote(report: Report, omit?: "noRetry" | "filtered"): string[] {
  const { totals, excluded, unreadable, unread, otherEvents, repeats, passedOver } = report;
  const parts = [
    ...exclusions(report, omit),
    ...(unreadable > 0 ? [plural(unreadable, "unreadable line")] : []),
    ...(unread > 0 ? [plural(unread, "unread call")] : []),
    ...(repeats > 0 ? [plural(repeats, "repeat")] : []),
    ...(otherEvents > 0 ? [plural(otherEvents, "other event")] : []),
    ...(passedOver > 0 ? [`${plural(passedOver, "file")} not recognised`] : []),
  ];
  if (parts.length === 0) return [];
  const counted = totals.firstTries + totals.retries + (omit === "noRetry" ? excluded.noRetry : 0);
  const all = totals.calls + unread - (omit === "filtered" ? excluded.filtered : 0);
  const coverage =
    counted < all ? ` ${formatCount(counted)} of ${plural(all, "call")} counted (${percent(counted / all)}).` : "";
  return [`Left out: ${parts.join(", ")}.${coverage}`];
}

/** Why a report has no first try, and what to do. */
export function whyEmpty(report: Report): string {
  const { totals, excluded, sources } = report;
  if (excluded.noRetry > 0) {
    return `no first tries: ${plural(excluded.noRetry, "line has", "lines have")} no "retry", and it is never guessed. Add --retries after-failure to infer it, or log it.`;
  }
  if (totals.calls === 0 && report.unread + report.unreadable + report.passedOver > 0) {
    return "no first tries: what the input holds was not understood. For a log of your own, see --map; for a known format, --from.";
  }
  if (sources.length === 0)
    return "no first tries: no log was found. A folder is searched for .jsonl, .ndjson, .json and .traj files.";
  if (totals.calls === 0)
    return "no first tries: the input holds no tool call. Check that it is the right log, and not empty.";
  const all = [...exclusions(report), ...(totals.retries > 0 ? [plural(totals.retries, "retry", "retries")] : [])].join(
    ", ",
  );
  const hint =
    excluded.filtered > 0
      ? " Check --tool, --where, --since and --until."
      : totals.retries > 0
        ? ' "retry" must be 0 on a first try.'
        : "";
  return `no first tries among ${plural(totals.calls, "call")}: ${all}.${hint}`;
}

/** Such as "3 mistakes, 12 expected". */
export function blameSplit(blames: Record<Blame, number>): string {
  const parts = BLAME_NAMES.filter((blame) => blames[blame] > 0);
  return parts
    .map((blame) =>
      blame === "mistake" ? plural(blames.mistake, "mistake") : `${formatCount(blames[blame])} ${blame}`,
    )
    .join(", ");
}
