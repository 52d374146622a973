// Lays out the findings as a page.

import { sum } from "../../core/counts.js";
import type { Options } from "../../core/options/table.js";
import { BLAME_NAMES } from "../../core/outcome.js";
import { pValue } from "../../render/figures.js";
import { type FindingView, type Page, pageWithoutTable } from "../../render/page.js";
import { blameSplit, leftOutNote, periodNote } from "../../report/notes.js";
import type { Report } from "../../report/types.js";
import { MONTHS } from "../../text/time.js";
import { alphabetical, formatCount, listSome, plural } from "../../text/words.js";
import type { Mistake, MistakeList } from "./types.js";

const MISTAKES_SHOWN = 10;

/** The routine findings are listed only if there are no others. */
export function worthListing(mistakes: Mistake[]): Mistake[] {
  const others = mistakes.filter(({ kind }) => kind !== "routine");
  return others.length > 0 ? others : mistakes;
}

export function mistakesPage(list: MistakeList, report: Report, { top, at }: Pick<Options, "top" | "at">): Page {
  const { totals } = list;
  const mistakes = worthListing(list.mistakes);
  const shown = mistakes.slice(0, top ?? MISTAKES_SHOWN);
  const failures = sum(BLAME_NAMES.map((blame) => totals[blame]));
  const where = totals.conversations > 0 ? ` in ${plural(totals.conversations, "conversation")}` : "";
  const hidden =
    totals.hidden > 0
      ? ` ${plural(totals.hidden, "of them counts as a success", "of them count as successes")}, since a pipe or the like hid the exit code.`
      : "";
  const more = mistakes.length - shown.length;
  return {
    ...pageWithoutTable("What keeps going wrong"),
    adviceLists: adviceLists(mistakes.slice(0, top)),
    findings: { items: shown.map(findingView) },
    footnotes: [
      ...(mistakes.length === 0 && totals.calls > 0
        ? ["Nothing recurs: no mistake was seen in two sessions or, where the log names none, three times."]
        : []),
      ...(more > 0 ? [`${plural(more, "more recurs", "more recur")}: --top ${mistakes.length} lists all.`] : []),
      ...routineNote(list.mistakes.slice(mistakes.length)),
      `${formatCount(failures)} of ${plural(totals.calls, "call")}${where} failed${failures > 0 ? `: ${blameSplit(totals)}` : ""}.${hidden}`,
      ...(at === undefined
        ? []
        : ['A conversation is on the side where it began. ~ is too little evidence, which is not "unchanged".']),
      ...periodNote(report),
      ...leftOutNote(report, "noRetry"),
    ],
    alerts: list.warnings,
  };
}

function adviceLists(mistakes: Mistake[]): NonNullable<Page["adviceLists"]> {
  const byProject = new Map<string | null, Set<string>>();
  for (const { project, advice } of mistakes.flatMap(({ adviceByProject }) => adviceByProject))
    byProject.set(project, (byProject.get(project) ?? new Set<string>()).add(advice));
  return Array.from(byProject, ([project, sentences]) => ({ project, sentences: [...sentences] })).sort((a, b) =>
    alphabetical(a.project ?? "", b.project ?? ""),
  );
}

function routineNote(routines: Mistake[]): string[] {
  const [commonest] = [...routines].sort((a, b) => b.count - a.count);
  if (!commonest) return [];
  const failures = plural(sum(routines.map(({ count }) => count)), "routine failure");
  return [`Not listed: ${failures}, such as "${firstSentence(commonest.pattern)}". --json has them.`];
}

/** A message's second sentence is its own advice. */
function firstSentence(pattern: string): string {
  return pattern.replace(/(?<=[a-z]{2})\. [A-Z].*/, "");
}

export function findingView(mistake: Mistake): FindingView {
  const { pattern, kind, blame, tools, programs, projects, count, hidden, conversations, sessions, to, advice } =
    mistake;
  const place = mistake.failedAt ?? mistake.examples[0];
  // A command's pattern names its program, which says more than the shell tool's name.
  const isNamed =
    programs.length > 0 || tools.some((tool) => pattern.endsWith(`: ${tool}`) || pattern.startsWith(`${tool} `));
  const last = to === null ? undefined : new Date(to);
  return {
    heading: (isNamed ? "" : `${listSome(tools)}: `) + (kind === "refusal" ? pattern : firstSentence(pattern)),
    count: `${conversations ? `${plural(sessions, "session")}, ` : ""}${plural(count, "time")}${hidden > 0 ? ` (${formatCount(hidden)} hidden)` : ""}`,
    where: [
      ...(kind === "refusal"
        ? ["refused"]
        : blame === "mistake"
          ? []
          : [blame === "unknown" ? "blame unknown" : blame]),
      ...(projects.length > 0 ? [listSome(projects, 2)] : []),
      ...(last ? [`last seen ${last.getDate()} ${MONTHS[last.getMonth()]}`] : []),
    ],
    example: place && `${place.file}:${place.line}`,
    facts: [...evidenceFacts(mistake), ...trendOf(mistake)],
    advice,
  };
}

function evidenceFacts({
  failed,
  worked,
  fix,
  conversations,
  adviceByProject: [advised],
}: Mistake): FindingView["facts"] {
  const { tested } = advised ?? {};
  const users = tested && plural(tested.sessions, conversations ? "session" : "call");
  return [
    ...(failed ? [{ label: "failed", text: failed, isCode: true }] : []),
    ...(worked ? [{ label: "worked", text: worked, isCode: true }] : []),
    ...(fix ? [{ label: "fix", text: fix.text, aside: `(${plural(fix.count, "time")})`, isCode: true }] : []),
    ...(tested
      ? [{ label: "tested", text: `failed in ${formatCount(tested.failed)} of the ${users} that used it` }]
      : []),
  ];
}

function trendOf({ before, after, adjustedP, change }: Mistake): FindingView["facts"] {
  if (!before || !after) return [];
  const test = typeof adjustedP === "number" ? `(p ${pValue(adjustedP)})` : "(too few to test)";
  const text = `${before.affected} of ${plural(before.conversations, "conversation")} before, ${after.affected} of ${after.conversations} after`;
  return [{ label: change === "better" || change === "worse" ? change : "~", text, aside: test }];
}
