// The vocabulary that every layer shares.

import { parseJson } from "../text/json.js";
import type { Diagnosis } from "./diagnosis.js";

export const RETRY_RULES = ["auto", "after-failure", "turn", "conversation", "none"] as const;
export type RetryRule = (typeof RETRY_RULES)[number];
/** What `auto` comes to for one format. */
export type AppliedRule = Exclude<RetryRule, "auto"> | "logged";

export const FAILURES = ["args", "error", "useful"] as const;
export type Failure = (typeof FAILURES)[number];
export type Outcome = "ok" | Failure | "denied" | "cancelled" | "noResult";

/** Whose fault a failure is. */
export const BLAME_NAMES = ["mistake", "expected", "environment", "unknown"] as const;
export type Blame = (typeof BLAME_NAMES)[number];
export const zeroBlames = (): Record<Blame, number> => ({ mistake: 0, expected: 0, environment: 0, unknown: 0 });

export type Shell = "posix" | "powershell";

/** The arguments that hold a shell call's command. */
export const COMMAND_KEYS = ["command", "cmd", "commands"];

/** What a shell call asked to run. */
export interface ShellCommand {
  /** A command line, or the words of one program that no shell has to split. */
  line: string | string[];
  shell: Shell;
  /** The call said where to run it, so no earlier `cd` had a part in that. */
  namesDirectory?: boolean;
}

export interface CallResult {
  readonly outcome: Outcome;
  /** What the tool said, or the command printed. A success keeps it only while a hidden failure may be found in it. */
  readonly message?: string | undefined;
  /** A command's exit code, if it is not 0. */
  readonly exit?: number | undefined;
  /** No flag in the log marked a failure, so the outcome rests on the result's text. */
  readonly byText?: boolean | undefined;
  /** An `ok` whose text reads like an error. */
  readonly looksFailed?: boolean | undefined;
  /** An `ok` although something that its command ran failed. */
  readonly hidden?: boolean | undefined;
  /** As a native line gives it. It outranks the diagnosis. */
  readonly blame?: Blame | undefined;
  /** An `ok` only because the log does not give its exit code. Any of its steps may hide a failure. */
  readonly lacksExit?: boolean;
  /** A command that exited 0 and printed nothing. */
  readonly isSilent?: boolean | undefined;
  /** An `ok` so far: the handle of its process, which goes on. A later record may give its exit code. */
  readonly running?: string | undefined;
  /** An `args` by its wording, which is no validator's if the tool ran a command. */
  readonly mayBeOutput?: boolean;
}

export const OK: CallResult = { outcome: "ok" };
export const CANCELLED: CallResult = { outcome: "cancelled" };
export const NO_RESULT: CallResult = { outcome: "noResult" };

/** How to know a call again, where its format may repeat it. An id alone is not enough: model servers reuse them. */
export interface CallIdentity {
  /** Its id, tool and arguments. */
  key: string;
  /** The id of the model's response. Where two calls both have one, it must agree too. */
  response?: string | undefined;
  /** Where two calls both have one, they must share a member: a session, or one that it was forked from. */
  family?: string[] | undefined;
  /** A stretch of its file within which no call repeats. Without it, each conversation is one, once its reader is done. */
  part?: number | undefined;
}

/** How the stand-in for a long argument starts, where the plan keeps only short ones. */
export const LONG_VALUE = "\0long ";

export type Labels = Record<string, string | undefined>;

export interface Call {
  tool: string;
  /** As the log holds them, which may be as JSON text: read them with `argsOf`. Absent unless the plan needs them. */
  args?: unknown;
  /** The JSON Schema that the log last listed for its tool, if the plan needs it. */
  schema?: unknown;
  /** Set on a shell call. Its line is emptied once it is diagnosed, unless the plan needs it. */
  command?: ShellCommand | undefined;
  result: CallResult;
  /** Set on a failure, open or hidden, and on a refusal if the plan asks for findings. */
  diagnosis?: Diagnosis | undefined;
  /** If the plan asks for findings: hashes of the programs, flags and paths that it shows to work. */
  uses?: number[] | undefined;
  format: string;
  file: string;
  line: number;
  conversation?: string | undefined;
  /** Of a subagent's call: the conversation that started the subagent. */
  parent?: string | undefined;
  /** Only a change of value matters. */
  turn?: string | number | undefined;
  /** Shared by the calls of one model response. Without it, a call is its own batch. */
  batch?: string | number | undefined;
  identity?: CallIdentity | undefined;
  /** Where its conversation began. */
  directory?: string | undefined;
  /** Where it ran, if the log says. It may be relative to `directory`. */
  cwd?: string | undefined;
  /** As logged: above 0 marks a retry. */
  retry?: number | undefined;
  /** Epoch milliseconds. */
  time?: number | undefined;
  /** Read them with `labelOf`. */
  labels?: Labels | undefined;
  /** A native line's other keys, for `export`. */
  extraKeys?: Record<string, unknown> | undefined;
}

export type Attempt = "first" | "retry";
export type Exclusion = "noRetry" | "denied" | "cancelled" | "noResult" | "filtered";
export type Role = Attempt | Exclusion | "repeat";

export function isFailure(outcome: Outcome): outcome is Failure {
  return outcome === "error" || outcome === "args" || outcome === "useful";
}

/** A result as a report or an export words it: a command's exit code leads, alike in every format. */
export function fullMessage({ exit, message = "" }: CallResult): string {
  return exit === undefined ? message : `Exit code ${exit}\n${message}`;
}

/** The failure that counts against the rate, if any. */
export function countedFailure({ outcome }: CallResult, lenient: boolean): Failure | undefined {
  return isFailure(outcome) && !(lenient && outcome === "useful") ? outcome : undefined;
}

/** Text that is not JSON is what the model sent, and stays. Undefined if the log has no arguments. */
export function argsOf({ args }: Pick<Call, "args">): unknown {
  return (
    (typeof args === "string" && args.trimStart().startsWith("{") ? parseJson(args) : undefined) ?? args ?? undefined
  );
}

export function appliedRule(rule: RetryRule, format: string): AppliedRule {
  if (rule !== "auto") return rule;
  return format === "native" ? "logged" : "after-failure";
}

/** Names the call's conversation. A file that names none is one conversation. */
export function conversationKey(call: Call): string {
  return call.conversation ?? `\0${call.file}`;
}

/** Names the call's tool within its conversation: the scope of every retry. */
export function retryScope(call: Call): string {
  // Joining makes a new string, which keeps no block of the log alive.
  return [call.tool, conversationKey(call)].join("\0");
}
