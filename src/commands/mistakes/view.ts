import { sum } from "../../core/counts.js";
import { groupBy } from "../../core/groups.js";
import { projectOf } from "../../core/labels.js";
import { BLAME_NAMES } from "../../core/outcome.js";
import { MIN_SESSIONS } from "../../diagnose/advice/evidence.js";
import { withEllipses } from "../../render/figures.js";
import { type Item, type List, type Page, type Part, paragraph, type RuleList } from "../../render/page.js";
import { blameSplit } from "../../report/notes.js";
import { leftOutSentences, methodParagraph, periodSuffix } from "../../report/summary-text.js";
import type { Report } from "../../report/types.js";
import { formatCount, listSome, plural } from "../../text/words.js";
import type { ViewOptions } from "../shared/context.js";
import { findingFacts } from "./finding-facts.js";
import type { Mistake, MistakeList, ProjectAdvice } from "./types.js";

// Lays out the findings as a page: the rules first, under their projects, and then what has no rule.

const FINDINGS_SHOWN = 10;

/** `here` is the folder that the user stands in. Its project comes first. */
export function mistakesPage(list: MistakeList, report: Report, view: ViewOptions, here: string): Page {
  const { sessions, calls } = list.totals;
  const listed = worthListing(list.mistakes);
  const scope = `in ${sessions > 0 ? plural(sessions, "session") : plural(calls, "call")}${inProjects(list)}${periodSuffix(report)}`;
  const headline =
    listed.length > 0
      ? `${plural(listed.length, "problem keeps", "problems keep")} coming back ${scope}.`
      : `No problem keeps coming back ${scope}.`;
  const hasRules = listed.some(({ advice }) => advice);
  return {
    title: "What keeps going wrong",
    ruleLists: ruleLists(listed.filter(({ advice }) => advice).slice(0, view.top), here),
    parts: [
      paragraph([
        projectPrefix(list) + headline,
        listed.length === 0 &&
          calls > 0 &&
          "A problem is listed once it is seen in two sessions or, if the log has no sessions, three times.",
        view.at !== undefined &&
          list.totals.conversations > sessions &&
          "In the counts before and after, each subagent is a session of its own.",
        ...leftOutSentences(report, ["retries", "noRetry", "denied", "cancelled", "noResult"]),
      ]),
      ...findingParts(list.mistakes, view, here),
      paragraph(view.verbose ? [failureTotals(list)] : [], "dim"),
      methodParagraph(report, view, "noRetry"),
    ],
    next: [
      ...(listed.length > 0 && !view.verbose && !view.isDocument
        ? [{ label: "Errors, dates and log lines", command: view.commandLine(["mistakes"], ["--verbose"]) }]
        : []),
      ...(hasRules
        ? [{ label: "Only the rules, to paste", command: view.commandLine(["mistakes"], ["--advice"]) }]
        : []),
    ],
  };
}

/**
 * Most findings from only two sessions are chance, and the routine ones teach nothing. They are listed only if there
 * are no others.
 */
export function worthListing(mistakes: Mistake[]): Mistake[] {
  const lessons = mistakes.filter(({ kind }) => kind !== "routine");
  const recurring = lessons.filter(({ sessions }) => sessions >= MIN_SESSIONS);
  return [recurring, lessons].find(({ length }) => length > 0) ?? mistakes;
}

export function findingParts(mistakes: Mistake[], view: ViewOptions, here: string): Part[] {
  const listed = worthListing(mistakes);
  const rulesFirst = listed.toSorted((a, b) => Number(a.advice === null) - Number(b.advice === null));
  const shown = rulesFirst.slice(0, view.top ?? FINDINGS_SHOWN);
  const isRefusal = ({ kind }: Mistake): boolean => kind === "refusal";
  const withoutRule = shown.filter(({ advice }) => advice === null);
  const others = withoutRule.filter((one) => !isRefusal(one));
  const byProject = rulesByProject(shown, here);
  const compactList = (title: string, some: Mistake[]): List => ({
    kind: "list",
    style: "compact",
    title,
    items: some.map((one) => findingItem(one, undefined, view)),
  });
  return [
    ...byProject.map(
      ({ project, rules }): List => ({
        kind: "list",
        style: "numbered",
        title: `${plural(rules.length, "rule")} for AGENTS.md${byProject.length > 1 && project ? ` in ${project}` : ""}`,
        items: rules.map(({ mistake, advice }) => findingItem(mistake, advice, view)),
      }),
    ),
    compactList(`${others.length === 1 ? "This has" : "These have"} no proven rule:`, others),
    compactList("Refused by a hook, a rule or a person:", withoutRule.filter(isRefusal)),
    paragraph(notShown(mistakes, listed, shown.length), "dim"),
  ];
}

function rulesByProject(
  mistakes: Mistake[],
  here: string,
): { project: string | null; rules: { mistake: Mistake; advice: ProjectAdvice }[] }[] {
  const rules = mistakes.flatMap((mistake) => mistake.adviceByProject.map((advice) => ({ mistake, advice })));
  const isHere = (project: string): boolean => project === projectOf(here) || here.split(/[\\/]/).includes(project);
  return groupBy(rules, ({ advice }) => advice.project ?? "")
    .sort((a, b) => Number(b.key !== "" && isHere(b.key)) - Number(a.key !== "" && isHere(a.key)))
    .map(({ key, items }) => ({ project: key || null, rules: items }));
}

export function ruleLists(mistakes: Mistake[], here: string): RuleList[] {
  return rulesByProject(mistakes, here).map(({ project, rules }) => ({
    project,
    sentences: [...new Set(rules.map(({ advice }) => advice.advice))],
  }));
}

function notShown(all: Mistake[], listed: Mistake[], shown: number): (string | false)[] {
  const isListed = new Set(listed);
  const folded = all.filter((one) => !isListed.has(one));
  const twice = folded.filter(({ kind }) => kind !== "routine").length;
  const slips = sum(folded.map(({ kind, count }) => (kind === "routine" ? count : 0)));
  const left = [
    twice > 0 && `${plural(twice, "problem")} seen in only two sessions`,
    slips > 0 && `${plural(slips, "everyday slip")}, such as a wrong path`,
  ];
  return [
    listed.length > shown &&
      `${plural(listed.length - shown, "more is", "more are")} not shown. Add --top ${listed.length} to see them all.`,
    folded.length > 0 && `--json also has ${left.filter(Boolean).join(", and ")}.`,
  ];
}

function failureTotals({ totals }: MistakeList): string {
  const failures = sum(BLAME_NAMES.map((blame) => totals[blame]));
  const hidden = totals.hidden > 0 ? ` Of these, ${formatCount(totals.hidden)} exited 0, as in \`cmd | tail\`.` : "";
  return `${formatCount(failures)} of ${plural(totals.calls, "call")} failed${failures > 0 ? `: ${blameSplit(totals)}` : ""}.${hidden}`;
}

/** Returns `shop: ` if all the sessions are of that project. */
export function projectPrefix({ projects }: MistakeList): string {
  return projects.length === 1 ? `${projects[0]}: ` : "";
}

export function inProjects({ projects }: MistakeList): string {
  return projects.length > 1 ? ` of ${plural(projects.length, "project")}` : "";
}

/** A finding has this one count, wherever it is shown. */
export function sessionsText({ sessions, conversations }: Mistake): string {
  return plural(sessions, conversations === null ? "time" : "session");
}

export function headingOf({ pattern, kind, tools, programs }: Mistake): string {
  // A command's pattern names its program, which says more than the shell tool's name.
  const isNamed =
    programs.length > 0 || tools.some((tool) => pattern.endsWith(`: ${tool}`) || pattern.startsWith(`${tool} `));
  // A message's second sentence is its own advice.
  const text = kind === "refusal" ? pattern : pattern.replace(/(?<=[a-z]{2})\. [A-Z].*/, "");
  return (isNamed ? "" : `${listSome(tools)}: `) + withEllipses(text).replace(/:$/, "");
}

function findingItem(mistake: Mistake, advice: ProjectAdvice | undefined, view: ViewOptions): Item {
  const facts = findingFacts(mistake, advice, view.verbose || view.isDocument);
  if (!advice) return { count: sessionsText(mistake), heading: headingOf(mistake), facts };
  const error = view.verbose || view.isDocument ? [{ label: "error", text: headingOf(mistake), isQuoted: true }] : [];
  return { heading: advice.advice, aside: sessionsText(mistake), facts: [...error, ...facts] };
}
