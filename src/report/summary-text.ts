import type { Exclusion } from "../core/classifier.js";
import { sum } from "../core/counts.js";
import type { Options } from "../core/options/table.js";
import { percent, periodText } from "../render/figures.js";
import { type Paragraph, paragraph } from "../render/page.js";
import { formatCount, joinWords, plural } from "../text/words.js";
import { leftOutNote, ruleNote } from "./notes.js";
import type { Report } from "./types.js";

// The sentences that every screen shares: what the rate is, and which calls it leaves out.

const WITHOUT_AN_OUTCOME = { denied: "refused", cancelled: "cancelled", noResult: "unanswered" };

const NOTABLE_PERCENT = 5;

/** Returns `, 9-22 Nov 2026`, or nothing if the log has no times. */
export function periodSuffix({ totals: { from, to } }: Report): string {
  return from && to ? `, ${periodText(from, to)}` : "";
}

export function rateSentence({ totals: { successes, firstTries } }: Report, suffix = ""): string {
  if (firstTries === 0) return "There are no first tries to count.";
  return `${percent(successes / firstTries)} of calls worked at the first try (${formatCount(successes)} of ${formatCount(firstTries)})${suffix}.`;
}

/** `counted` names what the command does count. For example, `mistakes` counts retries, and lines without "retry". */
export function leftOutSentences(report: Report, counted: (Exclusion | "retries")[] = []): string[] {
  const { totals, excluded, unreadable, unread } = report;
  const countOf = (kind: Exclusion): number => (counted.includes(kind) ? 0 : excluded[kind]);
  const withoutOutcome = (["denied", "cancelled", "noResult"] as const).filter((kind) => countOf(kind) > 0);
  const groups: [count: number, before: string, after: string][] = [
    [countOf("noRetry"), "", ' with no "retry" key'],
    [
      sum(withoutOutcome.map(countOf)),
      `${joinWords(
        withoutOutcome.map((kind) => WITHOUT_AN_OUTCOME[kind]),
        "or",
      )} `,
      "",
    ],
    [countOf("filtered"), "", " outside your filters"],
  ];
  const phrases = groups.flatMap(([size, before, after]) => (size > 0 ? plural(size, `${before}call`) + after : []));
  const count = sum(groups.map(([size]) => size));
  const share = Math.round((100 * count) / totals.calls);
  // A share of all calls would mislead if the command looks at only some of them.
  const ofAll = share >= NOTABLE_PERCENT && !counted.includes("filtered") ? ` (${share}% of all)` : "";
  const others = joinWords(phrases, "and") + ofAll;
  const verb = count === 1 ? "is" : "are";
  const retries = counted.includes("retries") ? 0 : totals.retries;
  const sentences = [
    retries > 0 && `${plural(retries, "retry is", "retries are")} not counted.`,
    count > 0 && (retries > 0 ? `Nor ${verb} ${others}.` : `${others} ${verb} not counted.`),
    unreadable + unread > 0 && `${plural(unreadable + unread, "record")} could not be read.`,
  ];
  const text = sentences.filter(Boolean).join(" ");
  return text ? [text] : [];
}

/** What `--verbose` adds: how the figures were arrived at. */
export function methodParagraph(
  report: Report,
  { verbose }: Pick<Options, "verbose">,
  omit?: "noRetry" | "filtered",
): Paragraph {
  const formats = [...new Set(report.sources.map(({ format }) => format))];
  const files = new Set(report.sources.map(({ file }) => file)).size;
  const sentences = [
    `Read ${plural(files, "log")} in ${formats.length === 1 ? "the format" : "the formats"} ${joinWords(formats, "and")}.`,
    ...ruleNote(report),
    ...leftOutNote(report, omit),
    `A likely range is a 95% Wilson interval, widened where the calls of a session fail together.`,
  ];
  return paragraph(verbose ? sentences : [], "dim");
}
