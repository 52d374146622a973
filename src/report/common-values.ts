// The values behind a pattern's masked parts. Where one fills a part in most failures, it is often the answer:
// `Unknown skill: <name>` says less than `Unknown skill: commit`.

import { PLACEHOLDER } from "../diagnose/causes/placeholders.js";
import { copyString, keepBothEnds } from "../text/excerpt.js";
import { escapeRegex, regex } from "../text/regex.js";

/** A part with more values than this is taken to have no common one. Giving up keeps the counts exact, and mergeable. */
const MAX_VALUES = 30;
const MAX_VALUE = 80;

/** For each masked part: how often each value filled it, or null once there were too many. */
export type PlaceholderValues = (Map<string, number> | null)[];

const PARTS = regex("g")`(${PLACEHOLDER})`;
const QUOTED_VALUE = String.raw`(["'\x60][^\n]{1,${MAX_VALUE}}?["'\x60])`;
const WORD_VALUE = String.raw`(?<![\w./-])(\S{1,${MAX_VALUE}}?)`;

const matchers = new Map<string, RegExp | null>();

/** Matches the pattern in a message, with a group for each masked part. */
function matcherOf(pattern: string): RegExp | null {
  let matcher = matchers.get(pattern);
  if (matcher !== undefined) return matcher;
  const pieces = pattern.split(PARTS).map((piece, index) => {
    if (index % 2 === 0) return escapeRegex(piece).replaceAll(" ", "\\s{1,9}");
    return piece === "'…'" ? QUOTED_VALUE : piece === "<n>" ? "(-?\\d[\\d.,:]{0,30}?)" : WORD_VALUE;
  });
  const isUseful = pieces.length > 1 && pieces.length < 10;
  matcher = isUseful ? new RegExp(`${pieces.join("")}${pieces.at(-1) ? "" : '(?=[.,:;]?(?:\\s|<|"|$))'}`) : null;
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

/** The pattern with its common values, and the count of the rarest of them. Undefined if it has none. */
export function withCommonValues(
  pattern: string,
  counts: PlaceholderValues,
  failures: number,
): { pattern: string; count: number } | undefined {
  // A number that is only usual, such as how many matches there were, explains nothing.
  const isCommon = ([value, count]: [string, number]): boolean =>
    count > 1 && (/^[\d.,]+$/.test(value) ? count === failures : 2 * count > failures);
  const common = counts.map((values) => [...(values ?? [])].find(isCommon));
  const frequencies = common.flatMap((found) => found?.[1] ?? []);
  let part = 0;
  return frequencies.length === 0
    ? undefined
    : {
        pattern: pattern.replace(PARTS, (placeholder) => common[part++]?.[0] ?? placeholder),
        count: Math.min(...frequencies),
      };
}
