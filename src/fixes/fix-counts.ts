// The fixes that were seen for one kind of failure. One pair of calls shows the true fix only 7 times in 10, so a fix
// is stated only if it recurs.

import type { Call } from "../core/call.js";
import type { StatedFix } from "../report/schema.js";
import type { Fix } from "./failed-call.js";
import { merge } from "./merge.js";
import type { Spread } from "./session-counts.js";
import { noSpread, recurs, SPREAD_RULES, spreadTo } from "./session-counts.js";

const MAX_FIXES = 200;

export class FixCounts {
  /** The failures that were followed to a success. */
  private followed = 0;
  /** `rank` is lower for a more exact way to say what changed. */
  private readonly fixes = new Map<string, Spread & Fix & { rank: number }>();

  /** `fixes` are those of one retry, the most exact first. */
  add(fixes: Fix[], failed: Call): void {
    this.followed++;
    for (const [rank, fix] of [...new Map(fixes.map((one) => [one.text, one])).values()].entries())
      spreadTo(this.entry(fix, rank), failed);
  }

  merge(other: FixCounts): this {
    this.followed += other.followed;
    for (const seen of other.fixes.values()) merge(this.entry(seen, seen.rank), seen, SPREAD_RULES);
    return this;
  }

  /** The most exact of those that recur, and hold for half of the failures that were followed. */
  stated(showsValues: boolean): StatedFix | null {
    const [best] = [...this.fixes.values()]
      .filter((seen) => recurs(seen) && 2 * seen.count >= this.followed)
      .sort((a, b) => a.rank - b.rank || b.count - a.count);
    if (!best) return null;
    return {
      text: showsValues ? best.text : best.bare,
      count: best.count,
      conversations: best.conversations.size || null,
    };
  }

  private entry({ text, bare }: Fix, rank: number): Spread {
    const seen = this.fixes.get(text) ?? { text, bare, rank, ...noSpread() };
    if (this.fixes.size < MAX_FIXES) this.fixes.set(text, seen);
    return seen;
  }
}
