// The forms of advice that several rules about a program's words share.

import type { Step } from "../../core/diagnosis.js";
import type { FailedCall } from "../../fixes/describe-failure.js";
import { isFromInnerProgram, spelledIn } from "../shell/failed-step.js";
import { isInProject } from "../shell/paths.js";
import { ownersOf } from "../shell/programs.js";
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

/** The narrowest program or subcommand that was given the flag in the most sessions. */
function ownerOf({ value: flag, failures }: FailureGroup): FailureGroup | undefined {
  return recurringGroup(failures, ({ failed: { step }, text }) =>
    step && isGiven(flag, step) && !isFromInnerProgram(step, text, flag) ? ownersOf(step) : undefined,
  );
}

/** A flag before the program's name or subcommand is another's, and one in quotes was meant as text. */
function isGiven(flag: string, { typed, words, start, program }: Step): boolean {
  const name = Math.max(words.indexOf(program.split(" ").at(-1) ?? "", start), start);
  return typed.slice(name + 1).some((word) => word.startsWith("-") && spelledIn(word, flag) !== undefined);
}

/** "Do not pass X." `flagsOf` gives the flags that a failure may be due to. */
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

/** One sentence for all the values of one flag that failed. */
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

/** The flag of which this is the value, or one item of it. */
export function flagWithValue(step: Step | undefined, value: string | undefined): string | undefined {
  if (!step || !value || value.startsWith("-")) return undefined;
  const at = step.words.findIndex((word) => partsOf(word).includes(value));
  const [before = "", word = ""] = [step.words[at - 1], step.words[at]];
  return word.startsWith("-") ? word.split("=")[0] : /^--?\w[^=]*$/.test(before) ? before : undefined;
}

/** "Run X directly", if the program that complained was only wrapped around X, and the retries left it out. */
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
  return sentence`Run ${failingValues({ ...evidence, failures }, wrappedWord, (name) => SUCCESS_KEY.word(wrapper, name))} directly, without ${wrapper}.`;
}

/** "Run X in D", if X fails in one directory, and the retries ran it unchanged in another. `nameOf` gives X. */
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

/** The ways to run a program in the project's own environment, with no option but that environment's name. */
const LAUNCHER =
  /^(?:(?:uv|poetry|pipenv|pdm|conda|hatch|pixi) run(?: -n [\w.-]+)?|(?:bundle|pnpm|yarn) exec|mise (?:exec|x)(?: [\w-]+)??(?: --)?|python[\d.]* -m)$/;
const VIRTUAL_ENVIRONMENT =
  /^(?:(?:source|\.) )?(\S+)[\\/](?:bin|Scripts)[\\/](?:activate|(?<=env\W\w+\W)python)[\w.]*$/i;

function launcherOf(step: Step | undefined): string | undefined {
  const before =
    step?.words
      .slice(0, step.start)
      .filter((word) => !word.includes("="))
      .join(" ") ?? "";
  return LAUNCHER.test(before) ? before : undefined;
}

/** "Run X through L", if the retries agree on a launcher or a virtual environment. */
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
