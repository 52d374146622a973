// Formats rates and other numbers for display.
import type { Counts, Interval } from "../core/counts.js";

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
