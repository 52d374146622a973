// Sentences of advice that several rules share, such as "Do not pass X to Y."

import type { Step } from "../../core/diagnosis.js";
import type { FailedCall } from "../failed-call.js";
import { isFromInnerProgram, spelledIn } from "../shell/failed-step.js";
import { isInProject } from "../shell/paths.js";
import { ownersOf, PROJECT_LAUNCHERS } from "../shell/programs.js";
import {
  type Advice,
  type AdviceEvidence,
  agreedByRetries,
  type FailureGroup,
  failingValues,
  groupFailures,
  ifMostlyFails,
  recurringGroup,
  sentence,
} from "./evidence.js";
import { partsOf, programsOnPath, SUCCESS_KEY } from "./what-worked.js";

/**
 * Finds the program or subcommand that the flag belongs to. We take the narrowest one that was given it in the most
 * sessions.
 */
function ownerOf({ value: flag, failures }: FailureGroup): FailureGroup | undefined {
  return recurringGroup(failures, ({ failed: { step }, text }) =>
    step && isGiven(flag, step) && isWholeWord(flag, step) && !isFromInnerProgram(step, text, flag)
      ? ownersOf(step)
      : undefined,
  );
}

/**
 * Whether the step's own program was given the flag. A flag before the program's name belongs to a wrapper, and one in
 * quotes was meant as text.
 */
function isGiven(flag: string, { typed, words, start, program }: Step): boolean {
  const name = Math.max(words.indexOf(program.split(" ").at(-1) ?? "", start), start);
  return typed.slice(name + 1).some((word) => word.startsWith("-") && spelledIn(word, flag) !== undefined);
}

/** An error about `-n` may come from `-name`. We forbid only what the model really typed. */
function isWholeWord(flag: string, { words }: Step): boolean {
  return words.some((word) => word === flag || word.startsWith(`${flag}=`));
}

/** "Do not pass X to Y." `flagsOf` gives the flag that a failure may be due to. */
export function adviseAgainstFlag(
  evidence: AdviceEvidence,
  flagsOf: (failure: FailedCall) => string | undefined,
): Advice | undefined {
  // If the retry worked with the flag, something else was wrong.
  const flag = recurringGroup(evidence.failures, (failure) => {
    const [given, worked] = [flagsOf(failure), failure.retry?.action.step];
    return given && worked && isGiven(given, worked) ? undefined : given;
  });
  const owner = flag && ownerOf(flag);
  if (!flag || !owner) return undefined;
  const advice = sentence`Do not pass ${flag.value} to ${owner.value}.`;
  return ifMostlyFails({ ...evidence, failures: owner.failures }, SUCCESS_KEY.word(owner.value, flag.value), advice);
}

/** "Do not pass A or B to --flag of Y." One sentence covers all the values of the flag that failed. */
export function adviseAgainstValues(
  evidence: AdviceEvidence,
  wrongValue: (failure: FailedCall) => string | undefined,
): Advice | undefined {
  const flag = recurringGroup(evidence.failures, (failure) => flagWithValue(failure.failed.step, wrongValue(failure)));
  const owner = flag && ownerOf(flag);
  if (!flag || !owner) return undefined;
  const values = failingValues({ ...evidence, failures: owner.failures }, wrongValue, (value) =>
    SUCCESS_KEY.word(owner.value, value),
  );
  return sentence`Do not pass ${values} to ${flag.value} of ${owner.value}.`;
}

/** Returns the flag that was given this value. For `--json id,nope` and the value `nope`, that is `--json`. */
export function flagWithValue(step: Step | undefined, value: string | undefined): string | undefined {
  if (!step || !value || value.startsWith("-")) return undefined;
  const at = step.words.findIndex((word) => partsOf(word).includes(value));
  const word = step.words[at] ?? "";
  if (word.startsWith("-")) return word.split("=")[0];
  const before = step.words[at - 1] ?? "";
  return /^--?\w[^=]*$/.test(before) ? before : undefined;
}

/**
 * "Run X directly, without W." We say this if the program that complained was only a wrapper around X, and the retries
 * left it out.
 */
export function adviseAgainstWrapper(evidence: AdviceEvidence): Advice | undefined {
  const wrapped = ({ failed: { step }, retry }: FailedCall): string | undefined => {
    const [name, worked] = [step?.words[step.start + 1], retry?.action.step];
    return name !== undefined && worked && programsOnPath(worked).at(-1) === name ? name : undefined;
  };
  const wrapper = agreedByRetries(evidence.failures, (_, failure) => wrapped(failure) && failure.failed.step?.base);
  if (wrapper === undefined) return undefined;
  const wrappedWord = ({ failed: { step } }: FailedCall): string | undefined => step?.words[step.start + 1];
  const ranAlone = new Set(evidence.failures.map(wrapped));
  const failures = evidence.failures.filter((failure) => ranAlone.has(wrappedWord(failure)));
  const names = failingValues({ ...evidence, failures }, wrappedWord, (name) => SUCCESS_KEY.word(wrapper, name));
  return sentence`Run ${names} directly, without ${wrapper}.`;
}

/**
 * "Run X in D." We say this if X fails in one folder, and the retries ran it unchanged in another. `nameOf` gives X.
 */
export function adviseDirectory(evidence: AdviceEvidence, nameOf: (step: Step) => string): Advice | undefined {
  const wrong = recurringGroup(
    evidence.failures,
    ({ failed: { step, directory } }) => step && `${nameOf(step)}\n${directory}`,
  );
  const { step, directory } = wrong?.failures[0]?.failed ?? {};
  if (!wrong || !step || directory === undefined) return undefined;
  const right = agreedByRetries(wrong.failures, ({ action, removed }) =>
    action.directory !== directory && isInProject(action.directory) && removed.length === 0
      ? action.directory
      : undefined,
  );
  const advice =
    right === "."
      ? sentence`Run ${nameOf(step)} in the project's root folder.`
      : sentence`Run ${nameOf(step)} in ${right}.`;
  return ifMostlyFails(
    { ...evidence, failures: wrong.failures },
    SUCCESS_KEY.directory(step.program, directory),
    advice,
  );
}

/** Matches `source .venv/bin/activate` and `.venv/bin/python`, and captures the folder. */
const VIRTUAL_ENVIRONMENT =
  /^(?:(?:source|\.) )?(\S+)[\\/](?:bin|Scripts)[\\/](?:activate|(?<=env\W\w+\W)python)[\w.]*$/i;

/**
 * Returns what the step put in front of its program to run it in the project's environment, such as `uv run` or
 * `python -m`.
 */
function launcherOf(step: Step | undefined): string | undefined {
  const before = step?.words.slice(0, step.start).filter((word) => !word.includes("=")) ?? [];
  const [program = "", subcommand = "", ...rest] = before;
  const isLauncher =
    PROJECT_LAUNCHERS.get(program)?.includes(subcommand) || (/^python[\d.]*$/.test(program) && subcommand === "-m");
  // The only options that are safe to repeat in advice are those that name the environment.
  const namesEnvironment = program === "mise" ? /^[\w-]*(?: --)?$/ : /^(?:-n [\w.-]+)?$/;
  return isLauncher && namesEnvironment.test(rest.join(" ")) ? before.join(" ") : undefined;
}

/** "Run X through L." We say this if the retries agree on a launcher or a virtual environment. */
export function adviseLauncher(name: string, failures: FailedCall[]): Advice | undefined {
  const program = agreedByRetries(failures, ({ action }) => launcherOf(action.step)?.split(" ")[0]);
  const spellings = groupFailures(failures, ({ retry }) => launcherOf(retry?.action.step));
  if (program) return sentence`Run ${name} through ${spellings.find(({ value }) => value.startsWith(program))?.value}.`;
  const folder = agreedByRetries(
    failures,
    ({ action: { step } }) => VIRTUAL_ENVIRONMENT.exec(step?.activation ?? step?.words[0] ?? "")?.[1],
  );
  return sentence`Run ${name} in the virtual environment ${folder}.`;
}
