// Calls in one conversation tend to fail together, so 100 of them tell us less than 100 independent calls would. The
// design effect measures how much less. To work it out, we count each row's first tries by conversation.
import { type Counts, sum } from "../core/counts.js";

/**
 * Beyond this many conversations, we pool them into this many groups. If conversations are independent, so are the
 * groups.
 */
const MAX_GROUPS = 1024;

export interface ConversationCounts {
  /** The key is the hash of a conversation's name. Once `pooled` is set, it is that hash modulo `MAX_GROUPS`. */
  groups: Map<number, Counts>;
  pooled: boolean;
}

export function emptyConversationCounts(): ConversationCounts {
  return { groups: new Map(), pooled: false };
}

export function addToConversation(into: ConversationCounts, hash: number, firstTries: number, successes: number): void {
  const key = into.pooled ? hash % MAX_GROUPS : hash;
  const counts = into.groups.get(key);
  if (counts) {
    counts.firstTries += firstTries;
    counts.successes += successes;
  } else into.groups.set(key, { firstTries, successes });
  if (into.groups.size > MAX_GROUPS) pool(into);
}

export function mergeConversations(into: ConversationCounts, from: ConversationCounts): ConversationCounts {
  if (from.pooled && !into.pooled) pool(into);
  for (const [hash, { firstTries, successes }] of from.groups) addToConversation(into, hash, firstTries, successes);
  return into;
}

function pool(conversations: ConversationCounts): void {
  const { groups } = conversations;
  conversations.groups = new Map();
  conversations.pooled = true;
  mergeConversations(conversations, { groups, pooled: false });
}

/** How many times larger the rate's variance is than if calls were independent (Kish 1965). At least 1. */
export function designEffect({ groups }: ConversationCounts): number {
  // Sorted, so that the floating-point sum does not depend on the order of the log.
  const all = [...groups].sort(([a], [b]) => a - b).map(([, counts]) => counts);
  const n = sum(all.map(({ firstTries }) => firstTries));
  const p = sum(all.map(({ successes }) => successes)) / n;
  const spread = sum(all.map(({ firstTries, successes }) => (successes - p * firstTries) ** 2));
  const effect = ((all.length / (all.length - 1)) * spread) / (p * (1 - p) * n);
  return Number.isFinite(effect) ? Math.max(1, effect) : 1;
}
