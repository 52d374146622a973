// A tally -> the report. Rates, intervals and verdicts are derived here, once.

import type { FollowUp } from "../commands/explain/collect.js";
import { appliedRule } from "../core/call.js";
import { sum } from "../core/counts.js";
import { countingOptionsOf, type Options } from "../core/options/options.js";
import type { Sort } from "../core/options/table.js";
import { wilson } from "../core/stats.js";
import { CAUSE_RULES } from "../diagnose/causes/cause.js";
import { withoutRepeatedValues } from "../diagnose/causes/repeated-values.js";
import { damagedIn, type ReadSummary, totalOf, unreadIn } from "../read/summary.js";
import { digestOf } from "../text/hash.js";
import { isoTime } from "../text/time.js";
import { alphabetical } from "../text/words.js";
import { type CauseCount, largestFirst } from "./cause-counts.js";
import { withCommonValues } from "./common-values.js";
import { designEffect } from "./design-effect.js";
import { checkGate } from "./gate.js";
import { failedCalls, REPORT_VERSION, type Report, type ReportedCause, type ToolRow } from "./schema.js";
import type { RowTally, Tally } from "./tally.js";
import { verdictOf } from "./verdict.js";

export type FollowUpOf = (cause: CauseCount) => FollowUp;

/** `follow` adds to each cause what `explain` found out about it. */
export function toReport(
  tally: Tally,
  summary: ReadSummary,
  options: Options,
  warnings: string[],
  follow?: FollowUpOf,
): Report {
  const tools = [...tally.rows.values()]
    .map((row) => toRow(row, options.minSamples, follow))
    .sort(rowOrder(options.sort));
  const total = (key: "firstTries" | "successes" | "retries"): number => sum(tools.map((row) => row[key]));
  const hasTimes = tally.from <= tally.to;
  const report: Report = {
    version: REPORT_VERSION,
    causeRules: CAUSE_RULES,
    rule: countingOptionsOf(options),
    sources: summary.files.flatMap(({ file, formats }) =>
      formats.map((format) => ({ file, format, retries: appliedRule(options.retries, format) })),
    ),
    totals: {
      calls: total("firstTries") + total("retries") + sum(Object.values(tally.excluded)),
      firstTries: total("firstTries"),
      successes: total("successes"),
      retries: total("retries"),
      from: hasTimes ? isoTime(tally.from) : null,
      to: hasTimes ? isoTime(tally.to) : null,
    },
    excluded: tally.excluded,
    unreadable: totalOf(summary, "unreadable"),
    withoutOk: totalOf(summary, "withoutOk"),
    unread: sum(unreadIn(summary).map(({ count }) => count)),
    damaged: damagedIn(summary).length,
    otherEvents: totalOf(summary, "otherEvents"),
    repeats: tally.noted.repeats + totalOf(summary, "repeats") + summary.replaced,
    failedWithoutRetry: tally.noted.failedWithoutRetry,
    passedOver: summary.passedOver.length,
    tools,
    gate: null,
    warnings,
  };
  return { ...report, gate: checkGate(report, options) };
}

function toRow(row: RowTally, minSamples: number, follow: FollowUpOf | undefined): ToolRow {
  const { tool, group, firstTries, successes, retries, failedRetries, failures, blame, hidden, mistakenExits } = row;
  const effect = designEffect(row.conversations);
  const causes = largestFirst(row.causes).map((entry) => ({ ...reported(entry), ...follow?.(entry) }));
  return {
    tool,
    group,
    ranked: firstTries > 0 && firstTries >= minSamples,
    firstTries,
    successes,
    retries,
    failedRetries,
    designEffect: effect,
    rate: firstTries > 0 ? successes / firstTries : null,
    interval: firstTries > 0 ? wilson(row, effect) : null,
    failures,
    blame,
    hidden,
    mistakenExits,
    ...verdictOf(row, causes),
    causes,
    causesShortBy: row.causes.shortBy,
  };
}

function reported({
  cause: { key, pattern, kind, issues },
  count,
  examples,
  placeholderValues,
  repeatedValues,
}: CauseCount): ReportedCause {
  const common = withCommonValues(pattern, placeholderValues, count);
  const hide = (text: string | null): string | null => text && withoutRepeatedValues(text, repeatedValues);
  return {
    id: digestOf(key),
    pattern: common?.pattern ?? withoutRepeatedValues(pattern, repeatedValues),
    ...(common && { mostly: { masked: pattern, count: common.count } }),
    kind,
    count,
    issues: issues.map((issue) => ({ ...issue, field: hide(issue.field), wanted: hide(issue.wanted) })),
    examples,
  };
}

/** Lower comes first. */
const SORT_KEYS: Record<Sort, (row: ToolRow) => number> = {
  calls: (row) => -row.firstTries,
  rate: (row) => row.rate ?? 1,
  failures: (row) => row.successes - row.firstTries,
  name: () => 0,
};

function rowOrder(sort: Sort = "calls"): (a: ToolRow, b: ToolRow) => number {
  // A rate from a few calls is no order to read in, but the calls that were wasted are.
  const key = (row: ToolRow): number => (row.ranked || sort === "name" ? SORT_KEYS[sort](row) : -failedCalls(row));
  return (a, b) =>
    Number(b.ranked) - Number(a.ranked) ||
    key(a) - key(b) ||
    alphabetical(a.tool, b.tool) ||
    alphabetical(a.group ?? "", b.group ?? "");
}
