// The step between reading a call and counting it. It depends on one file and the plan alone, so any thread can do it.

import { argsOf, type Call, conversationKey, isFailure, OK, type ShellCommand } from "../core/call.js";
import type { ReadOptions } from "../core/options/read-options.js";
import { usesOf } from "../diagnose/advice/what-worked.js";
import { repeatedValuesIn } from "../diagnose/causes/repeated-values.js";
import { diagnose } from "../diagnose/diagnose.js";
import { cdTarget } from "../diagnose/shell/set-up.js";
import { mainStep, stepsOf } from "../diagnose/shell/steps.js";
import { copyString } from "../text/excerpt.js";
import { maskSecrets } from "../text/secrets.js";

/** Diagnoses each call of one file, drops what is no longer needed of it, and hands it to `take`. */
export function examining(readOptions: ReadOptions, take: (call: Call) => void): (call: Call) => void {
  /** By conversation: the directory that its last `cd` named. */
  const entered = new Map<string, string>();
  return (call) => {
    const { result, command } = call;
    if (mayHaveFailed(call, readOptions)) {
      const setting = {
        lastCd: command && entered.get(conversationKey(call)),
        findsSubject: readOptions.findsRetries,
      };
      call.diagnosis = diagnose(call, setting);
    }
    const { diagnosis } = call;
    const hasWorked = result.outcome === "ok" && !diagnosis;
    if (diagnosis && readOptions.hidesValues)
      diagnosis.repeatedValues = repeatedValuesIn(diagnosis.message, argsOf(call), command && `${command.line}`);
    if (command && result.outcome === "ok") call.result = withoutOutput(call);
    if (readOptions.listsFindings && (hasWorked || (command && diagnosis && result.outcome !== "denied")))
      call.uses = usesOf(call);
    if (command) {
      const directory = readOptions.findsRetries && hasWorked ? firstEntered(command) : undefined;
      if (directory) entered.set(copyString(conversationKey(call)), copyString(directory));
      if (readOptions.programs) nameByProgram(call, command);
      if (!readOptions.findsRetries) call.command = { ...command, line: "" };
    }
    take(call);
  };
}

function mayHaveFailed({ result: { outcome, hidden }, command }: Call, { listsFindings }: ReadOptions): boolean {
  if (outcome === "ok") return command !== undefined || hidden === true;
  return isFailure(outcome) || (outcome === "denied" && listsFindings);
}

/** Of a hidden failure, the line that shows it stays. */
function withoutOutput({ result, diagnosis }: Call): Call["result"] {
  const { byText, looksFailed, running, message } = result;
  if (diagnosis) return { ...result, hidden: true, message: result.hidden ? message : diagnosis.message };
  const isSilent = !message?.trim();
  return byText || looksFailed || running || isSilent ? { outcome: "ok", byText, looksFailed, running, isSilent } : OK;
}

/** Most commands do not start with `cd`, and are not parsed for it. */
function firstEntered(command: ShellCommand): string | undefined {
  const [first] = /^\s*cd [^/]/.test(`${command.line}`) ? stepsOf(command) : [];
  return first && cdTarget(first);
}

function nameByProgram(call: Call, command: ShellCommand): void {
  const program = call.diagnosis?.step?.program ?? mainStep(stepsOf(command))?.program;
  // An exported line may have its program in its name already.
  if (program && !call.tool.includes(":")) call.tool = `${call.tool}:${maskSecrets(program)}`;
}
