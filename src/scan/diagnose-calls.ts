import { argsOf, type Call, conversationKey } from "../core/call.js";
import type { ReadOptions } from "../core/options/read-options.js";
import { isFailure, OK } from "../core/outcome.js";
import type { ShellCommand } from "../core/shell-command.js";
import { repeatedValuesIn } from "../diagnose/causes/repeated-values.js";
import { diagnose } from "../diagnose/diagnose.js";
import { RecentErrors } from "../diagnose/repeated-errors.js";
import { cdTarget } from "../diagnose/shell/set-up.js";
import { mainStep, stepsOf } from "../diagnose/shell/steps.js";
import { trimArgs } from "../read/helpers/apply-options.js";
import { copyString } from "../text/excerpt.js";
import { maskSecrets } from "../text/secrets.js";

// The step between reading a call and counting it. It needs nothing from other files, so any thread can do it.

/**
 * Returns a function for the calls of one file. It diagnoses each, drops the text that is no longer needed, and
 * passes the call on.
 */
export function diagnoseEachCall(readOptions: ReadOptions, next: (call: Call) => void): (call: Call) => void {
  const lastCdByConversation = new Map<string, string>();

  const recentErrors = readOptions.findsRetries ? new RecentErrors() : undefined;
  return (call) => {
    const { result, command } = call;
    if (needsDiagnosis(call, readOptions)) {
      const lastCd = command && lastCdByConversation.get(conversationKey(call));
      call.diagnosis = diagnose(call, { lastCd, findsSubject: readOptions.findsRetries });
    }
    const { diagnosis } = call;
    if (diagnosis && readOptions.hidesValues) {
      diagnosis.repeatedValues = repeatedValuesIn(diagnosis.message, argsOf(call), command && `${command.line}`);
    }

    if (diagnosis || result.outcome !== "ok" || readOptions.hidesValues) trimArgs(call, readOptions);

    if (command) {
      if (diagnosis) recentErrors?.add(call, diagnosis);
      if (result.outcome === "ok") call.result = withoutOutput(call, recentErrors);
      const hasWorked = result.outcome === "ok" && !diagnosis;
      const directory = readOptions.findsRetries && hasWorked ? leadingCdTarget(command) : undefined;
      if (directory) lastCdByConversation.set(copyString(conversationKey(call)), copyString(directory));
      if (readOptions.programs) nameByProgram(call, command);
      if (!readOptions.findsRetries) call.command = { ...command, line: "" };
    }
    next(call);
  };
}

function needsDiagnosis(call: Call, readOptions: ReadOptions): boolean {
  const { outcome, hidden } = call.result;
  // A command that exited with 0 may still have had a step that failed.
  if (outcome === "ok") return call.command !== undefined || hidden === true;
  if (outcome === "denied") return readOptions.listsFindings;
  if (readOptions.skipsLoggedRetries && !call.command && (call.retry ?? 0) > 0) return false;
  return isFailure(outcome);
}

/** Drops a successful command's output. If the output shows a hidden failure, that line is kept. */
function withoutOutput(call: Call, recentErrors: RecentErrors | undefined): Call["result"] {
  const { result, diagnosis } = call;
  const { looksFailed, hasError, running, message } = result;
  if (diagnosis) return { ...result, hidden: true, message: result.hidden ? message : diagnosis.message };
  const isSilent = !message?.trim();
  const repeatsError = recentErrors?.isRepeatedBy(call);
  const isPlain = !(looksFailed || hasError || running || isSilent || repeatsError);
  return isPlain ? OK : { outcome: "ok", looksFailed, hasError, running, isSilent, repeatsError };
}

/**
 * Returns `app` for `cd app && make`. The pattern saves us from parsing the many commands that start in another way.
 */
function leadingCdTarget(command: ShellCommand): string | undefined {
  const [first] = /^\s*cd [^/]/.test(`${command.line}`) ? stepsOf(command) : [];
  return first && cdTarget(first);
}

function nameByProgram(call: Call, command: ShellCommand): void {
  const program = call.diagnosis?.step?.program ?? mainStep(stepsOf(command))?.program;
  // A line that `export --programs` wrote already has the program in its name.
  if (program && !call.tool.includes(":")) call.tool = `${call.tool}:${maskSecrets(program)}`;
}
