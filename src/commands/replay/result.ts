// What a replay counted -> the forecast.

import { sum } from "../../core/counts.js";
import type { Options } from "../../core/options/options.js";
import { UserError } from "../../core/user-error.js";
import { isBlind } from "../../report/gate.js";
import type { Report } from "../../report/schema.js";
import { globMatcher } from "../../text/glob.js";
import { alphabetical } from "../../text/words.js";
import type { Alike, Replay, Replayed } from "./collect.js";
import { listedName } from "./collect.js";
import type { Violation } from "./schema/violations.js";
import { firstOfEachField } from "./schema/violations.js";
import type { Forecast, Rejection, ToolForecast } from "./types.js";
import { breaks, checkedIn } from "./types.js";

const VALUES_KEPT = 10;

/** `inLog` is the tools that the log lists. */
export function forecastOf(replay: Replay, inLog: Set<string>, report: Report, options: Options): Forecast {
  const listed = replay.given ?? inLog;
  const all = [...replay.tools].sort(([a, one], [b, other]) => other.firstTries - one.firstTries || alphabetical(a, b));
  const isChosen = options.tool.length > 0 ? globMatcher(options.tool) : () => true;
  const ownNames = new Set([...replay.called, ...[...inLog].filter(isChosen)]);
  const nameOf = (tool: string): string => (replay.given ? listedName(tool, listed, ownNames) : tool);
  const isListed = (tool: string): boolean => listed.has(nameOf(tool));
  for (const [tool] of all) requireCompiled(nameOf(tool), replay.given?.get(nameOf(tool)));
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
  // `--tool 'desk_*'` chooses the listed tool `find` too, if the log calls that server's tools `desk_…`.
  const prefixes = [...new Set(["", ...[...replay.called].map((tool) => tool.slice(0, -nameOf(tool).length))])];
  const neverCalled = [...listed.keys()]
    .filter((tool) => !called.has(tool) && prefixes.some((prefix) => isChosen(prefix + tool)))
    .sort(alphabetical);

  const regressed = tools.some(breaks) || notInSchema.some(({ succeeded }) => succeeded);
  const blind = isBlind(report);
  const isUnchecked = checkedIn(tools) === 0 || checkedIn(tools) < sum(tools.map(({ unchecked }) => unchecked));
  const status = regressed ? "fail" : blind || isUnchecked ? "undecided" : "pass";
  const gate = options.failOnRegression ? ({ status, blind } as const) : null;
  return { version: 1, tools, neverCalled, notInSchema, gate, warnings: report.warnings };
}

function requireCompiled(tool: string, schema: object | string | undefined): void {
  if (typeof schema === "string") throw new UserError(`the schema of ${tool} does not compile: ${schema}.`);
}

/** Calls that are alike, without the violations that their server tolerates. */
interface Judged extends Alike {
  /** A schema can fix them: their arguments were rejected, and not by something other than the old schema. */
  fixable: boolean;
}

const hasWorked = ({ outcome }: Alike): boolean => outcome === "success" || outcome === "retry";

function toolForecast(tool: string, replayed: Replayed, showsValues: boolean): ToolForecast {
  const { firstTries, successes, unchecked } = replayed;
  const alike = [...replayed.alike.values()];
  const tolerated = new Set(alike.filter(hasWorked).flatMap(({ was = [] }) => was));
  const judged = alike.map((calls) => judge(calls, tolerated));
  const fixed = countOf(judged.filter(({ fixable, now }) => fixable && now.length === 0));
  const brokenAmong = (kind: Alike["outcome"]): number =>
    countOf(judged.filter(({ outcome, now }) => outcome === kind && now.length > 0));
  const broken = brokenAmong("success");
  return {
    tool,
    firstTries,
    successes,
    fixed,
    broken,
    predicted: successes + fixed - broken,
    unchecked,
    rejected: groupBy(judged, ({ pattern }) => pattern).map((group) => rejectionOf(group, showsValues)),
    undeclared: commonestFirst(replayed.undeclared),
    dropped: commonestFirst(replayed.dropped),
    brokenRetries: brokenAmong("retry"),
  };
}

/** A violation that the server let pass in some call is not why this one failed, unless its message says that it is. */
function judge(calls: Alike, tolerated: Set<string>): Judged {
  const { outcome, was, blamed, now } = calls;
  const isIdle = (kind: string): boolean =>
    tolerated.has(kind) && (was?.includes(kind) ?? false) && !blamed.includes(kind);
  return {
    ...calls,
    now: firstOfEachField(now.filter(({ kind }) => !isIdle(kind))),
    fixable: outcome === "args" && (was?.some((kind) => !isIdle(kind)) ?? true),
  };
}

function commonestFirst(counts: Map<string, number>): { key: string; count: number }[] {
  return Array.from(counts, ([key, count]) => ({ key, count })).sort(
    (a, b) => b.count - a.count || alphabetical(a.key, b.key),
  );
}

interface Group {
  violation: Violation;
  calls: Judged[];
}

function rejectionOf({ violation: { pattern, field, kind }, calls }: Group, showsValues: boolean): Rejection {
  // No schema accepts text that is not JSON.
  const wouldFix = (some: Judged[]): number =>
    kind === "json" ? 0 : countOf(some.filter(({ fixable, now }) => fixable && now.length === 1));
  const commonest = (keyOf: (violation: Violation) => string | undefined): Group[] =>
    groupBy(calls, (one) => (one.pattern === pattern ? keyOf(one) : undefined)).slice(0, VALUES_KEPT);
  const counts = (group: Group): { count: number; wouldFix: number } => ({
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

/** The calls that share each violation, the most calls first. */
function groupBy(judged: Judged[], keyOf: (violation: Violation) => string | undefined): Group[] {
  const groups = new Map<string, Group>();
  for (const calls of judged) {
    for (const violation of calls.now) {
      const key = keyOf(violation);
      if (key !== undefined && !groups.get(key)?.calls.push(calls)) groups.set(key, { violation, calls: [calls] });
    }
  }
  return [...groups]
    .map(([key, group]) => ({ key, group, count: countOf(group.calls) }))
    .sort((a, b) => b.count - a.count || alphabetical(a.key, b.key))
    .map(({ group }) => group);
}

function countOf(alike: Alike[]): number {
  return sum(alike.map(({ count }) => count));
}
