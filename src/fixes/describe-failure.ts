import { argsOf, type Call } from "../core/call.js";
import { maskOf } from "../core/call-masks.js";
import type { Diagnosis, Step } from "../core/diagnosis.js";
import { labelOf, serverOf, sessionOf } from "../core/labels.js";
import { COMMAND_KEYS } from "../core/shell-command.js";
import { causeKey } from "../diagnose/causes/cause.js";
import { replaceNumbersAndPaths } from "../diagnose/causes/placeholders.js";
import { toSentence } from "../diagnose/causes/sentence.js";
import type { Action, FailedCall, FindingKey } from "../diagnose/failed-call.js";
import { ruleWithId } from "../diagnose/rules/index.js";
import { SHELL_PREFIX } from "../diagnose/shell/failed-step.js";
import { relativeToProject, resolveInProject, targetOf } from "../diagnose/shell/paths.js";
import { operandsOf } from "../diagnose/shell/programs.js";
import { cdTarget } from "../diagnose/shell/set-up.js";
import { maskedStep, wholeLine } from "../diagnose/shell/steps.js";
import { secretsInArguments } from "../text/argument-secrets.js";
import { copyString, shorten } from "../text/excerpt.js";
import { isObject, limitDepth } from "../text/json.js";
import { escapeRegex } from "../text/regex.js";
import { maskValue } from "../text/secrets.js";

// Turns a call that failed into a FailedCall, and says which finding it belongs to.

const MAX_TEXT = 600;

/** If the log names no conversations, `number` stands in for the call's session. */
export function toFailedCall(call: Call, diagnosis: Diagnosis, number: number): FailedCall {
  const { line, nextLine = "", message, cause, subject, repeatedValues = [] } = diagnosis;
  const rule = ruleWithId(diagnosis.rule);
  const isWholeLine = rule.retriedBy === "line" || saysLittleAlone(diagnosis);
  const step = diagnosis.step && call.command && isWholeLine ? wholeLine(call.command, diagnosis.step) : diagnosis.step;
  const failed = actionOf(call, step);
  const text = copyString(relativeToProject(shorten(line?.replace(SHELL_PREFIX, "") ?? message, MAX_TEXT), call));
  const pattern = line === undefined ? (cause?.pattern ?? "failed without a message") : patternOf(text, failed.step);
  return {
    ruleId: rule.id,
    blame: diagnosis.blame,
    subject,
    text,
    isLine: line !== undefined,
    nextLine,
    pattern,
    patternKey: line === undefined && cause ? cause.key : causeKey({ kind: "useful", pattern, issues: [] }),
    issues: cause?.issues ?? [],
    repeatedValues,
    session: copyString(sessionOf(call) ?? `\0${number}`),
    project: copyString(labelOf(call, "project") ?? ""),
    time: call.time,
    place: { file: call.file, line: call.line },
    failed,
    neverRan:
      call.command !== undefined &&
      call.result.outcome === "error" &&
      line === undefined &&
      diagnosis.blame !== "environment",
    isWholeLine,
  };
}

/** `cd web` or `head -5` alone tells the reader nothing, so we show such a step with the rest of its line. */
function saysLittleAlone({ step, subject }: Diagnosis): boolean {
  return step !== undefined && (cdTarget(step) !== undefined || (step.readsPipe && subject === undefined));
}

/** Replaces the command's operands in the line too, so that `cat: a: …` and `cat: b: …` have the same pattern. */
function patternOf(line: string, step: Step | undefined): string {
  const operands = step ? operandsOf(step).filter(({ length }) => length >= 3 && length <= 100) : [];
  const quoted = new RegExp(`(?<=: )(?:${operands.map(escapeRegex).join("|")})(?=:|$)`, "g");
  return toSentence(replaceNumbersAndPaths(operands.length > 0 ? line.replace(quoted, "<name>") : line));
}

export function actionOf(call: Call, step: Step | undefined): Action {
  const masked = step && maskedStep(step, maskOf(call).inCall);
  // If the shell is not in the project's root, a bare relative path would be misleading, so we write `<project>/…`.
  const root = resolveInProject(".", call) === "." ? undefined : "<project>";
  const inProject = (words: string[]): string[] => words.map((word) => copyString(relativeToProject(word, call, root)));
  const args = withoutContextSecrets(limitDepth(argsOf(call)));
  return {
    tool: copyString(call.tool),
    step: masked && {
      ...masked,
      typed: inProject(masked.typed),
      words: inProject(masked.words),
      activation: masked.activation && relativeToProject(masked.activation, call),
    },
    args: isObject(args) ? Object.fromEntries(argumentsToKeep(args, call)) : args,
    directory: resolveInProject(".", call, step?.directory),
    path: call.command ? undefined : targetOf(call),
  };
}

/**
 * Arguments are shown one at a time, when their neighbours can no longer give a secret away. So we mask those secrets
 * now.
 */
function withoutContextSecrets(args: unknown): unknown {
  const secrets = secretsInArguments(args);
  return secrets.length > 0 ? maskValue(args, "", secrets) : args;
}

function argumentsToKeep(args: Record<string, unknown>, call: Call): [string, unknown][] {
  return Object.entries(args)
    .filter(([key]) => !call.command || !(COMMAND_KEYS.includes(key) || key === "workdir"))
    .map(([key, value]) => [
      key,
      typeof value === "string" && !value.includes(" ") ? relativeToProject(value, call) : value,
    ]);
}

/**
 * By default, a finding is one error line from one program or server. Two servers may have the same message, but
 * different people must fix them.
 */
export function findingKeyOf(failure: FailedCall): FindingKey {
  const { pattern, patternKey, failed } = failure;
  const rule = ruleWithId(failure.ruleId);
  const owner = failure.neverRan ? "" : (failed.step?.base ?? serverOf(failed.tool) ?? "");
  const given = rule.findingKey?.(failure);
  return {
    pattern,
    namesProgram: given?.pattern === undefined,
    ...given,
    key: `${rule.id} ${given?.key ?? `${owner} ${patternKey}`}`,
  };
}
