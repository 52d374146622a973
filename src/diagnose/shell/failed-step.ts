// Which step of a command printed a line of its output. A line that no step can be trusted to have printed shows nothing.

import type { Step } from "../../core/diagnosis.js";
import { regex } from "../../text/regex.js";
import { hasWord } from "../../text/words.js";
import { isQuoting, nameOf, operandsOf } from "./programs.js";
import { mainStep, stepAt } from "./steps.js";

/** How a shell starts a message of its own. */
export const SHELL = /(?:\(eval\)|(?:\S{0,30}\/)?(?:ba|z|da|pw)?sh)(?::(?: ?eval:| -c:)?(?: line)? ?\d*)?: ?/;
export const SHELL_PREFIX = regex()`^${SHELL}`;

/** Programs that agents and package managers install under another's name. */
const STAND_INS = new Map([
  ["ugrep", "grep"],
  ["bfs", "find"],
]);

/** A line of a command's output that a rule has matched. */
export interface Sighting {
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
export function suspects({ steps, isHidden, line }: Sighting): Step[] {
  // PowerShell goes on after a cmdlet's error, in its last statement too.
  return isHidden && !SHELL_PREFIX.test(line) ? steps.filter(({ masked }) => masked) : steps;
}

/** The step whose program starts the line with its name. Git signs with "fatal" or "error". */
export function signer(seen: Sighting): Step | undefined {
  const name = nameOf(/^\S+?(?= ?:|\[\d)/.exec(seen.line.replace(SHELL_PREFIX, ""))?.[0]).toLowerCase();
  if (!name) return undefined;
  const steps = suspects(seen);
  const isGit = (step: Step): boolean =>
    step.base === "git" && (name === "fatal" || (name === "error" && !(seen.isHidden && isQuoting(step))));
  const named = steps.filter(({ base }) => base.toLowerCase() === (STAND_INS.get(name) ?? name));
  if (named.length > 0) return spokenOf(named, seen.near) ?? named[0];
  const gits = steps.filter(isGit);
  const isOnlyGit = steps.every((step) => step.base === "git" || isQuoting(step));
  return (
    spokenOf(gits, seen.near) ?? (name === "fatal" || isOnlyGit ? gits.at(-1) : undefined) ?? unwrappedTo(name, steps)
  );
}

/** Whether a line about `subject` is signed by a program that the step started, as `kubectl exec` starts one. */
export function isPassedOn({ base, words, start }: Step, line: string, subject: string): boolean {
  const name = /^[\w-]+(?=: )/.exec(line)?.[0];
  return name !== undefined && name !== base && name !== subject && words.includes(name, start + 1);
}

/** Of several steps of one program, the one whose operand or subcommand the error speaks of. */
export function spokenOf(steps: Step[], text: string): Step | undefined {
  return (
    steps.find((step) =>
      operandsOf(step).some((word) => word.length > 3 && text.includes(word) && /[./]/.test(word)),
    ) ??
    steps.findLast(({ program }) => program.includes(" ") && hasWord(text, program.split(" ").at(-1) ?? "")) ??
    steps.find((step) => operandsOf(step).some((word) => word.length > 3 && hasWord(text, word)))
  );
}

/** An unknown program whose first operand signs the error is a wrapper. */
function unwrappedTo(name: string, steps: Step[]): Step | undefined {
  const wrapper = steps.find(({ kind, words, start }) => kind === "other" && words[start + 1] === name);
  return wrapper && { ...stepAt(wrapper, wrapper.start + 1, "posix", wrapper), directory: wrapper.directory };
}

/** The step that signed the line or, if no viewer may be quoting it, the one likeliest to have printed it. */
export function printer(seen: Sighting): Step | undefined {
  const signed = signer(seen);
  if (signed) return signed;
  return seen.isHidden && mayBeQuoted(seen) ? undefined : likeliest(seen);
}

function mayBeQuoted({ steps }: Sighting): boolean {
  return steps.some((step) => isQuoting(step) && !step.piped && step.kind !== "setUp");
}

/** The step that is likeliest to have printed an unsigned error. */
export function likeliest(seen: Sighting): Step | undefined {
  const printers = suspects(seen).filter((step) =>
    seen.isHidden ? !isQuoting(step) && !step.words.includes("--help") : step.kind !== "setUp",
  );
  const sources = printers.filter(({ piped }) => !piped);
  const deciding = sources.filter(({ masked }) => masked === seen.isHidden);
  const main = mainStep(deciding) ?? mainStep(sources) ?? mainStep(printers);
  const ofOneProgram = deciding.filter(({ base }) => base === main?.base);
  return (ofOneProgram.length > 1 ? spokenOf(ofOneProgram, seen.near) : undefined) ?? main;
}

/** The step that has the word which the line says is wrong: whole, as a flag, or in a list. */
export function holder(seen: Sighting, word: string): Step | undefined {
  const signed = signer(seen);
  if (signed && holds(signed, word)) return signed;
  return suspects(seen).find(
    (step) => holds(step, word) && (step.kind !== "search" || !seen.isHidden || SHELL_PREFIX.test(seen.line)),
  );
}

export function holds({ words }: Step, named: string): boolean {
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
export function lastToRun(steps: Step[], isSilent: boolean): Step | undefined {
  const deciding = steps.filter(({ masked, kind }) => !masked && kind !== "setUp");
  const asks = ({ kind }: Step): boolean => kind === "probe" || kind === "search";
  // Most programs say why they fail. A probe or a search answers "no" without a word.
  const last = (isSilent ? deciding.findLast(asks) : undefined) ?? deciding.at(-1);
  if (last && (asks(last) || last.kind === "own")) return last;
  return mainStep(deciding.filter(({ piped }) => !piped)) ?? mainStep(steps);
}
