// A program's own complaint about what it was asked to do. We recognise these by their form, so they work for programs
// that we have never heard of.

import type { Step } from "../../core/diagnosis.js";
import { regex } from "../../text/regex.js";
import { hasWord } from "../../text/words.js";
import { type Advice, type AdviceEvidence, groupFailures, sessionsIn } from "../advice/evidence.js";
import { adviseAgainstFlag, adviseAgainstValues, adviseAgainstWrapper, adviseDirectory } from "../advice/sentences.js";
import { partsOf } from "../advice/what-worked.js";
import type { FailedCall } from "../failed-call.js";
import { ERROR_LABEL, inStep, linePattern, linePatternAnyCase, type MatchedLine, type Rule } from "../rule.js";
import { SHELL, SHELL_PREFIX, stepNamedInLine, stepThatPrinted } from "../shell/failed-step.js";
import { printsOthersText } from "../shell/programs.js";

/** Matches any word that makes a line sound like a complaint. */
const NEGATIVE = regex("i")`
  \b(?:error|fatal|fail(?:ed|s)?|cannot|can't|couldn't|unable|not|no|unknown|unrecogni[sz]ed|invalid|illegal|missing|unexpected
  |bad|refus\w+|requires?|must|too|already|ambiguous|abort\w*|usage)\b`;
/**
 * Matches what a check says when the request is at fault rather than the code, such as `unknown target` or
 * `no tests found`.
 */
const ABOUT_THE_REQUEST = regex("i")`
  \b(?:usage|no (?!tests? failed)\w+|not (?:found|exist|supported|available|contain|match|configured|installed|an?|be used)|(?:could not|cannot|unable to) find
  |unknown|unrecogni[sz]ed|unsupported|invalid|requires?|ambiguous)\b`;
/**
 * Matches what a check reports about the code: a place such as `a.ts:12` that is not in a stack trace, a count such as
 * `3 errors`, or `FAIL`.
 */
const CHECK_RESULT =
  /^(?!\s*(?:at|File|from) ).*\w\.[A-Za-z]\w*(?::\d+|\(\d+,\d+\))(?![\d/])|\b\d+ (?:tests?|errors?|problems?|failed|passed)\b|\bFAIL/m;
/** If more lines than this follow an `error:` line, the command carried on after it. */
const LINES_TO_THE_END = 25;

function complaint(id: string, outputPattern: RegExp, stepOf: (matched: MatchedLine) => Step | undefined): Rule {
  return {
    id,
    blame: "mistake",
    outputPattern,
    readLine(matched) {
      const step = stepOf(matched);
      return inStep(step, step && isCheckResult(step, matched) ? { blame: "expected" } : {});
    },
    advise: adviseOnComplaint,
  };
}

/** Whether the line is really the answer that the step was run for, and so is no mistake. */
function isCheckResult(step: Step, matched: MatchedLine): boolean {
  const { kind, base } = step;
  if (SHELL_PREFIX.test(matched.line)) return kind === "probe" && /cannot find|not ?found/i.test(matched.line);
  if (kind === "projectProgram" || step.words.includes("--help")) return true;
  if (kind === "probe") return stepNamedInLine(matched) !== undefined || /^\S+ not found$/.test(matched.line);
  if (base === "git" || printsOthersText(step)) return false;
  const isAboutRequest =
    stepNamedInLine(matched) !== undefined || ABOUT_THE_REQUEST.test(`${matched.line} ${matched.nextLine}`);
  return CHECK_RESULT.test(matched.near) || (kind === "check" && !isAboutRequest);
}

/**
 * A line that starts with the program's name, such as `xcodebuild: error: …`. A viewer never prints its own name except
 * to complain.
 */
export const complaintWithProgramName = complaint(
  "signed-complaint",
  linePattern`^(?:${SHELL}|(?:\S*/)?[\w.+-]{2,40}(?:\[[\d:]+\])? ?: )(?![Ww]arning|.*[Bb]inary file)\S`,
  (matched) => {
    if (SHELL_PREFIX.test(matched.line)) {
      // A script may itself print `Verb-Noun: …`, which looks like a PowerShell error.
      const isComplaint = matched.line.startsWith("pwsh:")
        ? !matched.isHidden || !/^pwsh: \w+-\w+: .*[^\]]$/.test(matched.line)
        : NEGATIVE.test(matched.line);
      return stepNamedInLine(matched) ?? (isComplaint ? stepThatPrinted(matched) : undefined);
    }
    const step = stepNamedInLine(matched);
    const isViewer = step?.kind === "viewer" || step?.kind === "search";
    return step && step.kind !== "setUp" && (isViewer || NEGATIVE.test(matched.line)) ? step : undefined;
  },
);

/** A line that starts with a label such as `error:` or `fatal:`, whichever program printed it. */
export const labelledComplaint = complaint(
  "labelled-complaint",
  linePatternAnyCase`${ERROR_LABEL}|^npm (?:error|ERR!) (?!code)|^failed to parse|paths are ignored by|No stash entries|! \[rejected\]|^no pull requests found`,
  (matched) =>
    matched.isHidden && matched.linesAfter > LINES_TO_THE_END ? stepNamedInLine(matched) : stepThatPrinted(matched),
);

/** `git status` prints the same words, so they are a mistake only if the command ran `git commit` and failed. */
export const nothingToCommit: Rule = {
  id: "nothing-to-commit",
  blame: "mistake",
  outputPattern: linePattern`^nothing (?:added )?to commit|^no changes added to commit`,
  needsExit: true,
  readLine: ({ steps }) => inStep(steps.find(({ program }) => program === "git commit")),
  findingKey: () => ({ key: "" }),
};

/** A line with no label, which sounds like a complaint only because of its words, such as `branch main not found`. */
export const plainComplaint: Rule = {
  ...complaint(
    "plain-complaint",
    linePatternAnyCase`^.{0,80}\b(?:not found|no such|(?:cannot|could not) (?:find|open)|no (?:\S+ ){1,3}found|does not exist|invalid|must|is required|could not resolve to|already exists|accepts (?:at most )?\d|still in progress)\b`,
    stepThatPrinted,
  ),
  needsExit: true,
  messagePattern: regex("i")`
    not[ _]found|not exist|no such|\bno \w+ (?:with|named)|ENOENT|(?:failed to|could not) find|cannot open|不存在|未找到
    |invalid|unknown|unsupported|validation|syntax|parse|malformed|is not an? |non-\w+|bad request|\b(?:400|404|409|422)\b|无效
    |\b(?:must|should|cannot be)\b|required|missing|\bexpect(?:ed|ing)\b|allowed\b|\beither\b|violat|exceeds|too (?:large|long|many)|out of range
    |\balready\b|\bfirst\b|\bmatches\b|is closed|\buse \w+`,
};

/** A program that prints its help and fails did not understand the request. No single line of the help is the error. */
export const helpText: Rule = {
  ...complaint(
    "help-text",
    linePattern`^(?:USAGE|DESCRIPTION|SUBCOMMANDS|(?:Available )?Commands:|Options:)$`,
    stepThatPrinted,
  ),
  needsExit: true,
  findingKey: ({ failed }) => ({
    key: `${failed.step?.base}`,
    pattern: "printed its help, and failed",
    namesProgram: true,
  }),
};

/**
 * We advise against a flag only if the complaint says that something is missing. A flag such as `--locked` or
 * `--ff-only` also appears in failures, and dropping it also "works", but it was only doing its job.
 */
export function adviseOnComplaint(evidence: AdviceEvidence): Advice | undefined {
  const lacking = { ...evidence, failures: evidence.failures.filter(({ text }) => SOMETHING_MISSING.test(text)) };
  // A name that only one session got wrong is specific to that session's task.
  const repeated = groupFailures(lacking.failures, replacedValue).filter(({ failures }) => sessionsIn(failures) > 1);
  return (
    adviseAgainstWrapper(evidence) ??
    adviseDirectory(lacking, ({ program }) => program) ??
    adviseAgainstFlag(lacking, droppedFlag) ??
    adviseAgainstValues({ ...evidence, failures: repeated.flatMap(({ failures }) => failures) }, replacedValue)
  );
}

/** Matches `no library targets found`, `could not find` and `unknown`. */
const SOMETHING_MISSING =
  /\bno \w+ (?:\w+ )?(?:found|named)|not (?:found|supported|contain)|(?:could not|cannot|unable to) find|unsupported|unknown|unrecogni[sz]ed/i;

/**
 * Returns the flag if the retry changed nothing but to drop it, and the complaint mentions it, as "no library" does for
 * `--lib`. A flag such as `--zone=dev` does not count, because only its value may have been wrong.
 */
function droppedFlag({ retry, text }: FailedCall): string | undefined {
  const [flag = "", ...others] = retry?.removed ?? [];
  const isMentioned = /^-[^=]*$/.test(flag) && text.toLowerCase().includes(flag.replace(/^--/, ""));
  return isMentioned && others.length === 0 && retry?.added.length === 0 ? flag : undefined;
}

/** Returns the part of a flag's value that the error names and that the retry left out. */
function replacedValue({ retry, text, nextLine }: FailedCall): string | undefined {
  const kept = new Set(retry?.action.step?.words.flatMap(partsOf));
  return retry?.removed
    .flatMap(partsOf)
    .find(
      (item) => !item.startsWith("-") && !kept.has(item) && hasWord(`${text} ${nextLine}`, item.replace(/^\w+=/, "")),
    );
}
