// A program has no such subcommand, script, task or target.

import type { Step } from "../../core/diagnosis.js";
import { areSameName } from "../../text/nearest.js";
import {
  type Advice,
  type AdviceEvidence,
  agreedByRetries,
  ifStillAbsent,
  recurringGroup,
  sentence,
} from "../advice/evidence.js";
import { adviseAgainstWrapper, adviseDirectory, adviseLauncher } from "../advice/sentences.js";
import { SUCCESS_KEY } from "../advice/what-worked.js";
import { inStep, linePatternAnyCase, type Rule, SUBJECT } from "../rule.js";
import { stepWithWord } from "../shell/failed-step.js";
import { isJustBuilt } from "../shell/programs.js";

/** Matches the words before the name, as in `unknown command "biuld"` or `Missing script: "tset"`. */
const NO_SUCH =
  /(?:unknown|unrecogni[sz]ed|no such|invalid) (?:sub)?command|missing script|(?:script|task) not found|no task|no rule to make target|does not contain recipe|find a script named|how to build task/;
/** Matches the other word order, as in `git: 'comit' is not a git command`. */
const NOT_THERE =
  /^\w+: (?=\S+ is not an? \w+ command)|^[^\w\n]{0,8}(?:\w+[^\w\n]{1,4})?(?:the )?(?:command|task) (?=\S+ (?:is not defined|(?:could )?not (?:be )?found))/;

export const unknownCommand: Rule = {
  id: "unknown-command",
  blame: "mistake",
  outputPattern: linePatternAnyCase`(?:${NO_SUCH}:? |${NOT_THERE})${SUBJECT}`,
  readLine(matched) {
    const step = stepWithWord(matched, matched.subject ?? "");
    return inStep(step, step && isJustBuilt(step) ? { blame: "expected" } : {});
  },
  findingKey: ({ subject, failed }) => ({ key: `${failed.step?.base} ${subject}` }),
  advise: (evidence) =>
    adviseAgainstWrapper(evidence) ?? adviseDirectory(evidence, ({ program }) => program) ?? noSuchCommand(evidence),
};

function noSuchCommand(evidence: AdviceEvidence): Advice | undefined {
  const found = recurringGroup(evidence.failures, ({ subject = "", failed: { step, directory } }) => {
    // We advise only on the project's root, because another folder has other scripts. A flag such as `--workspace` may
    // choose another folder.
    if (!step || directory !== "." || hasRunnerFlag(step)) return undefined;
    const words = step.words.slice(step.start, step.words.indexOf(subject, step.start) + 1);
    return words.length > 1 ? words.join(" ") : undefined;
  });
  const { subject = "", failed } = found?.failures[0] ?? {};
  if (!found || !failed?.step) return undefined;
  // A plugin that is not on the PATH may be found through a launcher.
  const launched = adviseLauncher(found.value, found.failures);
  const spelling = agreedByRetries(found.failures, ({ added }) => added.find((word) => areSameName(word, subject)));
  const advice = spelling
    ? sentence`There is no ${found.value}; it is ${found.value.slice(0, -subject.length) + spelling}.`
    : sentence`There is no ${found.value}.`;
  return (
    launched ??
    ifStillAbsent({ ...evidence, failures: found.failures }, SUCCESS_KEY.word(failed.step.base, subject), advice)
  );
}

/** Whether the runner itself was given a flag. Whatever follows `--` is for the script. */
function hasRunnerFlag({ words, start }: Step): boolean {
  const flag = words.slice(start).find((word) => word.startsWith("-"));
  return flag !== undefined && flag !== "--";
}
