// The shell or a launcher could not find a program, as in `bash: python: command not found`.

import type { Step } from "../../core/diagnosis.js";
import { agreedByRetries, ifStillAbsent, recurringGroup, sentence } from "../advice/evidence.js";
import { adviseLauncher } from "../advice/sentences.js";
import { programsOnPath, SUCCESS_KEY } from "../advice/what-worked.js";
import { inStep, linePattern, type Rule } from "../rule.js";
import { SHELL } from "../shell/failed-step.js";
import { programBaseName } from "../shell/programs.js";

/** Matches `foo: The term 'foo' is not recognized as a name of a cmdlet`, also in other languages. */
const IN_POWERSHELL =
  /^pwsh: \S+: .*CommandNotFound|^(?:pwsh: )?\S+ ?: (?:The term '.*' is not recognized|(?=.*[Cc]mdlet).*['"“„].*[Cc]mdlet)/;
const IN_CMD = /^'[^'\n]+' (?:is not recognized as an internal|不是内部或外部命令)/;
/** Each of these captures the name of the missing program. */
const NAMES = [
  /command not found: (\S+)/,
  /(\S+): (?:command )?not found/,
  /(?:Command |Failed to spawn: |failed to run command |term |^)["'`‘]([^"'`’]+)/,
  /^(?:pwsh: )?(\S+):/,
];

/** The shell sets a variable only at the start of a step. In `timeout 5 CI=1 make`, `CI=1` is taken for the program. */
export const misplacedVariable: Rule = {
  id: "misplaced-variable",
  blame: "mistake",
  outputPattern: linePattern`^\w+: (?:failed to run command )?\W?\w+=.*No such file`,
  readLine: (matched) =>
    inStep(matched.steps.find(({ words, start }) => words.slice(1, start).some((word) => word.includes("=")))),
  findingKey: () => ({ key: "", namesProgram: false }),
};

export const missingProgram: Rule = {
  id: "missing-program",
  blame: "mistake",
  outputPattern: linePattern`
    ^${SHELL}(?:command not found: \S|\S+: (?:command )?not found)|Command "\S+" not found|Failed to spawn: \x60|^\w+: failed to run command .*No such
    |^sudo: \S+: command not found
    |${IN_POWERSHELL}|${IN_CMD}|^Python was not found; run without arguments`,
  readLine(matched) {
    const { line: text, steps, isHidden } = matched;
    // On Windows, the Microsoft Store's placeholder for Python does not say by which name it was called.
    const name = text.startsWith("Python was")
      ? steps.flatMap(({ words }) => words).find((word) => /^python3?$/.test(word))
      : NAMES.map((pattern) => pattern.exec(text)?.[1]).find(Boolean);
    const runs = ({ words, start }: Step): boolean => words.slice(0, start + 1).includes(name ?? "");
    // A script or a task may run a program that its command line does not show.
    const step =
      steps.find(runs) ??
      steps.findLast(({ kind }) => kind === "check" || kind === "projectProgram" || (!isHidden && kind !== "setUp"));
    if (!step || name === undefined) return undefined;
    if (step.failureHandled && step.words.some((word) => /^(?:--?version|-V)$/.test(word)))
      return { step, blame: "expected" };
    const isWrapper = runs(step) && step.words[step.start] !== name;
    return { step: isWrapper ? { ...step, program: programBaseName(name) } : step, subject: name };
  },
  findingKey: ({ subject, text }) => ({
    key: `${subject}`,
    pattern: /not recognized/.test(text)
      ? `${subject} is not recognized as a program`
      : `${subject}: command not found`,
  }),
  advise(evidence) {
    // The model cannot replace a program that some script ran. And one that a launcher could not find may still be on
    // the PATH.
    const found = recurringGroup(evidence.failures, ({ subject = "", failed: { step } }) =>
      step && step.kind !== "setUp" && programsOnPath(step).includes(subject) && !subject.includes("/")
        ? subject
        : undefined,
    );
    if (!found) return undefined;
    const { value: name, failures } = found;
    const spelling = agreedByRetries(failures, ({ action }) => spellingOf(name, action.step));
    const advice =
      adviseLauncher(name, failures) ??
      (spelling
        ? sentence`There is no ${name} on the PATH; it is ${spelling}.`
        : sentence`There is no ${name} on the PATH.`);
    return ifStillAbsent({ ...evidence, failures }, SUCCESS_KEY.program(name), advice);
  },
};

/**
 * Finds the word of a step that is the same program under another spelling, such as `python3` or `/usr/bin/python` for
 * `python`.
 */
function spellingOf(name: string, step: Step | undefined): string | undefined {
  const isSame = (word: string): boolean => {
    const [shorter = "", longer = ""] = [name, word]
      .map((one) => programBaseName(one).replace(/^py$/, "python"))
      .sort();
    return longer.startsWith(shorter) && /^[\d.]*$/.test(longer.slice(shorter.length));
  };
  return step?.words.slice(0, step.start + 1).find((word) => word !== name && isSame(word));
}
