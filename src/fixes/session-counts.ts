// Counts how often something was seen, and in how many sessions. Many failures in one stuck session are not a pattern.
import type { Call } from "../core/call.js";
import { sessionOf } from "../core/labels.js";
import { add, type MergeRules, union } from "../core/merge.js";
import { copyString } from "../text/excerpt.js";

export interface SessionCounts {
  count: number;
  conversations: Set<string>;
  sessions: Set<string>;
  /** How many of them were in a log that names no conversations. Each of those counts as a session. */
  unnamed: number;
}

export const emptySessionCounts = (): SessionCounts => ({
  count: 0,
  conversations: new Set(),
  sessions: new Set(),
  unnamed: 0,
});

export function countInSession(counts: SessionCounts, call: Call): void {
  const { conversation } = call;
  counts.count++;
  if (conversation === undefined) counts.unnamed++;
  else if (!counts.conversations.has(conversation)) {
    counts.conversations.add(copyString(conversation));
    counts.sessions.add(copyString(sessionOf(call) ?? conversation));
  }
}

export const SESSION_MERGE_RULES: MergeRules<SessionCounts> = {
  count: add,
  conversations: union,
  sessions: union,
  unnamed: add,
};

export function sessionCount({ sessions, unnamed }: SessionCounts): number {
  return sessions.size + unnamed;
}

/** Whether it was seen in two sessions or, in a log that names none, three times. */
export function recurs(counts: SessionCounts): boolean {
  return counts.sessions.size >= 2 || sessionCount(counts) >= 3;
}
