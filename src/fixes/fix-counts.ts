// Counts the fixes that were seen for one kind of failure. A single pair of calls shows the true fix only about 7 times
// in 10, so we state a fix only if it recurs.

import type { Call } from "../core/call.js";
import { merge } from "../core/merge.js";
import type { Fix } from "../diagnose/failed-call.js";
import type { StatedFix } from "../report/types.js";
import {
  countInSession,
  emptySessionCounts,
  recurs,
  SESSION_MERGE_RULES,
  type SessionCounts,
} from "./session-counts.js";

const MAX_FIXES = 200;

export class FixCounts {
  /** The number of failures that we followed to a success. */
  private followed = 0;
  /** A lower `rank` means a more exact way to say what changed. */
  private readonly fixes = new Map<string, SessionCounts & Fix & { rank: number }>();

  /** `fixes` are the ways to describe one retry, with the most exact first. */
  add(fixes: Fix[], failed: Call): void {
    this.followed++;
    const distinct = [...new Map(fixes.map((fix) => [fix.text, fix])).values()];
    for (const [rank, fix] of distinct.entries()) countInSession(this.entry(fix, rank), failed);
  }

  merge(other: FixCounts): this {
    this.followed += other.followed;
    for (const fix of other.fixes.values()) merge(this.entry(fix, fix.rank), fix, SESSION_MERGE_RULES);
    return this;
  }

  /** Returns the most exact fix that recurs and that holds for at least half of the failures that we followed. */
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
