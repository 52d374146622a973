// The fixes that were seen for one kind of failure. One pair of calls shows the true fix only 7 times in 10, so a fix
// is stated only if it recurs.

import type { Fix } from "../diagnose/fixes/fix.js";
import type { StatedFix } from "../model/report.js";
import { own } from "../text/excerpt.js";

const MAX_FIXES = 200;

/** How often something was seen, and in which of the conversations that the log names. */
export interface Spread {
  count: number;
  conversations: Set<string>;
  /** Of `count`: in no named conversation. */
  unnamed: number;
}

export const noSpread = (): Spread => ({ count: 0, conversations: new Set(), unnamed: 0 });

export function spreadTo(spread: Spread, conversation: string | undefined): void {
  spread.count++;
  if (conversation === undefined) spread.unnamed++;
  else if (!spread.conversations.has(conversation)) spread.conversations.add(own(conversation));
}

/** In two conversations or, in a log that names none, three times. One stuck task is no pattern. */
export function recurs({ conversations, unnamed }: Spread): boolean {
  return conversations.size >= 2 || unnamed >= 3;
}

export class FixCounts {
  /** The failures that were followed to a success. */
  private followed = 0;
  private readonly fixes = new Map<string, Spread & { fix: Fix; rank: number }>();

  add(fixes: Fix[], conversation: string | undefined): void {
    this.followed++;
    for (const [rank, fix] of [...new Map(fixes.map((one) => [one.text, one])).values()].entries()) {
      const seen = this.fixes.get(fix.text) ?? { ...noSpread(), fix, rank };
      if (this.fixes.size < MAX_FIXES) this.fixes.set(fix.text, seen);
      spreadTo(seen, conversation);
    }
  }

  /** Of the fixes that recur and hold for half of the failures that were followed: the most exact, then the commonest. */
  best(): (Spread & { fix: Fix }) | undefined {
    const stated = [...this.fixes.values()].filter((seen) => recurs(seen) && 2 * seen.count >= this.followed);
    return stated.sort(
      (a, b) =>
        Number(a.fix.text === a.fix.bare && a.rank > 0) - Number(b.fix.text === b.fix.bare && b.rank > 0) ||
        b.count - a.count ||
        a.rank - b.rank,
    )[0];
  }
}

/** As a report holds it. */
export function statedFix(best: ReturnType<FixCounts["best"]>, showsValues: boolean): StatedFix | null {
  if (!best) return null;
  return {
    text: showsValues ? best.fix.text : best.fix.bare,
    count: best.count,
    conversations: best.conversations.size || null,
  };
}
