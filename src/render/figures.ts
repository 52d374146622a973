// Formats rates and other numbers for display.

import type { LogPosition } from "../core/call.js";
import type { Counts, Interval } from "../core/counts.js";
import { MONTHS } from "../text/time.js";

/** Rounds to one decimal, but never shows 100.0 or 0.0 for a rate that is not exactly that. */
function tenths(rate: number): string {
  const rounded = Math.round(rate * 1000 + 1e-9);
  return ((rate > 0 && rate < 1 ? Math.min(Math.max(rounded, 1), 999) : rounded) / 10).toFixed(1);
}

export function percent(rate: number): string {
  return `${tenths(rate)}%`;
}

export function range([low, high]: Interval): string {
  return `${tenths(low)}-${tenths(high)}`;
}

export function fraction({ successes, firstTries }: Counts): string {
  return `${successes}/${firstTries}`;
}

/** A difference of rates, in percentage points. */
export function points(delta: number): string {
  return `${delta < 0 ? "-" : "+"}${Math.abs(delta * 100).toFixed(1)}`;
}

/** A threshold as it was typed, without the noise of floating point. */
export function exactPercent(rate: number): string {
  return `${Number((rate * 100).toPrecision(12))}%`;
}

export function pValue(p: number): string {
  return p < 0.001 ? "<.001" : p.toFixed(3).replace(/^0/, "");
}

/** A count with its rate, such as `12/38  31.6%`. The rate has a fixed width, so that a column of these lines up. */
export function fractionAndPercent(counts: Counts): string {
  const rate = counts.firstTries > 0 ? percent(counts.successes / counts.firstTries) : "-";
  return `${fraction(counts)} ${rate.padStart("100.0%".length)}`;
}

/** An interval in whole percents, such as `19-47%`. */
export function likelyRange([low, high]: Interval): string {
  const [from, to] = [Math.min(Math.round(low * 100), 99), Math.max(Math.round(high * 100), 1)];
  return from < to ? `${from}-${to}%` : `${Math.floor(low * 100)}-${Math.ceil(high * 100)}%`;
}

/** A period such as `9-22 Nov 2026` or `28 Dec 2026 to 3 Jan 2027`. */
export function periodText(from: string, to: string): string {
  const [first, last] = [from, to].map((time) => {
    const date = new Date(time);
    return [date.getDate(), MONTHS[date.getMonth()], date.getFullYear()];
  }) as [unknown[], unknown[]];
  if (first[2] !== last[2]) return `${first.join(" ")} to ${last.join(" ")}`;
  if (first[1] !== last[1]) return `${first[0]} ${first[1]} to ${last.join(" ")}`;
  return first[0] === last[0] ? last.join(" ") : `${first[0]}-${last.join(" ")}`;
}

/** JSON tells the kinds of placeholder in a pattern apart. A person needs to know only that a part varies. */
export function withEllipses(pattern: string): string {
  return pattern.replace(/<(?:n|id|name|path|url)>/g, "…");
}

export function placeText({ file, line }: LogPosition): string {
  return `${file}:${line}`;
}
