// The fixes that were seen for one kind of failure. One pair of calls shows the true fix only 7 times in 10, so a fix
// is stated only if it recurs.

import type { Call } from "../core/call.js";
import { merge } from "../core/merge.js";
import type { StatedFix } from "../report/types.js";
import type { Fix } from "./describe-failure.js";
import {
  countInSession,
  emptySessionCounts,
  recurs,
  SESSION_MERGE_RULES,
  type SessionCounts,
} from "./session-counts.js";

const MAX_FIXES = 200;

export class FixCounts {
  /** The failures that were followed to a success. */
  private followed = 0;
  /** `rank` is lower for a more exact way to say what changed. */
  private readonly fixes = new Map<string, SessionCounts & Fix & { rank: number }>();

  /** `fixes` are those of one retry, the most exact first. */
  add(fixes: Fix[], failed: Call): void {
    this.followed++;
    for (const [rank, fix] of [...new Map(fixes.map((one) => [one.text, one])).values()].entries())
      countInSession(this.entry(fix, rank), failed);
  }

  merge(other: FixCounts): this {
    this.followed += other.followed;
    for (const fix of other.fixes.values()) merge(this.entry(fix, fix.rank), fix, SESSION_MERGE_RULES);
    return this;
  }

  /** The most exact of those that recur, and hold for half of the failures that were followed. */
  commonFix(showsValues: boolean): StatedFix | null {
    const [best] = [...this.fixes.values()]
      .filter((fix) => recurs(fix) && 2 * fix.count >= this.followed)
      .sort((a, b) => a.rank - b.rank || b.count - a.count);
    if (!best) return null;
    return {
      text: showsValues ? best.text : best.withoutValues,
      count: best.count,
      conversations: best.conversations.size || null,
    };
  }

  private entry({ text, withoutValues }: Fix, rank: number): SessionCounts {
    const fix = this.fixes.get(text) ?? { text, withoutValues, rank, ...emptySessionCounts() };
    if (this.fixes.size < MAX_FIXES) this.fixes.set(text, fix);
    return fix;
  }
}
