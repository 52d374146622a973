// Turns what a replay counted into the forecast.

import { sum } from "../../core/counts.js";
import type { Options } from "../../core/options/table.js";
import { bareName, listedName } from "../../core/tool-names.js";
import { UserError } from "../../core/user-error.js";
import { gateStatus, isPartlyUnread } from "../../report/gate.js";
import { isJudged, totalsByTool } from "../../report/tool-totals.js";
import type { Report } from "../../report/types.js";
import { globMatcher } from "../../text/glob.js";
import { alphabetical } from "../../text/words.js";
import type { ReplayCollector, ToolReplayCounts, ViolationGroup } from "./collect.js";
import { firstOfEachField, type Violation } from "./schema/violations.js";
import { breaks, checkedIn, type Forecast, type Rejection, type ToolForecast } from "./types.js";

const VALUES_KEPT = 10;

/** `inLog` holds the tools whose schemas the log lists. */
export function forecastOf(replay: ReplayCollector, inLog: Set<string>, report: Report, options: Options): Forecast {
  const listed = replay.newSchemas ?? inLog;
  const all = [...replay.tools].sort(([a, one], [b, other]) => other.firstTries - one.firstTries || alphabetical(a, b));
  const isChosen = options.tool.length > 0 ? globMatcher(options.tool) : () => true;
  const ownNames = new Set([...replay.called, ...[...inLog].filter(isChosen)]);
  const nameOf = (tool: string): string => (replay.newSchemas ? listedName(tool, listed, ownNames) : tool);
  const isListed = (tool: string): boolean => listed.has(nameOf(tool));
  for (const [tool] of all) requireCompiled(nameOf(tool), replay.newSchemas?.get(nameOf(tool)));
  const tools = all
    .filter(([tool]) => isListed(tool))
    .map(([tool, replayed]) => toolForecast(tool, replayed, options.examples > 0))
    .filter((tool) => tool.firstTries > 0 || breaks(tool));
  const notInSchema = all
    .filter(([tool]) => !isListed(tool))
    .map(([tool, { calls, everSucceeded }]) => {
      return { tool, calls, succeeded: everSucceeded, invented: !everSucceeded && !inLog.has(tool) };
    });
  const called = new Set([...replay.called].map(nameOf));
  // If the log calls a server's tools `desk_…`, then `--tool 'desk_*'` also selects the listed tool `find`.
  const prefixes = [...new Set(["", ...[...replay.called].map((tool) => tool.slice(0, -nameOf(tool).length))])];
  const neverCalled = [...listed.keys()]
    .filter((tool) => !called.has(tool) && prefixes.some((prefix) => isChosen(prefix + tool)))
    .sort(alphabetical);

  const regressed = tools.some(breaks) || notInSchema.some(({ succeeded }) => succeeded);
  const blind = isPartlyUnread(report);
  const totals = totalsByTool(report.tools.map((row) => ({ ...row, tool: bareName(row) })));
  const isJudgedTool = (tool: string): boolean => {
    const total = totals.get(tool);
    return total !== undefined && isJudged(total, options.minSamples);
  };
  const unchecked = tools
    .filter((one) => isJudgedTool(one.tool) && 2 * one.unchecked > one.firstTries)
    .map(({ tool }) => tool);
  const isMostlyChecked = checkedIn(tools) > 0 && checkedIn(tools) >= sum(tools.map((one) => one.unchecked));
  const status = gateStatus(regressed, !blind && isMostlyChecked && unchecked.length === 0);
  const gate = options.failOnRegression ? { status, blind, unchecked } : null;
  return { version: 1, tools, neverCalled, notInSchema, gate, warnings: report.warnings };
}

function requireCompiled(tool: string, schema: object | string | undefined): void {
  if (typeof schema === "string") throw new UserError(`the schema of ${tool} does not compile: ${schema}.`);
}

/** A group of calls, without the violations that their server tolerates. */
interface EnforcedGroup extends ViolationGroup {
  /** A new schema could fix these calls, because it was the old schema that rejected them. */
  fixable: boolean;
}

const hasWorked = ({ outcome }: ViolationGroup): boolean => outcome === "success" || outcome === "retry";

function toolForecast(tool: string, replayed: ToolReplayCounts, showsValues: boolean): ToolForecast {
  const { firstTries, successes, unchecked } = replayed;
  const groups = [...replayed.groups.values()];
  const tolerated = new Set(groups.filter(hasWorked).flatMap(({ oldKinds = [] }) => oldKinds));
  const enforced = groups.map((calls) => withoutTolerated(calls, tolerated));
  const fixed = countOf(enforced.filter(({ fixable, newViolations }) => fixable && newViolations.length === 0));
  const brokenAmong = (kind: ViolationGroup["outcome"]): number =>
    countOf(enforced.filter(({ outcome, newViolations }) => outcome === kind && newViolations.length > 0));
  const broken = brokenAmong("success");
  return {
    tool,
    firstTries,
    successes,
    fixed,
    broken,
    predicted: successes + fixed - broken,
    unchecked,
    rejected: byViolation(enforced, ({ pattern }) => pattern).map((group) => rejectionOf(group, showsValues)),
    undeclared: commonestFirst(replayed.undeclared),
    dropped: commonestFirst(replayed.dropped),
    brokenRetries: brokenAmong("retry"),
  };
}

/**
 * If the server let a violation pass in some call, it is not why this call failed, unless this call's message says so.
 */
function withoutTolerated(calls: ViolationGroup, tolerated: Set<string>): EnforcedGroup {
  const { outcome, oldKinds, namedKinds, newViolations } = calls;
  const isIgnored = (kind: string): boolean =>
    tolerated.has(kind) && (oldKinds?.includes(kind) ?? false) && !namedKinds.includes(kind);
  return {
    ...calls,
    newViolations: firstOfEachField(newViolations.filter(({ kind }) => !isIgnored(kind))),
    fixable: outcome === "args" && (oldKinds?.some((kind) => !isIgnored(kind)) ?? true),
  };
}

function commonestFirst(counts: Map<string, number>): { key: string; count: number }[] {
  return Array.from(counts, ([key, count]) => ({ key, count })).sort(
    (a, b) => b.count - a.count || alphabetical(a.key, b.key),
  );
}

interface CallsWithViolation {
  violation: Violation;
  calls: EnforcedGroup[];
}

function rejectionOf(
  { violation: { pattern, field, kind }, calls }: CallsWithViolation,
  showsValues: boolean,
): Rejection {
  // No schema accepts text that is not JSON.
  const wouldFix = (some: EnforcedGroup[]): number =>
    kind === "json" ? 0 : countOf(some.filter(({ fixable, newViolations }) => fixable && newViolations.length === 1));
  const commonest = (keyOf: (violation: Violation) => string | undefined): CallsWithViolation[] =>
    byViolation(calls, (one) => (one.pattern === pattern ? keyOf(one) : undefined)).slice(0, VALUES_KEPT);
  const counts = (group: CallsWithViolation): { count: number; wouldFix: number } => ({
    count: countOf(group.calls),
    wouldFix: wouldFix(group.calls),
  });
  const values = showsValues ? commonest(({ value }) => JSON.stringify(value)) : [];
  return {
    pattern,
    field,
    count: countOf(calls),
    broken: countOf(calls.filter(hasWorked)),
    wouldFix: wouldFix(calls),
    values: values.map((group) => ({ value: group.violation.value, ...counts(group) })),
    instead: commonest(({ instead }) => instead ?? undefined).map((group) => ({
      key: group.violation.instead ?? "",
      ...counts(group),
    })),
  };
}

/** Groups the calls by the violation that they share, with the largest group first. */
function byViolation(
  enforced: EnforcedGroup[],
  keyOf: (violation: Violation) => string | undefined,
): CallsWithViolation[] {
  const groups = new Map<string, CallsWithViolation>();
  for (const calls of enforced) {
    for (const violation of calls.newViolations) {
      const key = keyOf(violation);
      if (key === undefined) continue;
      const group = groups.get(key) ?? { violation, calls: [] };
      group.calls.push(calls);
      groups.set(key, group);
    }
  }
  return [...groups]
    .map(([key, group]) => ({ key, group, count: countOf(group.calls) }))
    .sort((a, b) => b.count - a.count || alphabetical(a.key, b.key))
    .map(({ group }) => group);
}

function countOf(groups: ViolationGroup[]): number {
  return sum(groups.map(({ count }) => count));
}
