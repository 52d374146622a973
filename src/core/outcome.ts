// How a call ended, and whose fault it was if it failed.

/**
 * The three kinds of failure: `args` if the tool rejected its arguments, `useful` if a command ran and exited with a
 * code other than 0, and `error` for any other.
 */
export const FAILURES = ["args", "error", "useful"] as const;
export type Failure = (typeof FAILURES)[number];

/**
 * A call that was denied, was cancelled or has no result says nothing about its tool, so it is left out of the rate.
 */
export type Outcome = "ok" | Failure | "denied" | "cancelled" | "noResult";

/** Whose fault a failure is. A failing test is `expected`; a network that is down is `environment`. */
export const BLAME_NAMES = ["mistake", "expected", "environment", "unknown"] as const;
export type Blame = (typeof BLAME_NAMES)[number];

export const zeroBlames = (): Record<Blame, number> => ({ mistake: 0, expected: 0, environment: 0, unknown: 0 });

export interface CallResult {
  readonly outcome: Outcome;
  /** What the tool said or the command printed. A success drops it once we have looked for a hidden failure in it. */
  readonly message?: string | undefined;
  /** A command's exit code, if it is not 0. */
  readonly exit?: number | undefined;
  /** The log does not mark the result as failed, and the text rule has not judged it yet. */
  readonly isUnflagged?: boolean;
  /** The log does not mark this failure. We found it by its text. */
  readonly byText?: boolean | undefined;
  /** The result counts as `ok`, but its text reads like an error. */
  readonly looksFailed?: boolean | undefined;
  /** A native line says `ok`, but also has an error. We count it as a success, and as doubtful. */
  readonly hasError?: boolean | undefined;
  /** The result is `ok` although a step of the command failed, as in `npm tset | tail`. */
  readonly hidden?: boolean | undefined;
  /** The blame that a native line states. It takes the place of our own diagnosis. */
  readonly blame?: Blame | undefined;
  /** The result is `ok` only because the log gives no exit code, so any step of the command may have failed. */
  readonly lacksExit?: boolean;
  /** The command exited with 0 and printed nothing. */
  readonly isSilent?: boolean | undefined;
  /** The command exited with 0, but printed the error of an earlier failure again. So it has not fixed that failure. */
  readonly repeatsError?: boolean | undefined;
  /** The id of the command's process, if that was still running. A later record may give its exit code. */
  readonly running?: string | undefined;
  /** The text reads like rejected arguments. If the tool turns out to be a shell, it is only a program's output. */
  readonly mayBeOutput?: boolean;
}

export const OK: CallResult = { outcome: "ok" };
export const CANCELLED: CallResult = { outcome: "cancelled" };
export const NO_RESULT: CallResult = { outcome: "noResult" };

export function isFailure(outcome: Outcome): outcome is Failure {
  return outcome === "error" || outcome === "args" || outcome === "useful";
}

/** Returns the kind of failure, if it counts against the rate. Under `--lenient` a `useful` failure does not. */
export function countedFailure({ outcome }: CallResult, lenient: boolean): Failure | undefined {
  return isFailure(outcome) && !(lenient && outcome === "useful") ? outcome : undefined;
}

/** The message that a report shows. A command's exit code comes first, in the same words for every log format. */
export function fullMessage({ exit, message = "" }: CallResult): string {
  return exit === undefined ? message : `Exit code ${exit}\n${message}`;
}
