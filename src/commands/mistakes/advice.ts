// Gets a finding's advice for each project. The finding's rule writes the sentence, from that project's failures and
// what worked there.

import { groupFailures, MIN_SESSIONS, sessionsIn } from "../../diagnose/advice/evidence.js";
import { SUCCESS_KEY } from "../../diagnose/advice/what-worked.js";
import type { FailedCall } from "../../diagnose/failed-call.js";
import { adviseRespelling } from "../../diagnose/rules/respelt-command.js";
import type { Finding } from "./finding.js";
import type { SuccessCounts } from "./success-counts.js";
import type { ProjectAdvice } from "./types.js";

/** The project with the most sessions comes first. */
export function adviceByProject(
  { rule, kept, isRoutine }: Finding,
  successes: SuccessCounts,
  showsValues: boolean,
): ProjectAdvice[] {
  if (isRoutine || rule.isRefusal) return [];
  return groupFailures(kept, ({ project }) => project).flatMap(({ value: project, failures: ofProject }) => {
    const failures = (rule.isAboutShell ? kept : ofProject).filter(({ failed }) => !failed.step?.isRemote);
    if (sessionsIn(failures) < MIN_SESSIONS) return [];
    // If the log lacks a successful call's arguments, that call may have used anything, so it counts against the
    // advice. Advice that only repeats a validator needs no such test.
    const [{ failed, issues }] = failures as [FailedCall];
    const unlogged = successes.sessionsThatWorked(SUCCESS_KEY.unlogged(failed.tool), project, -Infinity);
    const mayHaveWorked = issues.length > 0 ? 0 : unlogged;
    const sessionsThatWorked = (use: string, since: number): number =>
      successes.sessionsThatWorked(use, project, since) + mayHaveWorked;
    // A native line may state a different blame than its rule would, so we check each failure.
    const mistakes = failures.filter(({ blame }) => blame === "mistake");
    const byRule =
      sessionsIn(mistakes) >= MIN_SESSIONS ? rule.advise?.({ failures: mistakes, sessionsThatWorked }) : undefined;
    const advice =
      byRule ??
      adviseRespelling({
        failures: failures.filter(({ blame }) => blame !== "mistake" || !rule.advise),
        sessionsThatWorked,
      });
    if (!advice || (advice.quotes && !showsValues)) return [];
    return { project: project || null, advice: advice.text, tested: unlogged > 0 ? null : (advice.tested ?? null) };
  });
}
