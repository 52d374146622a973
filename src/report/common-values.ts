// The values behind a pattern's masked parts. Where one fills a part in most failures, it is often the answer:
// `Unknown skill: <name>` says less than `Unknown skill: commit`.
import { PLACEHOLDER } from "../diagnose/causes/mask.js";
import { bothEnds, own } from "../text/excerpt.js";
import { literally, regex } from "../text/regex.js";

/** A part with more values than this is taken to have no common one. Giving up keeps the counts exact, and mergeable. */
const MAX_VALUES = 30;
const MAX_VALUE = 80;

/** For each masked part: how often each value filled it, or null once there were too many. */
export type Fills = (Map<string, number> | null)[];

const PARTS = regex("g")`(${PLACEHOLDER})`;
const QUOTED_VALUE = String.raw`(["'\x60][^\n]{1,${MAX_VALUE}}?["'\x60])`;
const WORD_VALUE = String.raw`(?<![\w./-])(\S{1,${MAX_VALUE}}?)`;

const aligners = new Map<string, RegExp | null>();

/** Matches the pattern in a message, with a group for each masked part. */
function alignerOf(pattern: string): RegExp | null {
  let aligner = aligners.get(pattern);
  if (aligner !== undefined) return aligner;
  const pieces = pattern.split(PARTS).map((piece, index) => {
    if (index % 2 === 0) return literally(piece).replaceAll(" ", "\\s{1,9}");
    return piece === "'…'" ? QUOTED_VALUE : piece === "<n>" ? "(-?\\d[\\d.,:]{0,30}?)" : WORD_VALUE;
  });
  const isUseful = pieces.length > 1 && pieces.length < 10;
  aligner = isUseful ? new RegExp(`${pieces.join("")}${pieces.at(-1) ? "" : '(?=[.,:;]?(?:\\s|<|"|$))'}`) : null;
  if (aligners.size > 2000) aligners.clear();
  aligners.set(pattern, aligner);
  return aligner;
}

export function countFills(fills: Fills, pattern: string, message: string): void {
  if (fills.length > 0 && fills.every((values) => values === null)) return;
  const found = alignerOf(pattern)?.exec(bothEnds(message)) ?? [];
  for (let part = 1; part < found.length; part++) addFill(fills, part - 1, found[part] ?? "", 1);
}

export function mergeFills(into: Fills, from: Fills): Fills {
  for (const [part, values] of from.entries()) {
    if (values === null) into[part] = null;
    else for (const [value, count] of values) addFill(into, part, value, count);
  }
  return into;
}

function addFill(fills: Fills, part: number, value: string, count: number): void {
  if (fills[part] === null) return;
  const values = fills[part] ?? new Map<string, number>();
  const known = values.get(value);
  values.set(known === undefined ? own(value) : value, (known ?? 0) + count);
  fills[part] = values.size > MAX_VALUES ? null : values;
}

/** The pattern with its common values, and the count of the rarest of them. Undefined if it has none. */
export function filled(
  pattern: string,
  fills: Fills,
  failures: number,
): { pattern: string; count: number } | undefined {
  // A number that is only usual, such as how many matches there were, explains nothing.
  const isCommon = ([value, count]: [string, number]): boolean =>
    count > 1 && (/^[\d.,]+$/.test(value) ? count === failures : 2 * count > failures);
  const common = fills.map((values) => [...(values ?? [])].find(isCommon));
  const counts = common.flatMap((found) => found?.[1] ?? []);
  let part = 0;
  return counts.length === 0
    ? undefined
    : { pattern: pattern.replace(PARTS, (mask) => common[part++]?.[0] ?? mask), count: Math.min(...counts) };
}
