// The failures of one finding: exact counts of all of them, and the earliest of them whole.

import type { Blame } from "../../core/call.js";
import { noBlames } from "../../core/call.js";
import type { Rule } from "../../diagnose/rule.js";
import type { Heading, Occurrence } from "../../fixes/failed-call.js";
import { FixCounts } from "../../fixes/fix-counts.js";
import { added, addedByKey, earliest, first, merge, united } from "../../fixes/merge.js";
import type { Spread } from "../../fixes/session-counts.js";
import { noSpread, SPREAD_RULES } from "../../fixes/session-counts.js";
import type { Example } from "../../report/schema.js";

export const MAX_KEPT = 500;

export interface Finding extends Spread {
  rule: Rule;
  heading: Heading;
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
  kept: Occurrence[];
}

export function emptyFinding(rule: Rule, heading: Heading): Finding {
  return {
    rule,
    heading,
    isRoutine: false,
    blames: noBlames(),
    hidden: 0,
    tools: new Set(),
    projects: new Set(),
    from: Infinity,
    to: -Infinity,
    examples: [],
    fixes: new FixCounts(),
    kept: [],
    ...noSpread(),
  };
}

export function mergeFindings(into: Finding, from: Finding, maxExamples: number): void {
  merge(into, from, {
    ...SPREAD_RULES,
    rule: first,
    heading: first,
    isRoutine: first,
    blames: addedByKey,
    hidden: added,
    tools: united,
    projects: united,
    from: Math.min,
    to: Math.max,
    examples: earliest(maxExamples),
    fixes: (fixes, others) => fixes.merge(others),
    kept: earliest(MAX_KEPT),
  });
}

/** The routine finding that this one would join, by the key of its heading. `routines` gains it if it is new. */
export function routineOf(
  { rule, heading: { routine } }: Finding,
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
