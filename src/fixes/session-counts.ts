// How often something was seen, and how widely. One stuck task is no pattern.

import type { Call } from "../core/call.js";
import { sessionOf } from "../core/labels.js";
import { own } from "../text/excerpt.js";
import type { MergeRules } from "./merge.js";
import { added, united } from "./merge.js";

export interface Spread {
  count: number;
  conversations: Set<string>;
  sessions: Set<string>;
  /** Of `count`: in a log that names no conversation, where each call counts as a session. */
  unnamed: number;
}

export const noSpread = (): Spread => ({ count: 0, conversations: new Set(), sessions: new Set(), unnamed: 0 });

export function spreadTo(spread: Spread, call: Call): void {
  const { conversation } = call;
  spread.count++;
  if (conversation === undefined) spread.unnamed++;
  else if (!spread.conversations.has(conversation)) {
    spread.conversations.add(own(conversation));
    spread.sessions.add(own(sessionOf(call) ?? conversation));
  }
}

export const SPREAD_RULES: MergeRules<Spread> = {
  count: added,
  conversations: united,
  sessions: united,
  unnamed: added,
};

export function sessionCount({ sessions, unnamed }: Spread): number {
  return sessions.size + unnamed;
}

/** In two sessions or, in a log that names none, three times. */
export function recurs(spread: Spread): boolean {
  return spread.sessions.size >= 2 || sessionCount(spread) >= 3;
}
