// A program says that it has no such project, device, preset or the like, and quotes the word that it was given. For
// example: `Scheme "Shop" not found`.

import type { Step } from "../../core/diagnosis.js";
import { partsOf } from "../advice/what-worked.js";
import { inStep, linePatternAnyCase, type MatchedLine, type Rule } from "../rule.js";
import { likeliestStep } from "../shell/failed-step.js";
import { NO_PATH_IN_OUTPUT } from "../shell/missing-path-line.js";
import { argumentsOf } from "../shell/programs.js";
import { adviseOnComplaint } from "./complaint.js";

/** Matches each word that a line has in quotes or after a colon. */
const QUOTED = /(?<=(?:^|\s)["'`‘]|: \[?)[^\s"'`’\],]+/g;

export const missingTarget: Rule = {
  id: "missing-target",
  blame: "mistake",
  outputPattern: linePatternAnyCase`
    \bnot (?:be )?(?:found|defined|exist|have|an?)\b|(?:could not|couldn't|cannot|can't|unable to) (?:find|locate)\b
    |\bno (?:\w+ ){1,2}(?:found|named|matched|exists)\b|\bno such |\bunknown |did you mean`,
  readLine(matched) {
    const step = likeliestStep(matched);
    const isAsked = step && (step.kind === "check" || step.kind === "other") && step.base !== "git";
    const isAboutPath = NO_PATH_IN_OUTPUT.test(matched.line);
    if (!isAsked || isAboutPath || (matched.isHidden && wentOn(matched))) return undefined;
    return inStep(quotesWordOf(step, matched.line) ? step : undefined);
  },
  advise: adviseOnComplaint,
};

/**
 * Whether the command carried on after the line. A program may say that it lacks an image and then fetch it, and a
 * check that passes may log anything.
 */
function wentOn({ near, linesAfter }: MatchedLine): boolean {
  return /\bpassed\b/.test(near) || (linesAfter > 0 && !/\b(?:error|fail)/i.test(near));
}

function quotesWordOf(step: Step, line: string): boolean {
  const given = argumentsOf(step).flatMap(partsOf);
  return line.match(QUOTED)?.some((word) => given.includes(word)) ?? false;
}
