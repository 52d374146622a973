// The collected findings -> what `mistakes --json` prints.

import type { Finding } from "../count/finding.js";
import type { Findings } from "../count/findings.js";
import { recurs, sessionCount } from "../count/spread.js";
import type { Uses } from "../count/uses.js";
import type { Blame } from "../model/call.js";
import { BLAME_NAMES } from "../model/call.js";
import type { Options } from "../model/options.js";
import type { Example, StatedFix } from "../model/report.js";
import { VERSION } from "../model/report.js";
import { isoTime } from "../text/time.js";
import { alphabetical } from "../text/words.js";
import type { ProjectAdvice } from "./advice.js";
import { adviceByProject } from "./advice.js";
import type { BeforeAfter } from "./before-after.js";
import { beforeAndAfter } from "./before-after.js";
import { evidenceOf } from "./evidence.js";
import { regrouped } from "./regroup.js";

/** A finding, as it is listed. It has the keys of `BeforeAfter` only under `--at`. */
export interface Mistake extends Partial<BeforeAfter> {
  pattern: string;
  kind: "failure" | "refusal" | "routine";
  blame: Blame;
  tools: string[];
  /** Of its commands, those in the most sessions first. */
  programs: string[];
  projects: string[];
  count: number;
  hidden: number;
  /** Null if the log names none. */
  conversations: number | null;
  sessions: number;
  from: string | null;
  to: string | null;
  failed: string | null;
  worked: string | null;
  fix: StatedFix | null;
  /** The first of `adviceByProject`. */
  advice: string | null;
  adviceByProject: ProjectAdvice[];
  examples: Example[];
}

export interface MistakeList {
  version: typeof VERSION;
  totals: { conversations: number; calls: number; hidden: number } & Record<Blame, number>;
  mistakes: Mistake[];
  warnings: string[];
}

export function listMistakes(found: Findings, { examples, at }: Options, warnings: string[]): MistakeList {
  const findings = regrouped(found, examples).filter(recurs);
  const changes = at === undefined ? [] : beforeAndAfter(findings, found.conversations, at);
  const mistakes = findings.map((finding, index) => ({
    ...toMistake(finding, found.uses, examples > 0),
    ...changes[index],
  }));
  return {
    version: VERSION,
    totals: { conversations: found.conversations.size, ...found.totals },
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

function toMistake(finding: Finding, uses: Uses, showsValues: boolean): Mistake {
  const { count, hidden, blames, examples } = finding;
  const fix = finding.fixes.stated(showsValues);
  const { pattern, programs, failed, worked } = evidenceOf(finding, fix?.text, showsValues);
  const advised = adviceByProject(finding, uses, showsValues);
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
    worked,
    fix,
    advice: advised[0]?.advice ?? null,
    adviceByProject: advised,
    examples,
  };
}
