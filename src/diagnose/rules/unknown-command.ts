// A program has no such subcommand, script, task or target.

import type { Step } from "../../core/diagnosis.js";
import { areSpellings } from "../../text/nearest.js";
import { inDirectory, throughLauncher, withoutWrapper } from "../advice/sentences.js";
import type { Advice, Evidence } from "../advice/thresholds.js";
import { agreed, ifMostlyFails, recurring, sentence } from "../advice/thresholds.js";
import { USE } from "../advice/what-worked.js";
import type { Rule } from "../rule.js";
import { inStep, lineInAnyCase, SUBJECT } from "../rule.js";
import { holder } from "../shell/failed-step.js";
import { isJustBuilt } from "../shell/programs.js";

const NO_SUCH =
  /(?:unknown|unrecogni[sz]ed|no such|invalid) (?:sub)?command|missing script|(?:script|task) not found|no task|no rule to make target|does not contain recipe|find a script named|how to build task/;
/** The other way round: the word comes first, and then that it is not there. */
const NOT_THERE =
  /^\w+: (?=\S+ is not an? \w+ command)|^[^\w\n]{0,8}(?:\w+[^\w\n]{1,4})?(?:the )?(?:command|task) (?=\S+ (?:is not defined|(?:could )?not (?:be )?found))/;

export const unknownCommand: Rule = {
  id: "unknown-command",
  blame: "mistake",
  sign: lineInAnyCase`(?:${NO_SUCH}:? |${NOT_THERE})${SUBJECT}`,
  readLine(seen) {
    const step = holder(seen, seen.subject ?? "");
    return inStep(step, step && isJustBuilt(step) ? { blame: "expected" } : {});
  },
  heading: ({ subject, failed }) => ({ key: `${failed.step?.base} ${subject}` }),
  advise: (evidence) =>
    withoutWrapper(evidence) ?? inDirectory(evidence, ({ program }) => program) ?? noSuchCommand(evidence),
};

function noSuchCommand(evidence: Evidence): Advice | undefined {
  const found = recurring(evidence.failures, ({ subject = "", failed: { step, directory } }) => {
    // Another folder has other scripts, and a flag such as `--workspace` may choose one.
    if (!step || directory !== "." || hasOwnFlag(step)) return undefined;
    const words = step.words.slice(step.start, step.words.indexOf(subject, step.start) + 1);
    return words.length > 1 ? words.join(" ") : undefined;
  });
  const { subject = "", failed } = found?.failures[0] ?? {};
  if (!found || !failed?.step) return undefined;
  // A plugin that is not on the PATH is found through a launcher.
  const launched = throughLauncher(found.value, found.failures);
  const spelling = agreed(found.failures, ({ added }) => added.find((word) => areSpellings(word, subject)));
  const advice = spelling
    ? sentence`There is no ${found.value}; it is ${found.value.slice(0, -subject.length) + spelling}.`
    : sentence`There is no ${found.value}.`;
  return (
    launched ?? ifMostlyFails({ ...evidence, failures: found.failures }, USE.word(failed.step.base, subject), advice)
  );
}

/** What follows `--` is for the script. */
function hasOwnFlag({ words, start }: Step): boolean {
  const flag = words.slice(start).find((word) => word.startsWith("-"));
  return flag !== undefined && flag !== "--";
}
