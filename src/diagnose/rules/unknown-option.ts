// A program refused a flag, a flag's value or an extra operand, as in `unknown flag: --limit`.

import { type Advice, type AdviceEvidence, ifMostlyFails, recurringGroup, sentence } from "../advice/evidence.js";
import { adviseAgainstFlag, adviseAgainstValues, adviseAgainstWrapper, flagWithValue } from "../advice/sentences.js";
import { plainOperands, SUCCESS_KEY } from "../advice/what-worked.js";
import type { FailedCall } from "../failed-call.js";
import { inStep, linePatternAnyCase, type Rule, SUBJECT } from "../rule.js";
import { spelledIn, stepHasWord, stepNamedInLine, stepsThatMayHaveFailed, stepWithWord } from "../shell/failed-step.js";
import { isJustBuilt } from "../shell/programs.js";

const UNKNOWN = /unknown|unrecogni[sz]ed|invalid|illegal|unexpected|no such|bad/;
const OPTION =
  /(?:shorthand |JSON |compiler |command.line )?(?:flag|option|switch|argument|field|primary|predicate|choice)s?/;

/** Matches the other word order, as in `find: -printf: unknown primary` or `option --old has been removed`. */
const FLAG_FIRST = /\b(?:option|flag) (?=\S+ (?:was|has been) (?:replaced|removed))|: (?=-\w+: (?:unknown|invalid) )/;
/** The program took the word for an operand, which means that the flag before it takes no value. */
const AS_OPERAND = /(?:unknown|unrecogni[sz]ed|unexpected|found) argument|argument \w+: /i;

export const unknownOption: Rule = {
  id: "unknown-option",
  blame: "mistake",
  outputPattern: linePatternAnyCase`
    (?:(?:${UNKNOWN} ${OPTION}|flag provided but not defined|found argument|matches parameter name):? (?:-- )?|${FLAG_FIRST})${SUBJECT}`,
  readLine(matched) {
    const { subject = "" } = matched;
    const step = stepWithWord(matched, subject);
    const typed = step?.words.map((word) => spelledIn(word, subject)).find(Boolean);
    // If two programs were given the word and the line names neither, we cannot tell which one refused it.
    const programs = new Set(
      stepsThatMayHaveFailed(matched).flatMap((one) => (stepHasWord(one, subject) ? one.base : [])),
    );
    const isSure = programs.size === 1 || stepNamedInLine(matched) !== undefined;
    return inStep(step, {
      subject: isSure ? typed : undefined,
      ...(step && isJustBuilt(step) && { blame: "expected" }),
    });
  },
  // All the bad values of one flag are one finding, and so are all the extra operands.
  findingKey: (failure) => ({ key: `${failure.failed.step?.program} ${flagOf(failure) ?? "operand"}` }),
  advise: (evidence) =>
    adviseAgainstWrapper(evidence) ??
    adviseAgainstFlag(evidence, flagItself) ??
    adviseAgainstValues(evidence, wrongValue) ??
    oneOperand(evidence),
};

function flagItself({ subject }: FailedCall): string | undefined {
  return subject?.startsWith("-") ? subject : undefined;
}

function wrongValue({ subject, text }: FailedCall): string | undefined {
  return AS_OPERAND.test(text) ? undefined : subject;
}

function flagOf(failure: FailedCall): string | undefined {
  return flagItself(failure) ?? flagWithValue(failure.failed.step, wrongValue(failure));
}

function oneOperand(evidence: AdviceEvidence): Advice | undefined {
  const isSecond = ({ failed: { step }, subject }: FailedCall): boolean =>
    step !== undefined && subject !== undefined && plainOperands(step)[1] === subject;
  const owner = recurringGroup(evidence.failures.filter(isSecond), ({ failed }) => failed.step?.program);
  const takesOne = owner?.value.includes(" ")
    ? sentence`${owner.value} takes only one operand: run it once for each.`
    : undefined;
  return (
    owner &&
    ifMostlyFails({ ...evidence, failures: owner.failures }, SUCCESS_KEY.severalOperands(owner.value), takesOne)
  );
}
