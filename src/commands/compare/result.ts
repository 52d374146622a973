// Compares two reports, and says for each tool what changed and whether that is more than noise.

import type { Counts } from "../../core/counts.js";
import { optionsWithEffect } from "../../core/options/options.js";
import type { CountingOptions } from "../../core/options/types.js";
import { changeOf, fisher, holm, newcombe } from "../../core/stats.js";
import { bareName, type ToolOnServer, toolNamer } from "../../core/tool-names.js";
import { UserError } from "../../core/user-error.js";
import { gateStatus, isPartlyUnread } from "../../report/gate.js";
import { isDead, isJudged, type ToolTotal, totalsByTool, worstCaseTotals } from "../../report/tool-totals.js";
import { REPORT_VERSION, type Report, type ReportedCause } from "../../report/types.js";
import { globMatcher } from "../../text/glob.js";
import { asText } from "../../text/json.js";
import { alphabetical, flagName, hasWord } from "../../text/words.js";
import { CHANGES, type Comparison, failsGate, type ToolChange } from "./types.js";

export interface ComparedReports {
  before: Report;
  after: Report;
}

export interface ComparisonOptions {
  minSamples: number;
  tool: string[];
  failOnRegression: boolean;
}

export function compareReports(before: Report, after: Report, options: ComparisonOptions): Comparison {
  requireSameRule(before.rule, after.rule);
  const [was, now] = withSameNames(before, after);
  const tools = compareTotals(
    totalsByTool(was.tools),
    totalsByTool(now.tools),
    hasSameCauseRules(before, after),
    options,
  );
  const rank = ({ change }: ToolChange): number => CHANGES.indexOf(change);
  const size = ({ before, after }: ToolChange): number => (before?.firstTries ?? 0) + (after?.firstTries ?? 0);
  tools.sort((a, b) => rank(a) - rank(b) || size(b) - size(a) || alphabetical(a.tool, b.tool));
  const warnings = [
    ...before.warnings.map((warning) => `before: ${warning}`),
    ...after.warnings.map((warning) => `after: ${warning}`),
    ...caveats(before, after, options),
  ];
  return {
    version: REPORT_VERSION,
    tools,
    gate: options.failOnRegression ? regressionGate(tools, was, now, options) : null,
    warnings,
  };
}

type Totals = Map<string, ToolTotal>;

function compareTotals(was: Totals, now: Totals, hasSameRules: boolean, options: ComparisonOptions): ToolChange[] {
  const matches = options.tool.length > 0 ? globMatcher(options.tool) : () => true;
  const names = [...new Map([...was, ...now])]
    .filter(([tool, { server }]) => matches(tool) || matches(bareName({ tool, server })))
    .map(([tool]) => tool);
  const tools = names.map((tool) => ({
    ...compareTool(tool, was.get(tool), now.get(tool), options.minSamples),
    vanished: onlyIn(was.get(tool), now.get(tool), hasSameRules),
    appeared: onlyIn(now.get(tool), was.get(tool), hasSameRules),
  }));
  const tested = tools.filter(({ p }) => p !== null);
  const adjusted = holm(tested.map(({ p }) => p ?? 1));
  for (const [index, tool] of tested.entries()) decide(tool, adjusted[index] ?? 1);
  return tools;
}

function regressionGate(
  tools: ToolChange[],
  before: Report,
  after: Report,
  options: ComparisonOptions,
): Comparison["gate"] {
  const was = totalsByTool(before.tools);
  const now = totalsByTool(after.tools);
  const isJudgedIn = (side: Totals, tool: string): boolean => {
    const total = side.get(tool);
    return total !== undefined && isJudged(total, options.minSamples);
  };
  const lapsed = tools.filter(({ tool }) => isJudgedIn(was, tool) && !isJudgedIn(now, tool)).map(({ tool }) => tool);
  const blind = (["before", "after"] as const).filter((side) => isPartlyUnread({ before, after }[side]));
  const oldBaseline = hasOlderCountingRules(before, after);

  const failed = tools.filter(failsGate).map(({ tool }) => tool);
  const worstCases = worstCaseTotals(after);
  const doubtful = compareTotals(was, new Map([...now, ...worstCases]), true, options)
    .filter((change) => failsGate(change) && worstCases.has(change.tool) && !failed.includes(change.tool))
    .map(({ tool }) => tool);

  const canPass = tools.some(({ p }) => p !== null) && failed.length + blind.length + doubtful.length === 0;
  return { status: gateStatus(failed.length > 0 && !oldBaseline, canPass), blind, lapsed, doubtful, oldBaseline };
}

/**
 * If only one side has a second server with the same tool, only that side has put the servers in the names. We name
 * both alike.
 */
export function withSameNames(before: Report, after: Report): [Report, Report] {
  const bare = <Named extends ToolOnServer>(one: Named): Named => ({ ...one, tool: bareName(one) });
  const nameOf = toolNamer([before, after].flatMap(({ tools, doubtful }) => [...tools, ...doubtful].map(bare)));
  // An earlier release may have saved a name that is not in Unicode's NFC form.
  const renamed = <Named extends ToolOnServer>(one: Named): Named => ({ ...one, tool: nameOf(bare(one)).normalize() });
  const rename = (report: Report): Report => ({
    ...report,
    tools: report.tools.map(renamed),
    doubtful: report.doubtful.map(renamed),
  });
  return [rename(before), rename(after)];
}

function hasSameCauseRules(before: Report, after: Report): boolean {
  return (
    before.causeRules !== undefined &&
    before.causeRules === after.causeRules &&
    before.countingRules === after.countingRules
  );
}

/**
 * A newer release may find failures that an older one missed. Native lines state their own outcome, so they are not
 * affected.
 */
function hasOlderCountingRules(before: Report, after: Report): boolean {
  // Release 0.3.0 recorded only `causeRules`, and earlier releases recorded neither.
  const edition = ({ countingRules, causeRules }: Report): number => countingRules ?? causeRules ?? 0;
  return edition(before) < edition(after) && before.sources.some(({ format }) => format !== "native");
}

function compareTool(
  tool: string,
  before: ToolTotal | undefined,
  after: ToolTotal | undefined,
  minSamples: number,
): ToolChange {
  const counts = (total?: ToolTotal): Counts | null =>
    total ? { firstTries: total.firstTries, successes: total.successes } : null;
  const untested: ToolChange = {
    tool,
    before: counts(before),
    after: counts(after),
    delta: null,
    interval: null,
    p: null,
    adjustedP: null,
    change: !before ? "added" : !after ? "removed" : "few",
    died: false,
    vanished: [],
    appeared: [],
  };
  if (!before) return { ...untested, died: after !== undefined && isDead(after, minSamples) };
  if (!after || !isJudged(before, minSamples)) return untested;
  const worked = before.firstTries > 0 && 2 * before.successes >= before.firstTries && !isDead(before, minSamples);
  const died = worked && (isDead(after, minSamples) || hasCollapsed(after));
  if (!isJudged(after, minSamples)) return died ? { ...untested, died, change: "worse" } : untested;
  if (before.firstTries === 0 || after.firstTries === 0)
    return { ...untested, died, change: died ? "worse" : "unclear" };
  const effect = Math.max(before.designEffect, after.designEffect);
  const delta = after.successes / after.firstTries - before.successes / before.firstTries;
  return {
    ...untested,
    delta,
    interval: newcombe(before, after, effect),
    p: fisher(before, after, effect),
    change: died ? "worse" : "unclear",
    died,
  };
}

/**
 * A tool that has stopped working may be called too seldom to be judged. Five failures and no success are enough,
 * unless they come from one or two stuck conversations.
 */
function hasCollapsed({ firstTries, successes, conversations = Infinity }: ToolTotal): boolean {
  return firstTries >= 5 && successes === 0 && conversations >= 3;
}

function decide(tool: ToolChange, adjustedP: number): void {
  tool.adjustedP = adjustedP;
  if (tool.before && tool.after && !tool.died) tool.change = changeOf(tool.before, tool.after, adjustedP);
}

/** The causes that `side` has and `other` does not. */
function onlyIn(
  side: ToolTotal | undefined,
  other: ToolTotal | undefined,
  hasSameRules: boolean,
): ToolChange["vanished"] {
  if (!side || !other) return [];
  const known = new Set(other.causes.map(({ id }) => id));
  const isAbsent = (cause: ReportedCause): boolean => (hasSameRules ? !known.has(cause.id) : surelyLacks(other, cause));
  return side.causes.filter(isAbsent).map(({ pattern, count }) => ({ pattern, count }));
}

/**
 * Reports from different releases may word the same cause differently. Then we can be sure that a side lacks a cause
 * only if it has no failures at all, or none about that argument.
 */
function surelyLacks({ successes, firstTries, causes }: ToolTotal, { kind, pattern }: ReportedCause): boolean {
  const field = kind === "args" ? /^([\w.[\]]+): /.exec(pattern)?.[1] : undefined;
  const mayBeAbout = (other: ReportedCause): boolean =>
    field === undefined || hasWord(other.pattern, field) || other.pattern.includes("<name>");
  return successes === firstTries || (field !== undefined && !causes.some(mayBeAbout));
}

export function differs(a: CountingOptions, b: CountingOptions, option: keyof CountingOptions): boolean {
  const canonical = (rule: CountingOptions): string => asText([rule[option]].flat().sort());
  return canonical(a) !== canonical(b);
}

export function describeOption(rule: CountingOptions, option: keyof CountingOptions): string {
  const value = rule[option];
  if (!value) return `without ${flagName(option)}`;
  const flags = [value].flat().map((one) => (one === true ? flagName(option) : `${flagName(option)} ${one}`));
  return `with ${flags.join(" ")}`;
}

function requireSameRule(before: CountingOptions, after: CountingOptions): void {
  if (before.by || after.by) {
    throw new UserError(
      "a report made with --by cannot be compared: its rows are groups, not tools.",
      "Save it again without --by.",
    );
  }
  const option = optionsWithEffect("defines").find((name) => differs(before, after, name));
  if (!option) return;
  throw new UserError(
    `BEFORE was counted ${describeOption(before, option)} and AFTER ${describeOption(after, option)}, so their rates do not compare.`,
    "Give the options that the saved report was made with, or save it again.",
  );
}

function caveats(before: Report, after: Report, options: ComparisonOptions): string[] {
  const found: string[] = [];
  if (hasOlderCountingRules(before, after)) {
    found.push(
      "the baseline was saved by an earlier release, which missed some failures, so a rate may seem to have fallen. Save a new baseline: first-try --json OLD_LOG > FILE",
    );
  }
  const rules = (report: Report): string =>
    [...new Set(report.sources.map(({ retries }) => retries))].sort().join(" and ");
  const logged = (report: Report): boolean => report.sources.some(({ retries }) => retries === "logged");
  if (rules(before) && rules(after) && logged(before) !== logged(after)) {
    found.push(
      `retries are logged on one side and inferred on the other (before: ${rules(before)}; after: ${rules(after)}), which alone can move a rate. Count both with --retries after-failure.`,
    );
  }
  const narrowed = [before.rule, after.rule].find((rule) => rule.tool && `${rule.tool}` !== `${options.tool}`);
  if (narrowed && differs(before.rule, after.rule, "tool")) {
    found.push(`one side was counted ${describeOption(narrowed, "tool")}, so other tools show as added or removed.`);
  }
  return found;
}
