import type { Exclusion } from "../core/classifier.js";
import { sum } from "../core/counts.js";
import type { Options } from "../core/options/table.js";
import { percent, periodText } from "../render/figures.js";
import { type Paragraph, paragraph } from "../render/page.js";
import { formatCount, joinWords, plural } from "../text/words.js";
import { leftOutNote, ruleNote } from "./notes.js";
import type { Report } from "./types.js";

// The sentences that every screen shares: what the rate is, and which calls it leaves out.

const LEFT_OUT: Record<Exclusion, [one: string, many: string]> = {
  noRetry: ['call with no "retry" key', 'calls with no "retry" key'],
  denied: ["refused call", "refused calls"],
  cancelled: ["cancelled call", "cancelled calls"],
  noResult: ["call without a result", "calls without a result"],
  filtered: ["call outside your filters", "calls outside your filters"],
};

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
  const kinds = (Object.keys(LEFT_OUT) as Exclusion[]).filter((kind) => excluded[kind] > 0 && !counted.includes(kind));
  const count = sum(kinds.map((kind) => excluded[kind]));
  const share = Math.round((100 * count) / totals.calls);
  // A share of all calls would mislead if the command looks at only some of them.
  const ofAll = share > 0 && !counted.includes("filtered") ? ` (${share}% of all)` : "";
  const others =
    joinWords(
      kinds.map((kind) => plural(excluded[kind], ...LEFT_OUT[kind])),
      "and",
    ) + ofAll;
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
