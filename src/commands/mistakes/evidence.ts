// Chooses what to show of a finding: its pattern, one call that failed, and the call that then worked.

import { type FailureGroup, groupFailures, sessionsIn } from "../../diagnose/advice/evidence.js";
import { describeIssues, sharedIssues } from "../../diagnose/causes/issues.js";
import { withoutRepeatedValues } from "../../diagnose/causes/repeated-values.js";
import type { FailedCall } from "../../diagnose/failed-call.js";
import { topLevelArgument } from "../../fixes/argument-diff.js";
import { findingKeyOf } from "../../fixes/describe-failure.js";
import { formatAction, LEFT_OUT, wordInFocus } from "../../fixes/format-call.js";
import { countPlaceholderValues, type PlaceholderValues, withCommonValues } from "../../report/common-values.js";
import { shorten } from "../../text/excerpt.js";
import { listSome } from "../../text/words.js";
import type { Finding } from "./finding.js";
import type { Mistake } from "./types.js";

const MAX_PATTERN = 200;
const LABEL = /^(?:│ )?(?:error|fatal): +/i;

type ExampleCalls = Pick<Mistake, "failed" | "failedAt" | "worked">;
export type FindingEvidence = Pick<Mistake, "pattern" | "programs"> & ExampleCalls;

const NO_CALLS: ExampleCalls = { failed: null, failedAt: null, worked: null };

/** `fix` is the fix that we state for the finding. If any pair of calls shows that fix, we choose such a pair. */
export function evidenceOf(finding: Finding, fix: string | undefined, showsValues: boolean): FindingEvidence {
  const { kept, findingKey } = finding;
  const { value: general, failures } = patternToShow(finding, fix);
  // A refusal's heading quotes a person or a hook word for word, so under `--examples 0` we use the failure's pattern
  // instead.
  const unquoted = (finding.rule.isRefusal ? failures[0]?.pattern : undefined) ?? general;
  const line = showsValues
    ? patternWithValues(general, failures, kept)
    : withoutRepeatedValues(unquoted, valuesIn(kept, unquoted));
  const programs = groupFailures(kept, ({ failed }) => failed.step?.program).map(({ value }) => value);
  const pattern = shorten(findingKey.namesProgram ? withPrograms(line, programs) : line, MAX_PATTERN);
  const example = clearest(withBestRetry(failures, fix), line);
  return { pattern, programs, ...(showsValues && example ? callsOf(example) : NO_CALLS) };
}

function callsOf(failure: FailedCall): ExampleCalls {
  const { issues, place, retry } = failure;
  const fields = issues.flatMap(({ field }) => (field ? topLevelArgument(field) : []));
  const keys = fields.filter((key) => key in Object(failure.failed.args));
  const failed = retry?.failed ?? formatAction(failure.failed, { keys, word: wordInFocus(failure) });
  // There is nothing to show if the log lacks the call's arguments, or if they are one long text.
  if (failed === LEFT_OUT) return NO_CALLS;
  return { failed, failedAt: place, worked: retry && !retry.worked.startsWith(LEFT_OUT) ? retry.worked : null };
}

/**
 * A finding may have several patterns. We take the commonest one that has a retry to show, together with its failures.
 */
function patternToShow({ kept, findingKey, isRoutine }: Finding, fix: string | undefined): FailureGroup {
  const specific = kept.filter((failure) => !findingKeyOf(failure).isVague);
  const patterns = groupFailures(specific, (failure) => (isRoutine ? findingKey : findingKeyOf(failure)).pattern);
  // A rare pattern may be the heading only if that lets us show the stated fix.
  const most = sessionsIn(patterns[0]?.failures ?? []);
  const fit = patterns.filter(({ failures }) => fix !== undefined || 2 * sessionsIn(failures) >= most);
  const candidates = fit.flatMap(({ failures }) => failures);
  const best = new Set(withBestRetry(candidates, fix));
  const found = fit.find(({ failures }) => failures.some((failure) => best.has(failure)));
  return found ?? { value: findingKey.pattern, failures: kept };
}

/** Returns the failures that pass the test, or all of them if none does. */
function preferring(failures: FailedCall[], test: (failure: FailedCall) => unknown): FailedCall[] {
  return failures.some(test) ? failures.filter(test) : failures;
}

function withBestRetry(failures: FailedCall[], fix: string | undefined): FailedCall[] {
  const retried = preferring(failures, ({ retry }) => retry);
  return preferring(retried, ({ retry }) => retry?.fixes.some(({ text }) => text === fix));
}

/** Picks a failure that printed the line in the heading, and whose retry changed the least. */
function clearest(failures: FailedCall[], line: string): FailedCall | undefined {
  const printed = preferring(failures, ({ text }) => text.endsWith(line));
  const best = preferring(printed, ({ retry }) => retry?.fixes.length);
  const changed = ({ retry }: FailedCall): number => (retry ? retry.removed.length + retry.added.length : 0);
  return best.toSorted((a, b) => changed(a) - changed(b))[0];
}

/**
 * Makes the pattern more concrete. For a validator, we keep what all its messages agree on. Otherwise we use the line
 * that most failures printed, or fill in the values that most of them had.
 */
function patternWithValues(pattern: string, failures: FailedCall[], all: FailedCall[]): string {
  const issues = all.map((failure) => failure.issues).reduce(sharedIssues, all[0]?.issues ?? []);
  if (issues.length > 0 && pattern === failures[0]?.pattern) return describeIssues(issues);
  const [line] = groupFailures(failures, (failure) =>
    failure.pattern === pattern && failure.isLine ? failure.text : undefined,
  );
  if (line && 2 * line.failures.length > failures.length) return line.value.replace(LABEL, "");
  const fills: PlaceholderValues = [];
  for (const { text } of failures) countPlaceholderValues(fills, pattern, text);
  return withCommonValues(pattern, fills, failures.length)?.pattern ?? pattern;
}

/** The values to hide in a pattern. The name of a program or a tool is not one. */
function valuesIn(kept: FailedCall[], pattern: string): Set<string> {
  const values = kept.flatMap(({ repeatedValues, subject = "", failed: { tool, step, path = "" } }) =>
    [...repeatedValues, subject, path].filter((value) => value !== "" && value !== tool && value !== step?.base),
  );
  return new Set(values.filter((value) => pattern.includes(value)));
}

function withPrograms(line: string, programs: string[]): string {
  const [base = ""] = programs[0]?.split(" ") ?? [];
  if (programs.length === 0) return line;
  return `${listSome(programs, 2)}: ${line.startsWith(`${base}: `) ? line.slice(base.length + 2) : line}`;
}
