// A rule describes one kind of failure: how to recognise it, which finding it belongs to, and what advice it allows.

import type { Call } from "../core/call.js";
import type { Cause, Step } from "../core/diagnosis.js";
import type { Blame } from "../core/outcome.js";
import { regex } from "../text/regex.js";
import type { Advice, AdviceEvidence } from "./advice/evidence.js";
import type { FailedCall, FindingKey } from "./failed-call.js";
import type { OutputLine } from "./shell/failed-step.js";
import { printsOthersText } from "./shell/programs.js";

export interface Rule {
  id: string;
  blame: Blame;

  /** Matches a line of a command's output. If it has a group named `subject`, that is the word that is wrong. */
  outputPattern?: RegExp;
  /**
   * Set this if the pattern is common in the output of commands that worked. It is then used only when the exit code is
   * not 0.
   */
  needsExit?: true;
  /**
   * Checks a matched line, and returns undefined if it is not a real failure. By default, the failed step is the one
   * that contains the subject, or else the one that printed the line.
   */
  readLine?(matched: MatchedLine): RuleResult | undefined;

  /**
   * Matches a tool's error message, or that of a command which no `outputPattern` matched. It is tested on the cause's
   * pattern, in which numbers, names and paths are placeholders, but error codes and statuses are kept.
   */
  messagePattern?: RegExp;
  /** Recognises a cause by its structure, where its words would not show it. */
  matchesCause?(cause: Cause): boolean;
  /** Checks the call behind a matched message, and returns undefined if the failure is not of this kind after all. */
  readCall?(call: Call, message: string): RuleResult | undefined;
  /** Only rules with this flag are tried on denied calls. */
  isForDeniedCalls?: true;

  /**
   * What a later call must have in common with the failure to count as its retry: the whole command line, the missing
   * path or the tool's name. By default, it is the step or the arguments.
   */
  retriedBy?: "line" | "path" | "name";
  /** Says how to group the failures into findings. By default there is one finding for each program and error line. */
  findingKey?(failure: FailedCall): Partial<FindingKey>;
  /** The rule's findings are refusals, which are listed whatever their blame. */
  isRefusal?: true;
  advise?(evidence: AdviceEvidence): Advice | undefined;
  /** The rule's advice is about the shell itself, so it holds in every project. */
  isAboutShell?: true;
}

/** A line that a rule's `outputPattern` has matched. */
export interface MatchedLine extends OutputLine {
  subject: string | undefined;
  call: Call;
  /** The directory that the conversation's last `cd` named, if it worked. */
  lastCd: string | undefined;
}

/**
 * What a rule found out about a failure. Anything that it leaves out comes from the rule's defaults and its pattern.
 */
export interface RuleResult {
  step?: Step | undefined;
  blame?: Blame;
  subject?: string | undefined;
  line?: string;
}

/** The rule that recognised a failure, with what it found out. */
export type RuleMatch = RuleResult & { rule: Rule; nextLine?: string };

/**
 * Template tags for writing an `outputPattern`, in which `^` and `$` match at each line. A pattern is much faster if it
 * finds its rare words first, and then checks the start of the line in a lookbehind.
 */
export const linePattern = regex("m");
export const linePatternAnyCase = regex("im");

/** Matches a word that an error names, with or without quotes, and captures it as `subject`. */
export const SUBJECT = regex()`["'\x60‘’]?(?<subject>[^\s"'\x60‘’,]*[^\s"'\x60‘’,.:])`;

/** How programs label a line as their error: `error:`, `[ERROR]`, `Error from server (NotFound):`. */
export const ERROR_LABEL = regex("i")`
  ^(?:[│✘×])? {0,2}(?:(?:fatal|error|usage|aborted|npm error)(?::\s|: ?$)|\[error\] |usage error: |error! |E: 
  |(?:an )?error (?:occurred|from|response|\d+)\b[^:\n]{0,80}: )`;

/** A helper for `readLine`. It accepts the line only if a step was found for it. */
export function inStep(step: Step | undefined, more: RuleResult = {}): RuleResult | undefined {
  return step && { step, ...more };
}

/**
 * A `readLine` for when the shell complains about the command line as a whole. The failure is counted under the line's
 * first program.
 */
export function inWholeLine({ steps, isHidden }: MatchedLine): RuleResult | undefined {
  if (isHidden && steps.every(printsOthersText)) return undefined;
  return { step: steps.find(({ kind }) => kind !== "setUp") ?? steps[0] };
}
