// Collected failures -> the list of what recurs, with its fix, its advice and, under `--at`, whether it changed.

import { filled } from "../count/fills.js";
import { recurs, statedFix } from "../count/fix-counts.js";
import type { Group, Mistakes, Visit } from "../count/mistakes.js";
import { emptyGroup } from "../count/mistakes.js";
import type { Uses } from "../count/uses.js";
import { blameOfPattern } from "../diagnose/blame.js";
import { withoutEchoes } from "../diagnose/echoes.js";
import type { Topic } from "../diagnose/topic.js";
import type { Blame } from "../model/call.js";
import { BLAME_NAMES } from "../model/call.js";
import type { Counts } from "../model/counts.js";
import type { Options } from "../model/options.js";
import type { Example, Report, StatedFix } from "../model/report.js";
import { VERSION } from "../model/report.js";
import { isoTime } from "../text/time.js";
import { alphabetical } from "../text/words.js";
import { adviceFor } from "./advice.js";
import { changeOf } from "./compare.js";
import { fisher, holm } from "./stats.js";

/** A missing path is a mistake of its own if this many conversations looked for it. */
const CONVERSATIONS_FOR_A_PATH = 3;
const OTHER_PATHS: Topic = {
  key: "paths",
  pattern: "no such file or directory (various paths)",
  text: "",
  kind: "other",
};

export interface Side {
  affected: number;
  conversations: number;
}

export interface Mistake {
  pattern: string;
  blame: Blame;
  tools: string[];
  projects: string[];
  count: number;
  hidden: number;
  /** Null if the log names none. */
  conversations: number | null;
  from: string | null;
  to: string | null;
  fix: StatedFix | null;
  advice: string | null;
  examples: Example[];
  /** These four only under `--at`. */
  before?: Side;
  after?: Side;
  adjustedP?: number | null;
  change?: "better" | "worse" | "unclear" | "few";
}

export interface MistakeList {
  version: typeof VERSION;
  totals: Mistakes["totals"] & { conversations: number };
  mistakes: Mistake[];
  warnings: string[];
}

export function listMistakes(found: Mistakes, options: Options, warnings: string[]): MistakeList {
  const groups = withPathsPooled([...found.groups.values()], options.examples).filter(recurs);
  const mistakes = groups.map((group) => toMistake(group, found.uses, options.examples > 0));
  const trends = options.at === undefined ? [] : trendsOf(groups, found.conversations, options.at);
  const standing = ({ blame, fix, advice }: Mistake): number => (blame === "unknown" ? 2 : fix || advice ? 0 : 1);
  return {
    version: VERSION,
    totals: { conversations: found.conversations.size, ...found.totals },
    mistakes: mistakes
      .map((mistake, index) => ({ ...mistake, ...trends[index] }))
      .sort(
        (a, b) =>
          standing(a) - standing(b) ||
          (b.conversations ?? 0) - (a.conversations ?? 0) ||
          b.count - a.count ||
          alphabetical(a.pattern, b.pattern),
      ),
    warnings,
  };
}

/** Many unrelated missing paths would top the list and help nobody, so they are one group without a fix. */
function withPathsPooled(groups: Group[], maxExamples: number): Group[] {
  const pool = emptyGroup(OTHER_PATHS);
  const standsAlone = ({ topic, conversations, unnamed }: Group): boolean =>
    topic.kind !== "path" ||
    (topic.subject !== "<path>" && Math.max(conversations.size, unnamed) >= CONVERSATIONS_FOR_A_PATH);
  for (const group of groups.filter((one) => !standsAlone(one))) {
    for (const key of ["count", "unnamed", "hidden"] as const) pool[key] += group[key];
    for (const key of ["conversations", "tools"] as const) for (const name of group[key]) pool[key].add(name);
    for (const [project, first] of group.projects) pool.projects.set(project, first);
    for (const blame of BLAME_NAMES) pool.blames[blame] += group.blames[blame];
    [pool.from, pool.to] = [Math.min(pool.from, group.from), Math.max(pool.to, group.to)];
    pool.examples = [...pool.examples, ...group.examples].slice(0, maxExamples);
  }
  return [...groups.filter(standsAlone), pool];
}

function toMistake(group: Group, uses: Uses, showsValues: boolean): Mistake {
  const { topic, count, hidden, blames, examples } = group;
  const best = group.fixes.best();
  const hasTimes = group.from <= group.to;
  const pattern = showsValues
    ? (filled(topic.pattern, group.fills, count)?.pattern ?? topic.pattern)
    : withoutEchoes(topic.pattern, [
        ...group.echoes,
        ...(topic.subject && !group.tools.has(topic.subject) ? [topic.subject] : []),
      ]);
  const advice = adviceFor(group, best?.fix, uses, showsValues);
  return {
    pattern,
    blame: BLAME_NAMES.reduce((most, blame) => (blames[blame] > blames[most] ? blame : most)),
    tools: [...group.tools].sort(alphabetical),
    projects: [...group.projects.keys()].filter(Boolean).sort(alphabetical),
    count,
    hidden,
    conversations: group.conversations.size || null,
    from: hasTimes ? isoTime(group.from) : null,
    to: hasTimes ? isoTime(group.to) : null,
    fix: statedFix(best, showsValues),
    advice: advice && withoutEchoes(advice, group.echoes),
    examples,
  };
}

/** Over the conversations of a group's projects that called one of its tools, each on the side where it began. */
function trendsOf(
  groups: Group[],
  conversations: Map<string, Visit>,
  at: number,
): Pick<Mistake, "before" | "after" | "adjustedP" | "change">[] {
  const measured = groups.map((group) => {
    const [before, after] = [
      { affected: 0, conversations: 0 },
      { affected: 0, conversations: 0 },
    ];
    for (const [name, { began, project, tools }] of conversations) {
      if (began === Infinity || !group.projects.has(project) || ![...tools].some((tool) => group.tools.has(tool)))
        continue;
      const side = began < at ? before : after;
      side.conversations++;
      if (group.conversations.has(name)) side.affected++;
    }
    return { before, after };
  });
  // A conversation that was spared is a success, so that fewer affected is `better`.
  const spared = ({ affected, conversations }: Side): Counts => ({
    firstTries: conversations,
    successes: conversations - affected,
  });
  const tested = measured.filter(({ before, after }) => before.conversations > 0 && after.conversations > 0);
  const adjusted = holm(tested.map(({ before, after }) => fisher(spared(before), spared(after), 1)));
  const pOf = new Map(tested.map((sides, index) => [sides, adjusted[index] ?? 1]));
  return measured.map((sides) => {
    const adjustedP = pOf.get(sides) ?? null;
    return {
      ...sides,
      adjustedP,
      change: adjustedP === null ? "few" : changeOf(spared(sides.before), spared(sides.after), adjustedP),
    };
  });
}

/** For a log that is too large to follow each failure in: the commonest mistakes among the report's causes. */
export function mistakesAmongCauses({ tools }: Report): Mistake[] {
  const causes = tools.flatMap(({ tool, causes }) => causes.map((cause) => ({ ...cause, tool })));
  const nothingKnown = { projects: [], hidden: 0, conversations: null, from: null, to: null, fix: null, advice: null };
  return causes
    .filter(({ kind, pattern, count }) => count >= 3 && blameOfPattern(kind, pattern) === "mistake")
    .sort((a, b) => b.count - a.count)
    .map(({ pattern, tool, count, examples }) => ({
      ...nothingKnown,
      pattern,
      blame: "mistake",
      tools: [tool],
      count,
      examples,
    }));
}
