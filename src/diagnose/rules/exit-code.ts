// The last resort for a command that failed without any line that a rule recognises. All that we can go by is its exit
// code and the kind of program.

import type { Step } from "../../core/diagnosis.js";
import type { Blame } from "../../core/outcome.js";
import type { ShellCommand } from "../../core/shell-command.js";
import type { Rule, RuleResult } from "../rule.js";
import { stepThatSetExitCode } from "../shell/failed-step.js";
import { isCmdlet } from "../shell/powershell.js";
import { stepsOf } from "../shell/steps.js";

/** The shell's codes for a file that is not executable, and for a program that is not found. */
const NOT_RUNNABLE = new Set([126, 127]);
/** The code of `timeout`, and those of the signals that stop a process from outside. */
const STOPPED = new Set([124, 130, 137, 143]);
/** curl's codes for an unknown host, a failed connection and a timeout. With `-s` it prints nothing else. */
const CURL_NETWORK = new Set([6, 7, 28]);
/** Git's codes for a fatal error and for bad usage. */
const GIT_USAGE_ERRORS = new Set([128, 129]);
const QUIETED = /[>|]|\s-[qs]\b|quiet|silent/;

export const byExitCode: Rule = { id: "exit-code", blame: "unknown" };

/** A few exit codes mean the same for every program. Returns undefined for the rest. */
export function blameByCode(exit: number): Blame | undefined {
  return NOT_RUNNABLE.has(exit) ? "mistake" : STOPPED.has(exit) ? "environment" : undefined;
}

export function readExit(exit: number, output: string, command: ShellCommand): RuleResult {
  const isSilent = output.trim() === "";
  // A cmdlet that failed would have printed an error, and some rule would have matched it.
  const steps = stepsOf(command).filter((step) => !isCmdlet(step.base) || step.failureHandled || step.kind === "check");
  const step = stepThatSetExitCode(steps.length > 0 ? steps : stepsOf(command), isSilent);
  // What a process printed before it was stopped does not say why it was stopped.
  if (STOPPED.has(exit)) return { step, blame: "environment", line: `timed out or was stopped (exit code ${exit})` };
  // A check that prints nothing, although it was not told to be quiet, has not given an answer.
  if (step?.kind === "check" && isSilent && !QUIETED.test(`${command.line}`)) return { step, blame: "unknown" };
  const blame = blameByCode(exit) ?? blameByKind(step, exit, isSilent);
  return { step, blame: blame === "unknown" && isAnswer(step, output) ? "expected" : blame };
}

/** Matches a finding with its line and column, such as `docs/a.md:7:81 …`, or a count such as `Summary: 2 issues`. */
const CHECK_REPORT = /^\S+\.\w+:\d+:\d+\b|\b[1-9]\d* (?:issue|problem|violation|finding|offense)s?\b/m;

/**
 * The failure is the answer if an unknown checker printed its report, or if the author silenced a step that might
 * fail, as in `cat .nvmrc 2>/dev/null`.
 */
function isAnswer(step: Step | undefined, output: string): boolean {
  if (!step) return false;
  return step.failureHandled || CHECK_REPORT.test(output) || (/lint/.test(step.program) && /\.\w+:\d/.test(output));
}

function blameByKind(step: Step | undefined, exit: number, isSilent: boolean): Blame {
  const { kind, base } = step ?? {};
  if (kind === "probe" || kind === "check" || kind === "projectProgram" || (kind === "search" && exit === 1))
    return "expected";
  if (base === "curl" && CURL_NETWORK.has(exit)) return "environment";
  const isUsageError = (kind === "search" && exit === 2) || (base === "git" && GIT_USAGE_ERRORS.has(exit));
  return isUsageError || (kind === "inline" && !isSilent) ? "mistake" : "unknown";
}
