// What is known of a failure once it has been diagnosed. Every text in it has its secrets masked.

import type { ArgumentProblem } from "../report/schema.js";
import type { Blame, Failure } from "./call.js";

export interface Diagnosis {
  /** The id of the rule that knew this kind of failure. */
  rule: string;
  blame: Blame;
  /** The whole message. Of a hidden failure, the line that shows it. */
  message: string;
  /** Undefined without a message. */
  cause: Cause | undefined;
  /** The line of a command's output that the rule went by. */
  line?: string | undefined;
  /** The line after it, in which a program may go on to name what it refused. */
  nextLine?: string | undefined;
  /** The word that is wrong: a program, a flag, a path or a name. */
  subject?: string | undefined;
  /** The step of a command that failed. */
  step?: Step | undefined;
  /** Under `--examples 0`: what the message repeats of the arguments. */
  repeatedValues?: string[] | undefined;
}

/** What a developer would fix as one thing in one tool. It depends on the message alone. */
export interface Cause {
  /** Equal for the failures of one cause, whose patterns may differ in detail. */
  key: string;
  kind: Failure;
  pattern: string;
  /** Empty unless the message is a validator's. */
  issues: Issue[];
  /** Of its issues, each once. */
  problems: ArgumentProblem[];
  /** The message is a check's report, such as of failed tests. */
  isCheckReport: boolean;
}

/** One thing that a validator found wrong. */
export interface Issue {
  problem: ArgumentProblem;
  /** Null where the validator does not name it. */
  field: string | null;
  /** What the validator wanted, in its words. */
  wanted: string | null;
  /** The type of what was sent. Never the value. */
  got: string | null;
}

/**
 * - `setUp` prepares or reports, as `cd` and `echo` do.
 * - `probe` asks whether a thing exists.
 * - `viewer` prints what it did not write, so an error in its output may be only a quotation.
 * - `search` is a viewer that exits 1 when it finds nothing.
 * - `check` fails to say something about the code, as a test runner does.
 * - `inline` is a script that is written into the call.
 * - `own` is the project's own program, being tried.
 */
export type StepKind = "setUp" | "probe" | "viewer" | "search" | "check" | "inline" | "projectProgram" | "other";

/** One simple command of a command line. */
export interface Step {
  /** As typed, with its variables and wrappers, and without redirections. */
  typed: string[];
  /** The same words, without their quotes. */
  words: string[];
  /** The index of its program among the words. */
  start: number;
  /** As `--programs` names it: `git commit`. */
  program: string;
  /** The name that it signs its errors with: `git`, or the cmdlet that an alias stands for. */
  base: string;
  kind: StepKind;
  /** A pipe, `;` or `||` after it keeps its exit code from being the call's. */
  exitCodeLost: boolean;
  /** It reads a pipe. */
  readsPipe: boolean;
  /** Its failure was foreseen, by `||` or by silencing its errors. */
  failureHandled: boolean;
  /** The subshells that it runs in, outermost first, each as `(` and a name. Empty outside any. */
  subshell: string;
  /** It ran on another machine or in a container, so it says nothing about this one. */
  isRemote?: boolean;
  /** Where the `cd` steps before it led, as they wrote it. Empty if there are none. */
  directory: string;
  /** The earlier step that changed which programs are found, such as `source .venv/bin/activate`. */
  activation?: string | undefined;
  /** The shell that the command started for it, such as `bash -lc`. */
  viaShell?: string | undefined;
}
