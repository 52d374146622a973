// A finding -> what is shown of it: its pattern, one call that failed, and the one that then worked.

import type { Fills } from "../count/fills.js";
import { countFills, filled } from "../count/fills.js";
import type { Finding } from "../count/finding.js";
import { byValue } from "../diagnose/advice.js";
import { describeIssues, sharedIssues } from "../diagnose/causes/issues.js";
import { withoutEchoes } from "../diagnose/echoes.js";
import { shown } from "../diagnose/fixes/retry.js";
import type { Occurrence } from "../diagnose/occurrence.js";
import { headingOf } from "../diagnose/occurrence.js";
import { shorten } from "../text/excerpt.js";
import { someOf } from "../text/words.js";

const MAX_PATTERN = 200;
const LABEL = /^(?:error|fatal): /i;

export interface Shown {
  pattern: string;
  programs: string[];
  failed: string | null;
  worked: string | null;
}

/** `fix` is the one that is stated. The calls that are shown have it, if any do. */
export function evidenceOf(finding: Finding, fix: string | undefined, showsValues: boolean): Shown {
  const { kept, heading, isRoutine } = finding;
  const telling = kept.filter((failure) => !headingOf(failure).isVague);
  const [commonest] = byValue(telling, (failure) => (isRoutine ? heading : headingOf(failure)).pattern);
  const { value: masked = heading.pattern, failures = kept } = commonest ?? {};
  // A refusal's heading quotes a person or a hook word for word.
  const unquoted = (finding.rule.isRefusal ? failures[0]?.pattern : undefined) ?? masked;
  const line = showsValues
    ? withCommonValues(masked, failures, kept)
    : withoutEchoes(unquoted, valuesIn(kept, unquoted));
  const programs = byValue(kept, ({ failed }) => failed.step?.program).map(({ value }) => value);
  const pattern = shorten(heading.namesProgram ? withPrograms(line, programs) : line, MAX_PATTERN);
  const example = clearest(failures.some(({ retry }) => retry) ? failures : [...failures, ...kept], fix);
  if (!showsValues || !example || (!example.failed.step && example.failed.args === undefined))
    return { pattern, programs, failed: null, worked: null };
  const fields = example.issues
    .flatMap(({ field }) => field?.split(/[.[]/)[0] ?? [])
    .filter((key) => key in Object(example.failed.args));
  return {
    pattern,
    programs,
    failed: example.retry?.failed ?? shown(example.failed, fields),
    worked: example.retry?.worked ?? null,
  };
}

/** One with the stated fix or, failing that, the one whose retry changed the least. */
function clearest(failures: Occurrence[], fix: string | undefined): Occurrence | undefined {
  const obscurity = ({ retry }: Occurrence): number => {
    if (!retry) return 100;
    const isStated = retry.fixes.some(({ text }) => text === fix);
    return Math.min(retry.removed.length + retry.added.length, 20) + (isStated ? 0 : retry.fixes.length > 0 ? 25 : 50);
  };
  return failures.toSorted((a, b) => obscurity(a) - obscurity(b))[0];
}

/** Of a validator's messages, what all agree on. Of any other, the line that most have, or the values that most have in it. */
function withCommonValues(pattern: string, failures: Occurrence[], all: Occurrence[]): string {
  const issues = all.map((failure) => failure.issues).reduce(sharedIssues, all[0]?.issues ?? []);
  if (issues.length > 0 && pattern === failures[0]?.pattern) return describeIssues(issues);
  const [line] = byValue(failures, (failure) =>
    failure.pattern === pattern && failure.isLine ? failure.text : undefined,
  );
  if (line && 2 * line.failures.length > failures.length) return line.value.replace(LABEL, "");
  const fills: Fills = [];
  for (const { text } of failures) countFills(fills, pattern, text);
  return filled(pattern, fills, failures.length)?.pattern ?? pattern;
}

/** A program's or a tool's name is no value. */
function valuesIn(kept: Occurrence[], pattern: string): Set<string> {
  const values = kept.flatMap(({ echoes, subject = "", failed: { tool, step, path = "" } }) =>
    [...echoes, subject, path].filter((value) => value !== "" && value !== tool && value !== step?.base),
  );
  return new Set(values.filter((value) => pattern.includes(value)));
}

function withPrograms(line: string, programs: string[]): string {
  const [base = ""] = programs[0]?.split(" ") ?? [];
  if (programs.length === 0) return line;
  return `${someOf(programs, 2)}: ${line.startsWith(`${base}: `) ? line.slice(base.length + 2) : line}`;
}
