// What a replay counted -> the forecast.

import type { Alike, Replay, Replayed } from "../count/replay.js";
import { listedName } from "../count/replay.js";
import type { Violation } from "../diagnose/schemas/violations.js";
import { sum } from "../model/counts.js";
import type { Options } from "../model/options.js";
import type { Report } from "../model/report.js";
import { globMatcher } from "../text/glob.js";
import { alphabetical } from "../text/words.js";
import { isBlind } from "./gate.js";

export interface Rejection {
  pattern: string;
  field: string;
  count: number;
  /** Of these calls, the successes. */
  broken: number;
  /** How many more calls would be fixed if the schema accepted this. */
  wouldFix: number;
  values: { value: unknown; count: number; wouldFix: number }[];
  /** For a missing key: the keys that were sent in its place. */
  instead: { key: string; count: number; wouldFix: number }[];
}

export interface ToolForecast {
  tool: string;
  firstTries: number;
  successes: number;
  fixed: number;
  broken: number;
  predicted: number;
  unchecked: number;
  rejected: Rejection[];
  undeclared: { key: string; count: number }[];
}

export interface Forecast {
  version: 1;
  tools: ToolForecast[];
  neverCalled: string[];
  notInSchema: { tool: string; calls: number; succeeded: boolean; invented: boolean }[];
  gate: { status: "pass" | "fail" | "undecided"; blind: boolean } | null;
  warnings: string[];
}

const VALUES_KEPT = 10;

/** `inLog` is the tools that the log lists. */
export function forecastOf(replay: Replay, inLog: Set<string>, report: Report, options: Options): Forecast {
  const listed = replay.given ?? inLog;
  const all = [...replay.tools].sort(([a, one], [b, other]) => other.firstTries - one.firstTries || alphabetical(a, b));
  const isListed = (tool: string): boolean => listed.has(listedName(tool, listed));
  const tools = all
    .filter(([tool, { firstTries }]) => isListed(tool) && firstTries > 0)
    .map(([tool, replayed]) => toolForecast(tool, replayed, options.examples > 0));
  const notInSchema = all
    .filter(([tool]) => !isListed(tool))
    .map(([tool, { calls, everSucceeded }]) => {
      return { tool, calls, succeeded: everSucceeded, invented: !everSucceeded && !inLog.has(tool) };
    });
  const called = new Set([...replay.called].map((tool) => listedName(tool, listed)));
  const isChosen = options.tool.length > 0 ? globMatcher(options.tool) : () => true;
  const neverCalled = [...listed.keys()].filter((tool) => !called.has(tool) && isChosen(tool)).sort(alphabetical);

  const regressed = tools.some(({ broken }) => broken > 0) || notInSchema.some(({ succeeded }) => succeeded);
  const blind = isBlind(report);
  const status = regressed ? "fail" : blind || checkedIn(tools) === 0 ? "undecided" : "pass";
  const gate = options.failOnRegression ? ({ status, blind } as const) : null;
  return { version: 1, tools, neverCalled, notInSchema, gate, warnings: report.warnings };
}

export function checkedIn(tools: ToolForecast[]): number {
  return sum(tools.map(({ firstTries, unchecked }) => firstTries - unchecked));
}

/** Calls that are alike, without the violations that their server tolerates. */
interface Judged extends Alike {
  /** A schema can fix them: their arguments were rejected, and not by something other than the old schema. */
  fixable: boolean;
}

function toolForecast(tool: string, replayed: Replayed, showsValues: boolean): ToolForecast {
  const { firstTries, successes, unchecked } = replayed;
  const alike = [...replayed.alike.values()];
  const tolerated = new Set(alike.flatMap(({ outcome, was = [] }) => (outcome === "success" ? was : [])));
  const judged = alike.map(
    (calls): Judged => ({
      ...calls,
      now: calls.now.filter(({ kind }) => !tolerated.has(kind)),
      fixable: calls.outcome === "args" && (calls.was?.some((kind) => !tolerated.has(kind)) ?? true),
    }),
  );
  const fixed = countOf(judged.filter(({ fixable, now }) => fixable && now.length === 0));
  const broken = countOf(judged.filter(({ outcome, now }) => outcome === "success" && now.length > 0));
  const rejected = groupBy(judged, ({ pattern }) => pattern).map((group) => rejectionOf(group, showsValues));
  const undeclared = [...replayed.undeclared]
    .map(([key, count]) => ({ key, count }))
    .sort((a, b) => b.count - a.count || alphabetical(a.key, b.key));
  const predicted = successes + fixed - broken;
  return { tool, firstTries, successes, fixed, broken, predicted, unchecked, rejected, undeclared };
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
    broken: countOf(calls.filter(({ outcome }) => outcome === "success")),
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
