// What we know about a failure once it has been diagnosed. Secrets are masked in all of these texts.

import type { Blame, Failure } from "./outcome.js";

export interface Diagnosis {
  /** The id of the rule that recognised the failure, such as `missing-program`. */
  rule: string;
  blame: Blame;
  /** The whole message. For a hidden failure, it is only the line that shows the failure. */
  message: string;
  /** A failure without a message has no cause. */
  cause: Cause | undefined;
  /** The line of a command's output that the rule matched. */
  line?: string | undefined;
  /** The line after that one. Some programs name the option or file that they refused there. */
  nextLine?: string | undefined;
  /** The word that is wrong: a program, a flag, a path or a name. */
  subject?: string | undefined;
  /** The step of the command that failed. */
  step?: Step | undefined;
  /** The argument values that the message repeats. They are found only under `--examples 0`, which must hide them. */
  repeatedValues?: string[] | undefined;
}

/** Something that a developer would fix as one thing in one tool. It is worked out from the message alone. */
export interface Cause {
  /** The same for all failures with this cause, even where their patterns differ in detail. */
  key: string;
  kind: Failure;
  /** The message with placeholders where its values were, such as `no such file: <path>`. */
  pattern: string;
  /** This is empty unless the message comes from a validator. */
  issues: Issue[];
  /** The kinds of problem among the issues, each listed once. */
  problems: ArgumentProblem[];
  /** The message is the report of a check, such as a list of failed tests. */
  isCheckReport: boolean;
}

/** One thing that a validator found wrong. */
export interface Issue {
  problem: ArgumentProblem;
  /** This is null if the validator does not name the field. */
  field: string | null;
  /** What the validator wanted, in its own words. */
  wanted: string | null;
  /** The type of the value that was sent. The value itself is never kept. */
  got: string | null;
}

/**
 * What a step is for, which decides what its failure means.
 *
 * - `setUp` prepares or reports, as `cd` and `echo` do.
 * - `probe` asks whether something exists, as `which` does.
 * - `viewer` prints text that it did not write, as `cat` does, so an error in its output may be only a quotation.
 * - `search` is a viewer that exits with 1 when it finds nothing, as `grep` does.
 * - `check` fails in order to say something about the code, as a test runner does.
 * - `inline` runs a script that is written into the call, as `python -c` does.
 * - `projectProgram` is the program that the project builds, being tried out.
 */
export type StepKind = "setUp" | "probe" | "viewer" | "search" | "check" | "inline" | "projectProgram" | "other";

/** One simple command within a command line. `cd app && npm test | tail` has three steps. */
export interface Step {
  /** The words as they were typed, with variables and wrappers such as `timeout 5`, but without redirections. */
  typed: string[];
  /** The same words, without their quotes. */
  words: string[];
  /** The index of the program's name among the words. */
  start: number;
  /** The name under which `--programs` counts the step, such as `git commit`. */
  program: string;
  /**
   * The name that the program starts its error messages with, such as `git`. For a PowerShell alias, it is the cmdlet.
   */
  base: string;
  kind: StepKind;
  /** The step is followed by a pipe, `;` or `||`, so its exit code does not become the call's exit code. */
  exitCodeLost: boolean;
  readsPipe: boolean;
  /** The author expected that it might fail, and added `||` or silenced its errors. */
  failureHandled: boolean;
  /**
   * The subshells that the step runs in, outermost first. Each is written as `(` and a name. It is empty outside a
   * subshell.
   */
  subshell: string;
  /** It ran on another machine or in a container, so it says nothing about this one. */
  isRemote?: boolean;
  /** The folder that the `cd` steps before this one led to, as they wrote it. It is empty if there are none. */
  directory: string;
  /** The earlier step that changed which programs are found, such as `source .venv/bin/activate`. */
  activation?: string | undefined;
  /** The shell that the command started in order to run this step, such as `bash -lc`. */
  viaShell?: string | undefined;
}

/** What a validator can find wrong with an argument. */
export const PROBLEMS = ["missing", "unknown", "type", "choice", "range", "format", "invalid", "json"] as const;
export type ArgumentProblem = (typeof PROBLEMS)[number];
