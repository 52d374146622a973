// The statistics behind the intervals and the comparisons.
//
// A `designEffect` above 1 says that the calls are not independent, as when one session makes the same mistake many
// times. The counts are divided by it, which widens an interval. See report/design-effect.ts.
import { type Counts, type Interval, sum } from "./counts.js";

/** The 97.5th percentile of the normal distribution. */
const Z_95 = 1.959963984540054;

/** The 95% interval of a rate (Wilson 1927). There must be at least one first try. */
export function wilson({ successes, firstTries }: Counts, designEffect: number = 1): Interval {
  const p = successes / firstTries;
  const n = firstTries / designEffect;
  const centre = (p + (Z_95 * Z_95) / (2 * n)) / (1 + (Z_95 * Z_95) / n);
  const half = (Z_95 * Math.sqrt((p * (1 - p)) / n + (Z_95 * Z_95) / (4 * n * n))) / (1 + (Z_95 * Z_95) / n);
  // Without the two special cases, rounding would leave the ends just inside 0 and 1.
  return [p === 0 ? 0 : centre - half, p === 1 ? 1 : centre + half];
}

/** The 95% interval of the rate after minus the rate before (Newcombe 1998, method 10). */
export function newcombe(before: Counts, after: Counts, designEffect: number): Interval {
  const [p1, p2] = [before.successes / before.firstTries, after.successes / after.firstTries];
  const [low1, high1] = wilson(before, designEffect);
  const [low2, high2] = wilson(after, designEffect);
  return [p2 - p1 - Math.hypot(p2 - low2, high1 - p1), p2 - p1 + Math.hypot(high2 - p2, p1 - low1)];
}

/** Two tables that are equally likely in exact arithmetic may differ by a rounding error. */
const TIE_TOLERANCE = 1 + 1e-7;

/** The exact sum gets slower as the variance grows. Above this, the normal distribution gives the same answer. */
const MAX_EXACT_VARIANCE = 1e7;

/** The chance of a standard normal value at least this far from 0 (Abramowitz and Stegun 7.1.26; error under 2e-7). */
function normalTails(z: number): number {
  const t = 1 / (1 + (0.3275911 * z) / Math.SQRT2);
  const series = [1.061405429, -1.453152027, 1.421413741, -0.284496736, 0.254829592].reduce(
    (total, term) => (total + term) * t,
    0,
  );
  return series * Math.exp((-z * z) / 2);
}

/** Fisher's exact test, two-sided. Returns the chance of seeing counts this uneven if the rate had not changed. */
export function fisher(before: Counts, after: Counts, designEffect: number): number {
  const scaled = (count: number): number => Math.round(count / designEffect);
  const [n1, n2, observed] = [scaled(before.firstTries), scaled(after.firstTries), scaled(before.successes)];
  const successes = observed + scaled(after.successes);

  const n = n1 + n2;
  const variance = ((n1 / n) * n2 * (successes / n) * (n - successes)) / (n - 1);
  if (variance > MAX_EXACT_VARIANCE)
    return normalTails(Math.max(0, Math.abs(observed - (n1 / n) * successes) - 0.5) / Math.sqrt(variance));

  // The weight of `k` is in proportion to the chance of `k` successes before. We start at the likeliest `k` and step
  // outwards until the weights vanish, which needs no factorials.
  const mode = Math.floor(((n1 + 1) * (successes + 1)) / (n1 + n2 + 2));
  const ratio = (k: number): number => ((n1 - k) * (successes - k)) / ((k + 1) * (n2 - successes + k + 1));
  const weights = new Map([[mode, 1]]);
  for (let k = mode, weight = 1; k < Math.min(n1, successes) && weight > 1e-300; k++) {
    weight *= ratio(k);
    weights.set(k + 1, weight);
  }
  for (let k = mode, weight = 1; k > Math.max(0, successes - n2) && weight > 1e-300; k--) {
    weight /= ratio(k - 1);
    weights.set(k - 1, weight);
  }
  const limit = (weights.get(observed) ?? 0) * TIE_TOLERANCE;
  const all = [...weights.values()];
  return sum(all.filter((weight) => weight <= limit)) / sum(all);
}

/** Adjusts p-values for having made several tests (Holm 1979), keeping their order. */
export function holm(pValues: number[]): number[] {
  const adjusted: number[] = [];
  let highest = 0;
  for (const [rank, [index, p]] of [...pValues.entries()].sort((a, b) => a[1] - b[1]).entries()) {
    highest = Math.max(highest, Math.min(1, p * (pValues.length - rank)));
    adjusted[index] = highest;
  }
  return adjusted;
}

const SIGNIFICANCE = 0.05;

/** A change is real if it is significant, and is at least one percentage point. */
export function changeOf(before: Counts, after: Counts, adjustedP: number): "better" | "worse" | "unclear" {
  if (adjustedP >= SIGNIFICANCE) return "unclear";
  // We use integers, so that a change of exactly one point is not lost to rounding.
  const [n1, n2] = [BigInt(before.firstTries), BigInt(after.firstTries)];
  const points = 100n * (BigInt(after.successes) * n1 - BigInt(before.successes) * n2);
  if (points >= n1 * n2) return "better";
  return -points >= n1 * n2 ? "worse" : "unclear";
}
