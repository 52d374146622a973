// Works out which step of a command printed a line of its output. If no step can have printed it as an error of its
// own, the line is not evidence of a failure.

import type { Step } from "../../core/diagnosis.js";
import { regex } from "../../text/regex.js";
import { hasWord } from "../../text/words.js";
import { operandsOf, printsOthersText, programBaseName } from "./programs.js";
import { mainStep, stepAt } from "./steps.js";

/** Matches how a shell starts its own messages, such as `bash: line 1: `, `/bin/sh: 1: ` and `(eval):3: `. */
export const SHELL = /(?:\(eval\)|(?:\S{0,30}\/)?(?:ba|z|da|pw)?sh)(?::(?: ?eval:| -c:)?(?: line)? ?\d*)?: ?/;
export const SHELL_PREFIX = regex()`^${SHELL}`;

/**
 * Agents and package managers sometimes install one program under another's name. It still uses its real name in its
 * errors.
 */
const REAL_NAMES = new Map([
  ["ugrep", "grep"],
  ["bfs", "find"],
]);

/** A line of a command's output that a rule has matched. */
export interface OutputLine {
  line: string;
  nextLine: string;
  /** The line together with a few lines on each side of it. */
  near: string;
  /** How many lines follow it. */
  linesAfter: number;
  steps: Step[];
  /** The command exited with 0, so any failure in it is hidden. */
  isHidden: boolean;
}

/** If the command exited with 0, only a step whose exit code was lost can have failed. */
export function stepsThatMayHaveFailed({ steps, isHidden, line }: OutputLine): Step[] {
  // The exception is an error from the shell itself. PowerShell carries on after one, even in its last statement.
  return isHidden && !SHELL_PREFIX.test(line) ? steps.filter(({ exitCodeLost }) => exitCodeLost) : steps;
}

/**
 * Finds the step whose program starts the line with its name, as in `grep: invalid option`. Git starts with "fatal" or
 * "error" instead.
 */
export function stepNamedInLine(matched: OutputLine): Step | undefined {
  const name = programBaseName(/^\S+?(?= ?:|\[\d)/.exec(matched.line.replace(SHELL_PREFIX, ""))?.[0]).toLowerCase();
  if (!name) return undefined;
  const steps = stepsThatMayHaveFailed(matched);
  const isGit = (step: Step): boolean =>
    step.base === "git" && (name === "fatal" || (name === "error" && !(matched.isHidden && printsOthersText(step))));
  const withName = steps.filter(({ base }) => base.toLowerCase() === (REAL_NAMES.get(name) ?? name));
  if (withName.length > 0) return stepMentionedIn(withName, matched.near) ?? withName[0];
  const gits = steps.filter(isGit);
  const mentioned = stepMentionedIn(gits, matched.near);
  if (mentioned) return mentioned;
  // Many programs say "error:", so we take that for git only if no other step could have said it.
  const isOnlyGit = steps.every((step) => step.base === "git" || printsOthersText(step));
  const lastGit = name === "fatal" || isOnlyGit ? gits.at(-1) : undefined;
  return lastGit ?? wrappedStep(name, steps);
}

/** Whether the line comes from a program that the step started, as `ls: …` does in `kubectl exec pod -- ls x`. */
export function isFromInnerProgram({ base, words, start }: Step, line: string, subject: string): boolean {
  const name = /^[\w-]+(?=: )/.exec(line)?.[0];
  return name !== undefined && name !== base && name !== subject && words.includes(name, start + 1);
}

/** Among several steps with the same program, finds the one whose operand or subcommand the error mentions. */
export function stepMentionedIn(steps: Step[], text: string): Step | undefined {
  return (
    steps.find((step) =>
      operandsOf(step).some((word) => word.length > 3 && text.includes(word) && /[./]/.test(word)),
    ) ??
    steps.findLast(({ program }) => program.includes(" ") && hasWord(text, program.split(" ").at(-1) ?? "")) ??
    steps.find((step) => operandsOf(step).some((word) => word.length > 3 && hasWord(text, word)))
  );
}

/**
 * If the error starts with the name of an unknown program's first operand, that program is a wrapper, as `rtk` is in
 * `rtk grep x`.
 */
function wrappedStep(name: string, steps: Step[]): Step | undefined {
  const wrapper = steps.find(({ kind, words, start }) => kind === "other" && words[start + 1] === name);
  return wrapper && { ...stepAt(wrapper, wrapper.start + 1, "posix", wrapper), directory: wrapper.directory };
}

/**
 * Finds the step that the line names. Failing that, it takes the likeliest step, unless a viewer may only be quoting
 * the line.
 */
export function stepThatPrinted(matched: OutputLine): Step | undefined {
  const named = stepNamedInLine(matched);
  if (named) return named;
  return matched.isHidden && mayBeQuoted(matched) ? undefined : likeliestStep(matched);
}

function mayBeQuoted({ steps }: OutputLine): boolean {
  return steps.some((step) => printsOthersText(step) && !step.readsPipe && step.kind !== "setUp");
}

/** The step that is most likely to have printed an error which does not name its program. */
export function likeliestStep(matched: OutputLine): Step | undefined {
  const candidates = stepsThatMayHaveFailed(matched).filter((step) =>
    matched.isHidden ? !printsOthersText(step) && !step.words.includes("--help") : step.kind !== "setUp",
  );
  const sources = candidates.filter(({ readsPipe }) => !readsPipe);
  const deciding = sources.filter(({ exitCodeLost }) => exitCodeLost === matched.isHidden);
  const main = mainStep(deciding) ?? mainStep(sources) ?? mainStep(candidates);
  const ofOneProgram = deciding.filter(({ base }) => base === main?.base);
  return (ofOneProgram.length > 1 ? stepMentionedIn(ofOneProgram, matched.near) : undefined) ?? main;
}

/** Finds the step that contains the word which the error complains of, whether on its own, as a flag or in a list. */
export function stepWithWord(matched: OutputLine, word: string): Step | undefined {
  const named = stepNamedInLine(matched);
  if (named && stepHasWord(named, word)) return named;
  return stepsThatMayHaveFailed(matched).find(
    (step) =>
      stepHasWord(step, word) && (step.kind !== "search" || !matched.isHidden || SHELL_PREFIX.test(matched.line)),
  );
}

export function stepHasWord({ words }: Step, named: string): boolean {
  return words.some((word) => spelledIn(word, named) !== undefined);
}

/**
 * If this word of a command is what the error names, returns how the command spelled it. For example, an error about
 * `r` gives `-r` for the word `-rn`.
 */
export function spelledIn(word: string, named: string): string | undefined {
  const [flag = "", ...values] = word.split(/[=,]/);
  if (word === named || values.includes(named)) return named;
  if (flag.replace(/^-+/, "") === named.replace(/^-+/, "").split("=")[0]) return flag;
  const letter = /^-?([A-Za-z])$/.exec(named)?.[1];
  return letter && /^-\w+/.exec(word)?.[0].includes(letter) ? `-${letter}` : undefined;
}

/** Our best guess at the step whose exit code became the call's. */
export function stepThatSetExitCode(steps: Step[], isSilent: boolean): Step | undefined {
  const deciding = steps.filter(({ exitCodeLost, kind }) => !exitCodeLost && kind !== "setUp");
  const isQuery = ({ kind }: Step): boolean => kind === "probe" || kind === "search";
  // Most programs say why they fail, so a silent failure probably comes from a probe or a search that answered "no".
  const last = (isSilent ? deciding.findLast(isQuery) : undefined) ?? deciding.at(-1);
  if (last && (isQuery(last) || last.kind === "projectProgram")) return last;
  return mainStep(deciding.filter(({ readsPipe }) => !readsPipe)) ?? mainStep(steps);
}
