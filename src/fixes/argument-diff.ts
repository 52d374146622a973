import { fitsField } from "../core/argument-paths.js";
import { LONG_VALUE } from "../core/options/read-options.js";
import type { Action, FailedCall } from "../diagnose/failed-call.js";
import { shorten } from "../text/excerpt.js";
import { jsonTypeOf } from "../text/json.js";
import { ALL_ARGUMENTS, changesBetween, isRenaming, type KeyChange } from "../text/json-diff.js";
import { maskSecrets, maskValue } from "../text/secrets.js";
import { hasWord } from "../text/words.js";

// Describes how the arguments of a retry differ from those of the call that failed.

const MAX_VALUE = 60;

/** The model words these arguments differently at every call, so a change in them means nothing. */
const INCIDENTAL =
  /^(description|explanation|justification|reason(ing)?|thought|intent|summary|prefix_rule|max_output_tokens|yield_time_ms|timeout(_ms)?)$/;

/** One thing that a retry changed, said in three ways that are less and less exact. */
export interface Difference {
  exact: string | undefined;
  /** Leaves out the values that differ from one task to the next. It is undefined if nothing would be left. */
  general: string | undefined;
  withoutValues: string;
  /** The error message mentions it. */
  isNamed?: boolean;
  isAddition?: boolean;
}

/**
 * Leaves out incidental changes, unless the failure is about them. Returns none if the log lacks the arguments of
 * either call.
 */
export function relevantChanges({ failed, text }: FailedCall, worked: Action): KeyChange[] {
  if (failed.args === undefined || worked.args === undefined) return [];
  const isAboutIt = (key: string): boolean =>
    key.startsWith("timeout") ? /timed? ?out/i.test(text) : !failed.step && hasWord(text, key);
  return changesBetween(failed.args, worked.args).filter(({ key }) => !INCIDENTAL.test(key) || isAboutIt(key));
}

/** Returns the value as masked JSON, or undefined if that is too long to show. */
function shownValue(key: string, value: unknown, limit: number = MAX_VALUE): string | undefined {
  const text = JSON.stringify(maskValue(value, key.replace(/\W+$/, "")));
  return text.length <= limit && !text.includes(JSON.stringify(LONG_VALUE).slice(1, -1)) ? text : undefined;
}

/** Shows a value within a limit. One that is too long keeps its shape, with `…` in place of its long strings. */
export function outlineOf(key: string, value: unknown, limit: number): string {
  const isLong = (item: unknown): boolean =>
    typeof item === "string" && (item.length > MAX_VALUE || item.startsWith(LONG_VALUE));
  const whole = shownValue(key, value, limit);
  if (whole !== undefined) return whole;
  const outline = JSON.stringify(maskValue(value, key), (_, item) => (isLong(item) ? "…" : item));
  return shorten(outline.replaceAll('"…"', "…"), limit);
}

/** Returns `files` for `files[].path`. */
export function topLevelArgument(path: string): string {
  return path.split(/[.[]/)[0] ?? path;
}

/** The top-level arguments that hold these changes. */
export function changedArguments(changes: KeyChange[]): string[] {
  return changes.filter(({ key }) => key !== ALL_ARGUMENTS).map(({ key }) => topLevelArgument(key));
}

/** A renamed key counts as one difference, and not as a removal and an addition. */
export function argumentDifferences(changes: KeyChange[], { text, issues }: FailedCall): Difference[] {
  const fields = issues.flatMap(({ field }) => field ?? []);
  // A validator's message may repeat every argument, so there we count only the fields that it faults.
  const isNamed = (key: string): boolean =>
    fields.length > 0 ? fields.some((field) => fitsField(key, field)) : hasWord(text, key);
  const renamedTo = (change: KeyChange): KeyChange | undefined => changes.find((other) => isRenaming(change, other));
  const newNames = new Set(changes.map(renamedTo));
  return changes
    .filter((change) => !newNames.has(change))
    .map((change): Difference => {
      const renamed = renamedTo(change);
      if (!renamed) return { ...wordsFor(change), isNamed: isNamed(change.key), isAddition: change.change === "added" };
      const exact = maskSecrets(`${change.key} renamed ${renamed.key}`);
      return { exact, general: exact, withoutValues: exact, isNamed: isNamed(change.key) || isNamed(renamed.key) };
    });
}

function wordsFor({
  key: rawKey,
  change,
  was,
  now,
}: KeyChange): Pick<Difference, "exact" | "general" | "withoutValues"> {
  const key = maskSecrets(rawKey);
  const withoutValues = `${change} ${key}`;
  if (change === "removed") return { exact: withoutValues, general: withoutValues, withoutValues };
  const after = shownValue(key, now);
  if (change === "added")
    return { exact: after && `${withoutValues}: ${after}`, general: withoutValues, withoutValues };
  const before = shownValue(key, was);
  // It tells the reader nothing that an argument was given some other value, unless its type changed.
  const general = jsonTypeOf(was) === jsonTypeOf(now) ? undefined : `${key}: ${jsonTypeOf(was)} → ${jsonTypeOf(now)}`;
  return {
    exact: before && after && before !== after ? `${key}: ${before} → ${after}` : undefined,
    general,
    withoutValues,
  };
}
