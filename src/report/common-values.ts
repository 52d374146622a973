// Counts the values behind a pattern's placeholders. If most failures have the same value, we show it, because
// `Unknown skill: commit` says more than `Unknown skill: <name>`.

import { PLACEHOLDER } from "../diagnose/causes/placeholders.js";
import { copyString, keepBothEnds } from "../text/excerpt.js";
import { escapeRegex, regex } from "../text/regex.js";

/**
 * A placeholder with more different values than this is taken to have no common one. By giving up, we keep the counts
 * exact.
 */
const MAX_VALUES = 30;
const MAX_VALUE = 80;

/** For each placeholder, how often it had each value. This becomes null once there are too many values. */
export type PlaceholderValues = (Map<string, number> | null)[];

const PARTS = regex("g")`(${PLACEHOLDER})`;
const QUOTED_VALUE = String.raw`(["'\x60][^\n]{1,${MAX_VALUE}}?["'\x60])`;
const WORD_VALUE = String.raw`(?<![\w./-])(\S{1,${MAX_VALUE}}?)`;

const NUMBER_VALUE = String.raw`(-?\d[\d.,:]{0,30}?)`;
/** A value at the end of a pattern runs to the end of its word, without any closing punctuation. */
const END_OF_WORD = String.raw`(?=[.,:;]?(?:\s|<|"|$))`;
const MAX_PLACEHOLDERS = 4;

const matchers = new Map<string, RegExp | null>();

/** Builds an expression that finds the pattern in a message, with a capturing group for each placeholder. */
function matcherOf(pattern: string): RegExp | null {
  let matcher = matchers.get(pattern);
  if (matcher !== undefined) return matcher;
  // Splitting gives literal text at the even indexes, and placeholders at the odd ones.
  const pieces = pattern.split(PARTS).map((piece, index) => {
    if (index % 2 === 0) return escapeRegex(piece).replaceAll(" ", "\\s{1,9}");
    if (piece === "'…'") return QUOTED_VALUE;
    return piece === "<n>" ? NUMBER_VALUE : WORD_VALUE;
  });
  const placeholders = (pieces.length - 1) / 2;
  const ending = pieces.at(-1) === "" ? END_OF_WORD : "";
  matcher = placeholders > 0 && placeholders <= MAX_PLACEHOLDERS ? new RegExp(pieces.join("") + ending) : null;
  if (matchers.size > 2000) matchers.clear();
  matchers.set(pattern, matcher);
  return matcher;
}

export function countPlaceholderValues(counts: PlaceholderValues, pattern: string, message: string): void {
  if (counts.length > 0 && counts.every((values) => values === null)) return;
  const found = matcherOf(pattern)?.exec(keepBothEnds(message)) ?? [];
  for (let part = 1; part < found.length; part++) addValue(counts, part - 1, found[part] ?? "", 1);
}

export function mergePlaceholderValues(into: PlaceholderValues, from: PlaceholderValues): PlaceholderValues {
  for (const [part, values] of from.entries()) {
    if (values === null) into[part] = null;
    else for (const [value, count] of values) addValue(into, part, value, count);
  }
  return into;
}

function addValue(counts: PlaceholderValues, part: number, value: string, count: number): void {
  if (counts[part] === null) return;
  const values = counts[part] ?? new Map<string, number>();
  const known = values.get(value);
  values.set(known === undefined ? copyString(value) : value, (known ?? 0) + count);
  counts[part] = values.size > MAX_VALUES ? null : values;
}

/**
 * Puts the common values into the pattern, and says how many failures had the rarest of them. Returns undefined if no
 * value is common.
 */
export function withCommonValues(
  pattern: string,
  counts: PlaceholderValues,
  failures: number,
): { pattern: string; count: number } | undefined {
  // A number that is merely the usual one, such as a count of matches, explains nothing. It must be in every failure.
  const isCommon = ([value, count]: [string, number]): boolean =>
    count > 1 && (/^[\d.,]+$/.test(value) ? count === failures : 2 * count > failures);
  const common = counts.map((values) => [...(values ?? [])].find(isCommon));
  const frequencies = common.flatMap((found) => found?.[1] ?? []);
  if (frequencies.length === 0) return undefined;
  let part = 0;
  const filled = pattern.replace(PARTS, (placeholder) => common[part++]?.[0] ?? placeholder);
  return { pattern: filled, count: Math.min(...frequencies) };
}
