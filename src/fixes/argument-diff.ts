// What differs between the arguments of two calls.

import { LONG_VALUE } from "../core/options/read-options.js";
import { shorten } from "../text/excerpt.js";
import { asText, isObject, jsonTypeOf } from "../text/json.js";
import { maskSecrets, maskValue } from "../text/secrets.js";
import { hasWord } from "../text/words.js";
import type { Action, FailedCall } from "./describe-failure.js";
import type { Difference } from "./describe-fix.js";

const MAX_VALUE = 60;

export interface KeyChange {
  /** A path such as `files[].path`. */
  key: string;
  change: "added" | "removed" | "changed";
  was: unknown;
  now: unknown;
}

/** Stands for arguments that are not an object, such as a patch or broken JSON. */
const ALL_ARGUMENTS = "(all arguments)";

/** The model rewords these at every call. */
const INCIDENTAL =
  /^(description|explanation|justification|reason(ing)?|thought|intent|summary|prefix_rule|max_output_tokens|yield_time_ms|timeout(_ms)?)$/;

/** The outermost keys that were added or removed, and those that were given another value. Each once. */
export function changesBetween(before: unknown, after: unknown): KeyChange[] {
  const found = new Map<string, KeyChange>();
  const note = (key: string, change: KeyChange["change"], was: unknown, now: unknown): unknown =>
    found.set(`${change} ${key}`, { key: key || ALL_ARGUMENTS, change, was, now });

  function walk(was: unknown, now: unknown, path: string): void {
    if (isObject(was) && isObject(now)) {
      for (const key of new Set([...Object.keys(was), ...Object.keys(now)])) {
        const below = path ? `${path}.${key}` : key;
        if (!Object.hasOwn(now, key)) note(below, "removed", was[key], undefined);
        else if (!Object.hasOwn(was, key)) note(below, "added", undefined, now[key]);
        else walk(was[key], now[key], below);
      }
    } else if (Array.isArray(was) && Array.isArray(now)) {
      if (was.length !== now.length) note(path, "changed", was, now);
      for (const [index, item] of was.slice(0, now.length).entries())
        walk(item, now[index], isObject(item) ? `${path}[]` : path);
    } else if (was !== now) note(path, "changed", was, now);
  }

  walk(before, after, "");
  return [...found.values()];
}

/** Without the incidental ones, unless the failure is about them. None if the log lacks either call's arguments. */
export function relevantChanges({ failed, text }: FailedCall, worked: Action): KeyChange[] {
  if (failed.args === undefined || worked.args === undefined) return [];
  const isAboutIt = (key: string): boolean =>
    key.startsWith("timeout") ? /timed? ?out/i.test(text) : !failed.step && hasWord(text, key);
  return changesBetween(failed.args, worked.args).filter(({ key }) => !INCIDENTAL.test(key) || isAboutIt(key));
}

/** A value as it may be shown. Undefined if it is too long. */
function shownValue(key: string, value: unknown, limit: number = MAX_VALUE): string | undefined {
  const text = JSON.stringify(maskValue(value, key.replace(/\W+$/, "")));
  return text.length <= limit && !text.includes(JSON.stringify(LONG_VALUE).slice(1, -1)) ? text : undefined;
}

/** A value that is too long keeps its shape, with `…` for its long texts. */
export function outlineOf(key: string, value: unknown, limit: number): string {
  const isLong = (item: unknown): boolean =>
    typeof item === "string" && (item.length > MAX_VALUE || item.startsWith(LONG_VALUE));
  const whole = shownValue(key, value, limit);
  if (whole !== undefined) return whole;
  const outline = JSON.stringify(maskValue(value, key), (_, item) => (isLong(item) ? "…" : item));
  return shorten(outline.replaceAll('"…"', "…"), limit);
}

/** `files` for `files[].path`. */
export function topLevelArgument(path: string): string {
  return path.split(/[.[]/)[0] ?? path;
}

/** The top-level arguments that hold these changes. */
export function changedArguments(changes: KeyChange[]): string[] {
  return changes.filter(({ key }) => key !== ALL_ARGUMENTS).map(({ key }) => topLevelArgument(key));
}

/** Whether the first key was removed, and the second was added with its value. */
export function isRenaming(from: KeyChange, to: KeyChange): boolean {
  return from.change === "removed" && to.change === "added" && asText(from.was) === asText(to.now);
}

/** A renaming is one difference. */
export function argumentDifferences(changes: KeyChange[], { text, issues }: FailedCall): Difference[] {
  const fields = issues.flatMap(({ field }) => field ?? []);
  // A validator's message may echo every argument, so there only the fields at fault count.
  const isNamed = (key: string): boolean =>
    fields.length > 0
      ? fields.some((field) => field === key || field.endsWith(`.${key}`) || key.endsWith(`.${field}`))
      : hasWord(text, key);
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
  // That an argument was given some other value is no news.
  const general = jsonTypeOf(was) === jsonTypeOf(now) ? undefined : `${key}: ${jsonTypeOf(was)} → ${jsonTypeOf(now)}`;
  return {
    exact: before && after && before !== after ? `${key}: ${before} → ${after}` : undefined,
    general,
    withoutValues,
  };
}
