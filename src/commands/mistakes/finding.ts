// The failures of one finding: exact counts of all of them, and the earliest of them whole.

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
  /** With "" for calls that have none. */
  projects: Set<string>;
  from: number;
  to: number;
  examples: Example[];
  fixes: FixCounts;
  /** Its pattern, its evidence and its advice rest on these. */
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

/** The routine finding that this one would join, by the key of its heading. `routines` gains it if it is new. */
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
