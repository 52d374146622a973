// What a kind of failure must provide: how it is known, which finding it belongs to, and what may be advised.

import type { Call } from "../core/call.js";
import type { Cause, Step } from "../core/diagnosis.js";
import type { Blame } from "../core/outcome.js";
import type { FailedCall, FindingKey } from "../fixes/describe-failure.js";
import { regex } from "../text/regex.js";
import type { Advice, AdviceEvidence } from "./advice/evidence.js";
import type { OutputLine } from "./shell/failed-step.js";
import { printsOthersText } from "./shell/programs.js";

export interface Rule {
  id: string;
  blame: Blame;

  /** Matches a line of a command's output. Its group `subject` is the word that is wrong. */
  outputPattern?: RegExp;
  /** The sign is too common in the output of commands that worked to show a hidden failure. */
  needsExit?: true;
  /** Undefined if the line is not to be trusted. Without this, the step that has the subject failed, or that printed the line. */
  readLine?(matched: MatchedLine): RuleResult | undefined;

  /**
   * Matches the cause of a tool's message, or of a command's that has no sign. A cause's pattern has its numbers, names
   * and paths masked, and keeps its codes and statuses.
   */
  messagePattern?: RegExp;
  /** For a kind of cause that its words do not show. */
  matchesCause?(cause: Cause): boolean;
  /** Undefined if the call shows that it is not of this kind after all. */
  readCall?(call: Call, message: string): RuleResult | undefined;
  /** It is tried on refused calls, which no other rule is. */
  isForDeniedCalls?: true;

  /** What a retry must resemble: the whole command line, the missing path, or the tool's name. Else the step or the arguments. */
  retriedBy?: "line" | "path" | "name";
  /** Where its findings differ from the usual, which is one for each program and line. */
  findingKey?(failure: FailedCall): Partial<FindingKey>;
  /** Its findings are refusals, and are listed whatever their blame. */
  isRefusal?: true;
  advise?(evidence: AdviceEvidence): Advice | undefined;
  /** Its advice is about the shell, so it holds in every project. */
  isAboutShell?: true;
}

/** A line that a rule's sign has matched. */
export interface MatchedLine extends OutputLine {
  subject: string | undefined;
  call: Call;
  /** The directory that the conversation's last `cd` named, if it worked. */
  lastCd: string | undefined;
}

/** What a rule makes of a failure. What it leaves out is as the rule and its sign say. */
export interface RuleResult {
  step?: Step | undefined;
  blame?: Blame;
  subject?: string | undefined;
  line?: string;
}

/** The rule that knows a failure, and what it made of it. */
export type RuleMatch = RuleResult & { rule: Rule; nextLine?: string };

/** Tags for a sign. */
export const linePattern = regex("m");
export const linePatternAnyCase = regex("im");

/** A word that an error names, perhaps in quotes. */
export const SUBJECT = regex()`["'\x60‘’]?(?<subject>[^\s"'\x60‘’,]*[^\s"'\x60‘’,.:])`;

/** How programs label a line as their error: `error:`, `[ERROR]`, `Error from server (NotFound):`. */
export const ERROR_LABEL = regex("i")`
  ^(?:[│✘×])? {0,2}(?:(?:fatal|error|usage|aborted|npm error)(?::\s|: ?$)|\[error\] |usage error: |error! |E: 
  |(?:an )?error (?:occurred|from|response|\d+)\b[^:\n]{0,80}: )`;

/** For `readLine`, where a step may be undefined. */
export function inStep(step: Step | undefined, more: RuleResult = {}): RuleResult | undefined {
  return step && { step, ...more };
}

/** For `readLine`, where the shell complains of the line as a whole. It is counted under its first program. */
export function inWholeLine({ steps, isHidden }: MatchedLine): RuleResult | undefined {
  if (isHidden && steps.every(printsOthersText)) return undefined;
  return { step: steps.find(({ kind }) => kind !== "setUp") ?? steps[0] };
}
