// A command failed, and no line of its output says why. What is left is its exit code, and the kind of its program.

import type { Step } from "../../core/diagnosis.js";
import type { Blame } from "../../core/outcome.js";
import type { ShellCommand } from "../../core/shell-command.js";
import type { Rule, RuleResult } from "../rule.js";
import { stepThatSetExitCode } from "../shell/failed-step.js";
import { isCmdlet } from "../shell/powershell.js";
import { stepsOf } from "../shell/steps.js";

/** Not executable, and not found. */
const NOT_RUNNABLE = new Set([126, 127]);
/** A timeout, and the signals that end a process from outside. */
const STOPPED = new Set([124, 130, 137, 143]);
/** No such host, no connection, a timeout: all that `curl -s` says. */
const CURL_NETWORK = new Set([6, 7, 28]);
/** A fatal error, and bad usage. */
const GIT_USAGE_ERRORS = new Set([128, 129]);
const QUIETED = /[>|]|\s-[qs]\b|quiet|silent/;

export const byExitCode: Rule = { id: "exit-code", blame: "unknown" };

/** For the few codes that mean the same from every program. */
export function blameByCode(exit: number): Blame | undefined {
  return NOT_RUNNABLE.has(exit) ? "mistake" : STOPPED.has(exit) ? "environment" : undefined;
}

export function readExit(exit: number, output: string, command: ShellCommand): RuleResult {
  const isSilent = output.trim() === "";
  // A cmdlet that failed would have printed an error, which some rule would have seen.
  const steps = stepsOf(command).filter((step) => !isCmdlet(step.base) || step.failureHandled || step.kind === "check");
  const step = stepThatSetExitCode(steps.length > 0 ? steps : stepsOf(command), isSilent);
  // What a process printed before it was stopped does not say why it was.
  if (STOPPED.has(exit)) return { step, blame: "environment", line: `timed out or was stopped (exit code ${exit})` };
  // A check that says nothing, and was not told to keep quiet, has given no answer.
  if (step?.kind === "check" && isSilent && !QUIETED.test(`${command.line}`)) return { step, blame: "unknown" };
  return { step, blame: blameByCode(exit) ?? blameByKind(step, exit, isSilent) };
}

function blameByKind(step: Step | undefined, exit: number, isSilent: boolean): Blame {
  const { kind, base } = step ?? {};
  if (kind === "probe" || kind === "check" || kind === "projectProgram" || (kind === "search" && exit === 1))
    return "expected";
  if (base === "curl" && CURL_NETWORK.has(exit)) return "environment";
  const isUsageError = (kind === "search" && exit === 2) || (base === "git" && GIT_USAGE_ERRORS.has(exit));
  return isUsageError || (kind === "inline" && !isSilent) ? "mistake" : "unknown";
}
