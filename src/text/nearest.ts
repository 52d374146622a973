import { distance } from "fastest-levenshtein";
import { alphabetical } from "./words.js";

const MAX_SUGGESTED = 3;
const MAX_COMPARED = 200;

/**
 * Returns the names that are most like what was typed. A name that contains it comes first, because MCP tools have long
 * prefixes.
 */
export function nearestNames(typed: string, names: Iterable<string>): string[] {
  const wanted = typed.toLowerCase();
  const score = (name: string): number =>
    name.includes(wanted) ? -1 / name.length : distance(wanted, name.slice(0, MAX_COMPARED));
  return [...names]
    .map((name) => ({ name, far: score(name.toLowerCase()) }))
    .sort((a, b) => a.far - b.far || alphabetical(a.name, b.name))
    .slice(0, MAX_SUGGESTED)
    .map(({ name }) => name);
}

/** Whether one word could be a typo for the other. */
export function differByTypo(a: string, b: string): boolean {
  const length = Math.min(a.length, b.length);
  return (
    length >= 4 &&
    length <= MAX_COMPARED &&
    Math.abs(a.length - b.length) <= 2 &&
    distance(a, b) <= (length < 8 && a.length !== b.length ? 1 : 2)
  );
}

/**
 * Whether the names are the same apart from case, separators and a plural. A typo is not enough, since `lint` is not
 * `list`.
 */
export function areSameName(a: string, b: string): boolean {
  const normalised = (name: string): string => name.toLowerCase().replace(/[-_:. ]|s$/g, "");
  return normalised(a) === normalised(b);
}

/**
 * Whether one word is probably a misspelling of the other, such as `eror` or `errors` for `error`. Another number, as
 * in `http500` and `http200`, is not, and nor is an opposite, as in `invalid` and `valid`.
 */
export function isNearSpelling(a: string, b: string): boolean {
  const [shorter = "", longer = ""] = [a.toLowerCase(), b.toLowerCase()].sort(
    (one, other) => one.length - other.length,
  );
  if (shorter.replace(/\D/g, "") !== longer.replace(/\D/g, "")) return false;
  if (longer.replace(/^(?:un|in|dis|non?|not)[_-]?/, "") === shorter && longer !== shorter) return false;
  const hasOtherEnding = shorter.length >= 3 && longer.startsWith(shorter) && longer.length - shorter.length <= 3;
  const isTransposed = distance(shorter, longer) === 2 && [...shorter].sort().join() === [...longer].sort().join();
  const isSlip = longer.length >= 4 && distance(shorter, longer) <= (shorter.length >= 8 ? 2 : 1);
  return a !== b && (hasOtherEnding || isTransposed || isSlip);
}
