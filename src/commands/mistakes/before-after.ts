// `mistakes --at`: whether a finding affects fewer conversations after a time than before it.

import type { Counts } from "../../core/counts.js";
import { fisher, holm } from "../../core/stats.js";
import { changeOf } from "../compare/result.js";
import type { Visit } from "./collect.js";
import type { Finding } from "./finding.js";
import type { BeforeAfter, Side } from "./types.js";

/** Over the conversations of a finding's projects that called one of its tools, each on the side where it began. */
export function beforeAndAfter(findings: Finding[], visits: Map<string, Visit>, at: number): BeforeAfter[] {
  const exposure = exposureIn(visits, at);
  const measured = findings.map((finding) => {
    const affected = split(
      [...finding.conversations]
        .flatMap((name) => visits.get(name) ?? [])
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
  const adjusted = holm(tested.map(({ before, after }) => fisher(spared(before), spared(after), 1)));
  const pOf = new Map(tested.map((sides, index) => [sides, adjusted[index] ?? 1]));
  return measured.map((sides) => {
    const adjustedP = pOf.get(sides) ?? null;
    const change = adjustedP === null ? "few" : changeOf(spared(sides.before), spared(sides.after), adjustedP);
    return { ...sides, adjustedP, change };
  });
}

/** A conversation that was spared is a success, so that fewer affected is `better`. */
function spared({ affected, conversations }: Side): Counts {
  return { firstTries: conversations, successes: conversations - affected };
}

type Split = { before: number; after: number };

/** A conversation without a time is on neither side. */
function split(visits: Visit[], at: number): Split {
  const before = visits.filter(({ began }) => began < at).length;
  return { before, after: visits.filter(({ began }) => began < Infinity).length - before };
}

/** Counts the conversations that could have had a finding. Many findings share their projects and tools, and so the count. */
function exposureIn(visits: Map<string, Visit>, at: number): (finding: Finding) => Split {
  const byPlace = new Map<string, Visit[]>();
  for (const visit of visits.values()) {
    for (const tool of visit.tools) {
      const there = byPlace.get(`${visit.project}\0${tool}`) ?? [];
      byPlace.set(`${visit.project}\0${tool}`, there);
      there.push(visit);
    }
  }
  const known = new Map<string, Split>();
  return ({ projects, tools }) => {
    const places = [...projects].flatMap((project) => [...tools].map((tool) => `${project}\0${tool}`)).sort();
    const key = places.join("\n");
    const exposed = known.get(key) ?? split([...new Set(places.flatMap((place) => byPlace.get(place) ?? []))], at);
    known.set(key, exposed);
    return exposed;
  };
}
