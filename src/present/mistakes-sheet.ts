// What keeps going wrong, as a sheet.

import type { Mistake, MistakeList } from "../analyze/mistakes.js";
import { isShellTool } from "../diagnose/shell/command.js";
import type { Blame } from "../model/call.js";
import { BLAME_NAMES } from "../model/call.js";
import { sum } from "../model/counts.js";
import type { Options } from "../model/options.js";
import type { Report } from "../model/report.js";
import { number, plural, someOf } from "../text/words.js";
import { pValue } from "./figures.js";
import { leftOutNote, periodNote } from "./notes.js";
import type { Lesson, Sheet } from "./sheet.js";
import { tableless } from "./sheet.js";

const MISTAKES_SHOWN = 10;
const MONTHS = "Jan Feb Mar Apr May Jun Jul Aug Sep Oct Nov Dec".split(" ");

export function mistakesSheet(
  list: MistakeList,
  report: Report,
  { top = MISTAKES_SHOWN, at }: Pick<Options, "top" | "at">,
): Sheet {
  const { totals, mistakes } = list;
  const failures = sum(BLAME_NAMES.map((blame) => totals[blame]));
  const where = totals.conversations > 0 ? ` in ${plural(totals.conversations, "conversation")}` : "";
  const hidden = totals.hidden > 0 ? ` ${number(totals.hidden)} of them exited 0, hidden by a pipe, ; or ||.` : "";
  const more = mistakes.length - top;
  return {
    ...tableless("What keeps going wrong"),
    lessons: { items: mistakes.slice(0, top).map(lessonOf) },
    notes: [
      ...(mistakes.length === 0 && totals.calls > 0
        ? ["Nothing recurs: no mistake was seen in two conversations or, where the log names none, three times."]
        : []),
      ...(more > 0 ? [`${plural(more, "more recurs", "more recur")}: --top ${mistakes.length} lists all.`] : []),
      `${number(failures)} of ${plural(totals.calls, "call")}${where} failed${failures > 0 ? `: ${blameSplit(totals)}` : ""}.${hidden}`,
      ...(at === undefined
        ? []
        : ['A conversation is on the side where it began. ~ is too little evidence, which is not "unchanged".']),
      ...periodNote(report),
      ...leftOutNote(report, "noRetry"),
    ],
    alerts: list.warnings,
  };
}

export function blameSplit(blames: Record<Blame, number>): string {
  const parts = BLAME_NAMES.filter((blame) => blames[blame] > 0);
  return parts
    .map((blame) => (blame === "mistake" ? plural(blames.mistake, "mistake") : `${number(blames[blame])} ${blame}`))
    .join(", ");
}

export function lessonOf(mistake: Mistake): Lesson {
  const {
    pattern,
    blame,
    tools,
    projects,
    count,
    hidden,
    conversations,
    to,
    fix,
    advice,
    examples: [example],
  } = mistake;
  // A command's pattern names its program, which says more than the shell tool's name.
  const named =
    tools.every(isShellTool) || tools.some((tool) => pattern.endsWith(`: ${tool}`) || pattern.startsWith(`${tool} `))
      ? ""
      : `${someOf(tools)}: `;
  const last = to === null ? undefined : new Date(to);
  return {
    // A second sentence is the message's own advice.
    heading: named + pattern.replace(/(?<=[a-z]{2})\. [A-Z].*/, ""),
    count: `${conversations ? `${plural(conversations, "conversation")}, ` : ""}${plural(count, "time")}${hidden > 0 ? ` (${number(hidden)} hidden)` : ""}`,
    where: [
      ...(blame === "mistake" ? [] : [blame === "unknown" ? "blame unknown" : blame]),
      ...(projects.length > 0 ? [someOf(projects, 2)] : []),
      ...(last ? [`last seen ${last.getDate()} ${MONTHS[last.getMonth()]}`] : []),
    ],
    example: example && `${example.file}:${example.line}`,
    facts: [
      ...(fix ? [{ label: "worked", text: fix.text, aside: `(${plural(fix.count, "time")})` }] : []),
      ...trendOf(mistake),
    ],
    advice,
  };
}

function trendOf({ before, after, adjustedP, change }: Mistake): Lesson["facts"] {
  if (!before || !after) return [];
  const test = typeof adjustedP === "number" ? `(p ${pValue(adjustedP)})` : "(too few to test)";
  const text = `${before.affected} of ${plural(before.conversations, "conversation")} before, ${after.affected} of ${after.conversations} after`;
  return [{ label: change === "better" || change === "worse" ? change : "~", text, aside: test }];
}
