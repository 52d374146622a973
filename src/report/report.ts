import { sum } from "../core/counts.js";
import { countingOptionsOf } from "../core/options/options.js";
import type { Options } from "../core/options/table.js";
import { appliedRule } from "../core/retries.js";
import { wilson } from "../core/stats.js";
import { toolNamer } from "../core/tool-names.js";
import { CAUSE_RULES } from "../diagnose/causes/cause.js";
import { damagedIn, type ReadSummary, totalOf, unreadIn } from "../read/summary.js";
import { isSecretName } from "../text/credentials.js";
import { isoTime } from "../text/time.js";
import { largestFirst } from "./cause-counts.js";
import { designEffect } from "./design-effect.js";
import { doubtfulCalls } from "./doubts.js";
import { checkGate } from "./gate.js";
import { namedRows } from "./merge-tallies.js";
import { type FollowUpOf, toReportedCause } from "./reported-cause.js";
import { numberSecretGroups, rowOrder } from "./row-order.js";
import type { RowTally, Tally } from "./tally.js";
import { COUNTING_RULES, REPORT_VERSION, type Report, type ToolRow } from "./types.js";
import { verdictOf } from "./verdict.js";
import { warningText } from "./warning-text.js";
import { warningsOf } from "./warnings.js";

// Turns a tally into the report. This is the only place where rates, intervals and verdicts are worked out.

/** `explain` passes `followUp`, to add what it found out about each cause. */
export function toReport(tally: Tally, summary: ReadSummary, options: Options, followUp?: FollowUpOf): Report {
  const nameOf = toolNamer([...tally.rows.values(), ...tally.doubts.byKey.values()]);
  const rows = namedRows([...tally.rows.values()], nameOf, options.examples);
  const tools = rows.map((row) => toRow(row, options.minSamples, followUp));
  tools.sort(rowOrder(options.sort));
  if (isSecretName(options.by ?? "")) numberSecretGroups(tools);
  const doubtful = doubtfulCalls(tally.doubts, tools, nameOf);
  const total = (key: "firstTries" | "successes" | "retries"): number => sum(tools.map((row) => row[key]));
  const { from, to } = tally.noted;
  const report: Report = {
    version: REPORT_VERSION,
    causeRules: CAUSE_RULES,
    countingRules: COUNTING_RULES,
    rule: countingOptionsOf(options),
    sources: summary.files.flatMap(({ file, formats }) =>
      formats.map((format) => ({ file, format, retries: appliedRule(options.retries, format) })),
    ),
    totals: {
      calls: total("firstTries") + total("retries") + sum(Object.values(tally.excluded)),
      firstTries: total("firstTries"),
      successes: total("successes"),
      retries: total("retries"),
      from: from <= to ? isoTime(from) : null,
      to: from <= to ? isoTime(to) : null,
    },
    excluded: tally.excluded,
    unreadable: totalOf(summary, "unreadable"),
    withoutOk: totalOf(summary, "withoutOk"),
    unread: sum(unreadIn(summary).map(({ count }) => count)),
    damaged: damagedIn(summary).length,
    otherEvents: totalOf(summary, "otherEvents"),
    repeats: tally.noted.repeats + totalOf(summary, "repeats") + summary.replaced,
    failedWithoutRetry: tally.noted.failedWithoutRetry,
    failedByText: tally.noted.byText,
    passedOver: summary.passedOver.length,
    uncounted: summary.uncounted,
    doubtful,
    tools,
    gate: null,
    warnings: warningsOf({ ...tally, rows, doubtful }, summary, options).map(warningText),
  };
  return { ...report, gate: checkGate(report, options) };
}

function toRow(row: RowTally, minSamples: number, followUp: FollowUpOf | undefined): ToolRow {
  const { tool, group, firstTries, successes, retries, failedRetries, failures, blame, hidden, mistakenExits } = row;
  const effect = designEffect(row.conversations);
  const causes = largestFirst(row.causes).map((entry) => ({ ...toReportedCause(entry), ...followUp?.(entry) }));
  return {
    tool,
    ...(row.server !== undefined && { server: row.server }),
    group,
    ranked: firstTries > 0 && firstTries >= minSamples,
    firstTries,
    successes,
    retries,
    failedRetries,
    designEffect: effect,
    ...(row.conversations.groups.size > 0 && { conversations: row.conversations.groups.size }),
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
