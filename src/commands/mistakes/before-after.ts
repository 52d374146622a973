// `mistakes --at` asks whether a finding affects fewer conversations after a given time than before it.

import type { Counts } from "../../core/counts.js";
import { changeOf, fisher, holm } from "../../core/stats.js";
import type { ConversationInfo } from "./collect.js";
import type { Finding } from "./finding.js";
import type { AffectedConversations, BeforeAfter } from "./types.js";

/**
 * For each finding, we look at the conversations in its projects that called one of its tools. A conversation is on the
 * side where it began.
 */
export function beforeAndAfter(
  findings: Finding[],
  conversations: Map<string, ConversationInfo>,
  at: number,
): BeforeAfter[] {
  const exposure = exposedConversations(conversations, at);
  const measured = findings.map((finding) => {
    const affected = countBySide(
      [...finding.conversations]
        .flatMap((name) => conversations.get(name) ?? [])
        .filter(({ project }) => finding.projects.has(project)),
      at,
    );
    const exposed = exposure(finding);
    return {
      before: { affected: affected.before, conversations: exposed.before },
      after: { affected: affected.after, conversations: exposed.after },
    };
  });
  const tested = measured.filter(({ before, after }) => before.conversations > 0 && after.conversations > 0);
  const adjusted = holm(tested.map(({ before, after }) => fisher(asRate(before), asRate(after), 1)));
  const pOf = new Map(tested.map((sides, index) => [sides, adjusted[index] ?? 1]));
  return measured.map((sides) => {
    const adjustedP = pOf.get(sides) ?? null;
    const change = adjustedP === null ? "few" : changeOf(asRate(sides.before), asRate(sides.after), adjustedP);
    return { ...sides, adjustedP, change };
  });
}

/** A conversation without the finding counts as a success, so that fewer affected conversations is `better`. */
function asRate({ affected, conversations }: AffectedConversations): Counts {
  return { firstTries: conversations, successes: conversations - affected };
}

type CountsBySide = { before: number; after: number };

/** A conversation without a time is on neither side. */
function countBySide(conversations: ConversationInfo[], at: number): CountsBySide {
  const before = conversations.filter(({ began }) => began < at).length;
  return { before, after: conversations.filter(({ began }) => began < Infinity).length - before };
}

/**
 * Returns a function that counts the conversations which could have had a finding. Many findings have the same projects
 * and tools, so it remembers its answers.
 */
function exposedConversations(
  conversations: Map<string, ConversationInfo>,
  at: number,
): (finding: Finding) => CountsBySide {
  const byPlace = new Map<string, ConversationInfo[]>();
  for (const conversation of conversations.values()) {
    for (const tool of conversation.tools) {
      const there = byPlace.get(`${conversation.project}\0${tool}`) ?? [];
      byPlace.set(`${conversation.project}\0${tool}`, there);
      there.push(conversation);
    }
  }
  const known = new Map<string, CountsBySide>();
  return ({ projects, tools }) => {
    const places = [...projects].flatMap((project) => [...tools].map((tool) => `${project}\0${tool}`)).sort();
    const key = places.join("\n");
    const exposed =
      known.get(key) ?? countBySide([...new Set(places.flatMap((place) => byPlace.get(place) ?? []))], at);
    known.set(key, exposed);
    return exposed;
  };
}
