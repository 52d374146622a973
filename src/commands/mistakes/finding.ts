// A finding is a group of failures that have the same lesson. It has exact counts of them all, and keeps the earliest
// in full.

import { add, addByKey, keepEarliest, keepFirst, merge, union } from "../../core/merge.js";
import { type Blame, zeroBlames } from "../../core/outcome.js";
import type { FailedCall, FindingKey } from "../../diagnose/failed-call.js";
import type { Rule } from "../../diagnose/rule.js";
import { FixCounts } from "../../fixes/fix-counts.js";
import { emptySessionCounts, SESSION_MERGE_RULES, type SessionCounts } from "../../fixes/session-counts.js";
import type { Example } from "../../report/types.js";

export const MAX_KEPT_FAILURES = 500;

export interface Finding extends SessionCounts {
  rule: Rule;
  findingKey: FindingKey;
  isRoutine: boolean;
  blames: Record<Blame, number>;
  hidden: number;
  tools: Set<string>;
  /** A call without a project adds the empty string. */
  projects: Set<string>;
  from: number;
  to: number;
  examples: Example[];
  fixes: FixCounts;
  /** The failures that we kept in full. The pattern, the evidence and the advice are all made from these. */
  kept: FailedCall[];
}

export function emptyFinding(rule: Rule, findingKey: FindingKey): Finding {
  return {
    rule,
    findingKey,
    isRoutine: false,
    blames: zeroBlames(),
    hidden: 0,
    tools: new Set(),
    projects: new Set(),
    from: Infinity,
    to: -Infinity,
    examples: [],
    fixes: new FixCounts(),
    kept: [],
    ...emptySessionCounts(),
  };
}

export function mergeFindings(into: Finding, from: Finding, maxExamples: number): void {
  merge(into, from, {
    ...SESSION_MERGE_RULES,
    rule: keepFirst,
    findingKey: keepFirst,
    isRoutine: keepFirst,
    blames: addByKey,
    hidden: add,
    tools: union,
    projects: union,
    from: Math.min,
    to: Math.max,
    examples: keepEarliest(maxExamples),
    fixes: (fixes, others) => fixes.merge(others),
    kept: keepEarliest(MAX_KEPT_FAILURES),
  });
}

/** Returns the routine finding that this one would join, and adds it to `routines` if it is new. */
export function routineOf(
  { rule, findingKey: { routine } }: Finding,
  routines: Map<string, Finding>,
): Finding | undefined {
  if (!routine) return undefined;
  const key = `${rule.id} ${routine.key}`;
  const found = routines.get(key) ?? {
    ...emptyFinding(rule, { key, pattern: routine.pattern, namesProgram: false }),
    isRoutine: true,
  };
  routines.set(key, found);
  return found;
}
