// Counts a row's causes in bounded memory, with the method of Misra and Gries (1982). When the table is full, every
// count is lowered until some reach zero. Evicting only the rarest cause would be simpler, but it would keep evicting a
// common cause that first appears late in the log.
import type { ArgumentProblem, Cause, Diagnosis } from "../core/diagnosis.js";
import { add, addByKey, keepEarliest, keepFirst, type MergeRules, merge, union } from "../core/merge.js";
import { sharedCause } from "../diagnose/causes/cause.js";
import { alphabetical } from "../text/words.js";
import { countPlaceholderValues, mergePlaceholderValues, type PlaceholderValues } from "./common-values.js";
import type { Example } from "./types.js";

export const MAX_CAUSES = 1000;

export interface CauseCount {
  cause: Cause;
  count: number;
  /** The earliest failures with this cause. */
  examples: Example[];
  placeholderValues: PlaceholderValues;
  /** The argument values that appear in the pattern, which `--examples 0` must hide. */
  repeatedValues: Set<string>;
}

export interface CauseCounts {
  byKey: Map<string, CauseCount>;
  /** The most by which any count is too low. It stays under a thousandth of the failures. */
  shortBy: number;
  /** The number of failures that have a cause, other than `useful` ones. Like `byProblem`, it is never too low. */
  explained: number;
  byProblem: Partial<Record<ArgumentProblem, number>>;
}

export function emptyCauseCounts(): CauseCounts {
  return { byKey: new Map(), shortBy: 0, explained: 0, byProblem: {} };
}

/** Counts one failure, and returns the entry of its cause. A failure without a message has no cause. */
export function countCause(counts: CauseCounts, { cause, message, repeatedValues }: Diagnosis): CauseCount | undefined {
  if (!cause) return undefined;
  if (cause.kind !== "useful") counts.explained++;
  if (cause.kind === "args") {
    for (const problem of cause.problems) counts.byProblem[problem] = (counts.byProblem[problem] ?? 0) + 1;
  }
  const entry = addCause(counts, cause, 1);
  if (repeatedValues) {
    for (const value of repeatedValues) if (cause.pattern.includes(value)) entry.repeatedValues.add(value);
  } else if (cause.issues.length === 0) {
    countPlaceholderValues(entry.placeholderValues, cause.pattern, message);
  }
  return entry;
}

/** `from` must be the later part of the log, so that the examples kept are the earliest. */
export function mergeCauses(into: CauseCounts, from: CauseCounts, maxExamples: number): CauseCounts {
  // `addCause` has already merged the cause and its count.
  const entryRules: MergeRules<CauseCount> = {
    cause: keepFirst,
    count: keepFirst,
    examples: keepEarliest(maxExamples),
    placeholderValues: mergePlaceholderValues,
    repeatedValues: union,
  };
  return merge(into, from, {
    shortBy: add,
    explained: add,
    byProblem: addByKey,
    byKey(byKey, later) {
      for (const entry of later.values()) merge(addCause(into, entry.cause, entry.count), entry, entryRules);
      return byKey;
    },
  });
}

export function largestFirst({ byKey }: CauseCounts): CauseCount[] {
  return [...byKey.values()].sort(
    (a, b) =>
      b.count - a.count || alphabetical(a.cause.pattern, b.cause.pattern) || alphabetical(a.cause.key, b.cause.key),
  );
}

function addCause(counts: CauseCounts, cause: Cause, count: number): CauseCount {
  const known = counts.byKey.get(cause.key);
  if (known) {
    known.count += count;
    known.cause = sharedCause(known.cause, cause);
    return known;
  }
  const entry = { cause, count, examples: [], placeholderValues: [], repeatedValues: new Set<string>() };
  counts.byKey.set(cause.key, entry);
  if (counts.byKey.size > MAX_CAUSES) dropSmallest(counts);
  return entry;
}

function dropSmallest(counts: CauseCounts): void {
  const smallest = Math.min(...Array.from(counts.byKey.values(), ({ count }) => count));
  counts.shortBy += smallest;
  for (const [key, entry] of counts.byKey) {
    entry.count -= smallest;
    if (entry.count === 0) counts.byKey.delete(key);
  }
}
