// A program refused a flag, a flag's value, or one operand too many.

import type { Occurrence } from "../../fixes/failed-call.js";
import { flagWithValue, withoutFlag, withoutValues, withoutWrapper } from "../advice/sentences.js";
import type { Advice, Evidence } from "../advice/thresholds.js";
import { ifMostlyFails, recurring, sentence } from "../advice/thresholds.js";
import { plainOperands, USE } from "../advice/what-worked.js";
import type { Rule } from "../rule.js";
import { inStep, lineInAnyCase, SUBJECT } from "../rule.js";
import { holder, holds, signer, spelledIn, suspects } from "../shell/failed-step.js";
import { isJustBuilt } from "../shell/programs.js";

const UNKNOWN = /unknown|unrecogni[sz]ed|invalid|illegal|unexpected|no such|bad/;
const OPTION =
  /(?:shorthand |JSON |compiler |command.line )?(?:flag|option|switch|argument|field|primary|predicate|choice)s?/;

/** The other way round: the flag comes first, and then that it is gone or unknown. */
const FLAG_FIRST = /\b(?:option|flag) (?=\S+ (?:was|has been) (?:replaced|removed))|: (?=-\w+: (?:unknown|invalid) )/;
/** The program took the word for an operand, so a flag before it takes no value. */
const AS_OPERAND = /(?:unknown|unrecogni[sz]ed|unexpected|found) argument|argument \w+: /i;

export const unknownOption: Rule = {
  id: "unknown-option",
  blame: "mistake",
  sign: lineInAnyCase`
    (?:(?:${UNKNOWN} ${OPTION}|flag provided but not defined|found argument|matches parameter name):? (?:-- )?|${FLAG_FIRST})${SUBJECT}`,
  readLine(seen) {
    const { subject = "" } = seen;
    const step = holder(seen, subject);
    const typed = step?.words.map((word) => spelledIn(word, subject)).find(Boolean);
    // If two programs were given the word and neither signed the line, it is not known whose fault it is.
    const holders = new Set(suspects(seen).flatMap((one) => (holds(one, subject) ? one.base : [])));
    const isSure = holders.size === 1 || signer(seen) !== undefined;
    return inStep(step, {
      subject: isSure ? typed : undefined,
      ...(step && isJustBuilt(step) && { blame: "expected" }),
    });
  },
  // The values of one flag are one finding, and so are all the operands that were one too many.
  heading: (failure) => ({ key: `${failure.failed.step?.program} ${flagOf(failure) ?? "operand"}` }),
  advise: (evidence) =>
    withoutWrapper(evidence) ??
    withoutFlag(evidence, flagItself) ??
    withoutValues(evidence, wrongValue) ??
    oneOperand(evidence),
};

function flagItself({ subject }: Occurrence): string | undefined {
  return subject?.startsWith("-") ? subject : undefined;
}

function wrongValue({ subject, text }: Occurrence): string | undefined {
  return AS_OPERAND.test(text) ? undefined : subject;
}

function flagOf(failure: Occurrence): string | undefined {
  return flagItself(failure) ?? flagWithValue(failure.failed.step, wrongValue(failure));
}

function oneOperand(evidence: Evidence): Advice | undefined {
  const isSecond = ({ failed: { step }, subject }: Occurrence): boolean =>
    step !== undefined && subject !== undefined && plainOperands(step)[1] === subject;
  const owner = recurring(evidence.failures.filter(isSecond), ({ failed }) => failed.step?.program);
  const takesOne = owner?.value.includes(" ")
    ? sentence`${owner.value} takes only one operand: run it once for each.`
    : undefined;
  return owner && ifMostlyFails({ ...evidence, failures: owner.failures }, USE.severalOperands(owner.value), takesOne);
}
