// Turns the collected findings into what `mistakes --json` prints.

import type { Options } from "../../core/options/table.js";
import { BLAME_NAMES } from "../../core/outcome.js";
import { recurs, sessionCount } from "../../fixes/session-counts.js";
import { REPORT_VERSION } from "../../report/types.js";
import { isoTime } from "../../text/time.js";
import { alphabetical } from "../../text/words.js";
import { adviceByProject } from "./advice.js";
import { beforeAndAfter } from "./before-after.js";
import type { ConversationInfo, MistakesCollector } from "./collect.js";
import { evidenceOf } from "./evidence.js";
import type { Finding } from "./finding.js";
import { regrouped } from "./regroup.js";
import type { SuccessCounts } from "./success-counts.js";
import type { Mistake, MistakeList } from "./types.js";

export function listMistakes(collector: MistakesCollector, { examples, at }: Options, warnings: string[]): MistakeList {
  const findings = regrouped(collector, examples).filter(recurs);
  const changes = at === undefined ? [] : beforeAndAfter(findings, collector.conversations, at);
  const mistakes = findings.map((finding, index) => ({
    ...toMistake(finding, collector.successes, examples > 0),
    ...changes[index],
  }));
  const distinct = (pick: (info: ConversationInfo) => string): string[] =>
    [...new Set(Array.from(collector.conversations.values(), pick))].filter(Boolean);
  return {
    version: REPORT_VERSION,
    projects: distinct(({ project }) => project).sort(alphabetical),
    totals: {
      conversations: collector.conversations.size,
      sessions: distinct(({ session }) => session).length,
      ...collector.totals,
    },
    mistakes: mistakes.sort(
      (a, b) =>
        Number(a.kind === "routine") - Number(b.kind === "routine") ||
        b.sessions - a.sessions ||
        b.count - a.count ||
        alphabetical(a.pattern, b.pattern),
    ),
    warnings,
  };
}

function toMistake(finding: Finding, successes: SuccessCounts, showsValues: boolean): Mistake {
  const { count, hidden, blames, examples } = finding;
  const fix = finding.fixes.commonFix(showsValues);
  const { pattern, programs, failed, failedAt, worked } = evidenceOf(finding, fix?.text, showsValues);
  const advised = adviceByProject(finding, successes, showsValues);
  const hasTimes = finding.from <= finding.to;
  return {
    pattern,
    kind: finding.isRoutine ? "routine" : finding.rule.isRefusal ? "refusal" : "failure",
    blame: BLAME_NAMES.reduce((most, blame) => (blames[blame] > blames[most] ? blame : most)),
    tools: [...finding.tools].sort(alphabetical),
    programs,
    projects: [...finding.projects].filter(Boolean).sort(alphabetical),
    count,
    hidden,
    conversations: finding.conversations.size || null,
    sessions: sessionCount(finding),
    from: hasTimes ? isoTime(finding.from) : null,
    to: hasTimes ? isoTime(finding.to) : null,
    failed,
    failedAt,
    worked,
    fix,
    advice: advised[0]?.advice ?? null,
    adviceByProject: advised,
    examples,
  };
}
