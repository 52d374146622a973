// One failure as `mistakes` keeps it: masked, with its paths relative to its project, and with the retry that worked.

import type { LogPosition } from "../commands/mistakes/types.js";
import { argsOf, type Call } from "../core/call.js";
import type { Diagnosis, Issue, Step } from "../core/diagnosis.js";
import { labelOf, serverOf, sessionOf } from "../core/labels.js";
import type { Blame } from "../core/outcome.js";
import { COMMAND_KEYS } from "../core/shell-command.js";
import { causeKey } from "../diagnose/causes/cause.js";
import { replaceNumbersAndPaths } from "../diagnose/causes/placeholders.js";
import { toSentence } from "../diagnose/causes/sentence.js";
import type { Rule } from "../diagnose/rule.js";
import { ruleWithId } from "../diagnose/rules/index.js";
import { SHELL_PREFIX } from "../diagnose/shell/failed-step.js";
import { relativeToProject, resolveInProject, targetOf } from "../diagnose/shell/paths.js";
import { operandsOf } from "../diagnose/shell/programs.js";
import { cdTarget } from "../diagnose/shell/set-up.js";
import { maskedStep, wholeLine } from "../diagnose/shell/steps.js";
import { copyString, shorten } from "../text/excerpt.js";
import { isObject, limitDepth } from "../text/json.js";
import { escapeRegex } from "../text/regex.js";

const MAX_TEXT = 600;

/** What the model asked for: one step of a command, or a tool's call. */
export interface Action {
  tool: string;
  step: Step | undefined;
  /** Without the command. They are masked when they are shown. */
  args: unknown;
  /** Where it ran, and the file that it is about. */
  directory: string;
  path: string | undefined;
}

/** What a retry changed. Equal texts are one fix. */
export interface Fix {
  text: string;
  /** The same without any value, for `--examples 0`. */
  withoutValues: string;
  /** It has the values themselves. */
  isExact?: boolean;
}

/** The like action that followed a failure and worked. */
export interface SuccessfulRetry {
  action: Action;
  /** The two actions as they are shown. */
  failed: string;
  worked: string;
  /** Ways to say what changed, the most exact first. None if too much did. */
  fixes: Fix[];
  /** Set if the fix is one edit that names no operand, and so could cure other failures too. */
  reusableEdit: string | undefined;
  /** The words of a step, or the keys of a tool's arguments, that it dropped and added. */
  removed: string[];
  added: string[];
}

/** Which finding a failure belongs to, and how that finding is headed. */
export interface FindingKey {
  key: string;
  pattern: string;
  /** Whether the finding's programs go before the pattern. */
  namesProgram: boolean;
  /** The pattern heads its finding only if no failure of it has another. */
  isVague?: boolean;
  /** For a failure that is about one file: the routine finding that it joins, unless the file is a finding of its own. */
  routine?: { file: string | undefined; key: string; pattern: string; standsAloneAt?: number };
}

export interface FailedCall {
  rule: Rule;
  blame: Blame;
  subject: string | undefined;
  /** The line or message that tells of it. */
  text: string;
  /** The text is one line of a command's output, and not a whole message. */
  isLine: boolean;
  nextLine: string;
  /** That text with its variable parts masked, and a key that is equal for equal patterns. */
  pattern: string;
  patternKey: string;
  issues: Issue[];
  repeatedValues: string[];
  /** Where the log names no conversation, each call is a session. */
  session: string;
  project: string;
  time: number | undefined;
  place: LogPosition;
  failed: Action;
  /** Its step stands for the whole command line. */
  isWholeLine: boolean;
  retry?: SuccessfulRetry;
}

/** `number` stands for its session where the log names no conversation. */
export function toFailedCall(call: Call, diagnosis: Diagnosis, number: number): FailedCall {
  const { line, nextLine = "", message, cause, subject, repeatedValues = [] } = diagnosis;
  const rule = ruleWithId(diagnosis.rule);
  const isWholeLine = rule.retriedBy === "line" || saysLittleAlone(diagnosis);
  const step = diagnosis.step && call.command && isWholeLine ? wholeLine(call.command, diagnosis.step) : diagnosis.step;
  const failed = actionOf(call, step);
  const text = copyString(relativeToProject(shorten(line?.replace(SHELL_PREFIX, "") ?? message, MAX_TEXT), call));
  const pattern = line === undefined ? (cause?.pattern ?? "failed without a message") : patternOf(text, failed.step);
  return {
    rule,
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
    isWholeLine,
  };
}

/** `cd web` or `head -5` alone tells a reader nothing, so such a step is shown with the rest of its line. */
function saysLittleAlone({ step, subject }: Diagnosis): boolean {
  return step !== undefined && (cdTarget(step) !== undefined || (step.readsPipe && subject === undefined));
}

/** A line that repeats an operand of its command is the same line whatever the operand. */
function patternOf(line: string, step: Step | undefined): string {
  const operands = step ? operandsOf(step).filter(({ length }) => length >= 3 && length <= 100) : [];
  const quoted = new RegExp(`(?<=: )(?:${operands.map(escapeRegex).join("|")})(?=:|$)`, "g");
  return toSentence(replaceNumbersAndPaths(operands.length > 0 ? line.replace(quoted, "<name>") : line));
}

export function actionOf(call: Call, step: Step | undefined): Action {
  const masked = step && maskedStep(step);
  // Away from the root, a path from the root would read like one from where the shell stands.
  const root = resolveInProject(".", call) === "." ? undefined : "<project>";
  const inProject = (words: string[]): string[] => words.map((word) => copyString(relativeToProject(word, call, root)));
  const args = limitDepth(argsOf(call));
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

function argumentsToKeep(args: Record<string, unknown>, call: Call): [string, unknown][] {
  return Object.entries(args)
    .filter(([key]) => !call.command || !(COMMAND_KEYS.includes(key) || key === "workdir"))
    .map(([key, value]) => [
      key,
      typeof value === "string" && !value.includes(" ") ? relativeToProject(value, call) : value,
    ]);
}

/** By default, one program's or one server's line is one finding. Two servers' messages may read alike, but each has its owner. */
export function findingKeyOf(failure: FailedCall): FindingKey {
  const { rule, pattern, patternKey, failed } = failure;
  const owner = failed.step?.base ?? serverOf(failed.tool) ?? "";
  const given = rule.findingKey?.(failure);
  return {
    pattern,
    namesProgram: given?.pattern === undefined,
    ...given,
    key: `${rule.id} ${given?.key ?? `${owner} ${patternKey}`}`,
  };
}
