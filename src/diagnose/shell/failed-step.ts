// Which step of a command printed a line of its output. A line that no step can be trusted to have printed shows nothing.

import type { Step } from "../../core/diagnosis.js";
import { regex } from "../../text/regex.js";
import { hasWord } from "../../text/words.js";
import { operandsOf, printsOthersText, programBaseName } from "./programs.js";
import { mainStep, stepAt } from "./steps.js";

/** How a shell starts a message of its own. */
export const SHELL = /(?:\(eval\)|(?:\S{0,30}\/)?(?:ba|z|da|pw)?sh)(?::(?: ?eval:| -c:)?(?: line)? ?\d*)?: ?/;
export const SHELL_PREFIX = regex()`^${SHELL}`;

/** Programs that agents and package managers install under another's name. */
const REAL_NAMES = new Map([
  ["ugrep", "grep"],
  ["bfs", "find"],
]);

/** A line of a command's output that a rule has matched. */
export interface OutputLine {
  line: string;
  nextLine: string;
  /** It and the few lines on each side. */
  near: string;
  /** How many lines follow it. */
  linesAfter: number;
  steps: Step[];
  /** The command exited 0. */
  isHidden: boolean;
}

/** The steps that may have failed. If the command exited 0, they are those whose exit code was lost. */
export function stepsThatMayHaveFailed({ steps, isHidden, line }: OutputLine): Step[] {
  // PowerShell goes on after a cmdlet's error, in its last statement too.
  return isHidden && !SHELL_PREFIX.test(line) ? steps.filter(({ exitCodeLost }) => exitCodeLost) : steps;
}

/** The step whose program starts the line with its name. Git signs with "fatal" or "error". */
export function stepNamedInLine(matched: OutputLine): Step | undefined {
  const name = programBaseName(/^\S+?(?= ?:|\[\d)/.exec(matched.line.replace(SHELL_PREFIX, ""))?.[0]).toLowerCase();
  if (!name) return undefined;
  const steps = stepsThatMayHaveFailed(matched);
  const isGit = (step: Step): boolean =>
    step.base === "git" && (name === "fatal" || (name === "error" && !(matched.isHidden && printsOthersText(step))));
  const withName = steps.filter(({ base }) => base.toLowerCase() === (REAL_NAMES.get(name) ?? name));
  if (withName.length > 0) return stepMentionedIn(withName, matched.near) ?? withName[0];
  const gits = steps.filter(isGit);
  const isOnlyGit = steps.every((step) => step.base === "git" || printsOthersText(step));
  return (
    stepMentionedIn(gits, matched.near) ??
    (name === "fatal" || isOnlyGit ? gits.at(-1) : undefined) ??
    wrappedStep(name, steps)
  );
}

/** Whether a line about `subject` is signed by a program that the step started, as `kubectl exec` starts one. */
export function isFromInnerProgram({ base, words, start }: Step, line: string, subject: string): boolean {
  const name = /^[\w-]+(?=: )/.exec(line)?.[0];
  return name !== undefined && name !== base && name !== subject && words.includes(name, start + 1);
}

/** Of several steps of one program, the one whose operand or subcommand the error speaks of. */
export function stepMentionedIn(steps: Step[], text: string): Step | undefined {
  return (
    steps.find((step) =>
      operandsOf(step).some((word) => word.length > 3 && text.includes(word) && /[./]/.test(word)),
    ) ??
    steps.findLast(({ program }) => program.includes(" ") && hasWord(text, program.split(" ").at(-1) ?? "")) ??
    steps.find((step) => operandsOf(step).some((word) => word.length > 3 && hasWord(text, word)))
  );
}

/** An unknown program whose first operand signs the error is a wrapper. */
function wrappedStep(name: string, steps: Step[]): Step | undefined {
  const wrapper = steps.find(({ kind, words, start }) => kind === "other" && words[start + 1] === name);
  return wrapper && { ...stepAt(wrapper, wrapper.start + 1, "posix", wrapper), directory: wrapper.directory };
}

/** The step that signed the line or, if no viewer may be quoting it, the one likeliest to have printed it. */
export function stepThatPrinted(matched: OutputLine): Step | undefined {
  const named = stepNamedInLine(matched);
  if (named) return named;
  return matched.isHidden && mayBeQuoted(matched) ? undefined : likeliestStep(matched);
}

function mayBeQuoted({ steps }: OutputLine): boolean {
  return steps.some((step) => printsOthersText(step) && !step.readsPipe && step.kind !== "setUp");
}

/** The step that is likeliest to have printed an unsigned error. */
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

/** The step that has the word which the line says is wrong: whole, as a flag, or in a list. */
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

/** How a word of a command writes what an error names, if it does. An error may leave out a flag's dashes. */
export function spelledIn(word: string, named: string): string | undefined {
  const [flag = "", ...values] = word.split(/[=,]/);
  if (word === named || values.includes(named)) return named;
  if (flag.replace(/^-+/, "") === named.replace(/^-+/, "").split("=")[0]) return flag;
  const letter = /^-?([A-Za-z])$/.exec(named)?.[1];
  return letter && /^-\w+/.exec(word)?.[0].includes(letter) ? `-${letter}` : undefined;
}

/** The step whose exit code is the call's, as far as that can be told. */
export function stepThatSetExitCode(steps: Step[], isSilent: boolean): Step | undefined {
  const deciding = steps.filter(({ exitCodeLost, kind }) => !exitCodeLost && kind !== "setUp");
  const isQuery = ({ kind }: Step): boolean => kind === "probe" || kind === "search";
  // Most programs say why they fail. A probe or a search answers "no" without a word.
  const last = (isSilent ? deciding.findLast(isQuery) : undefined) ?? deciding.at(-1);
  if (last && (isQuery(last) || last.kind === "projectProgram")) return last;
  return mainStep(deciding.filter(({ readsPipe }) => !readsPipe)) ?? mainStep(steps);
}
