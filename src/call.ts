// The vocabulary that every layer shares. Imports nothing.

export const FORMATS = ["native", "claude", "codex", "gemini", "messages", "mcp", "otlp"] as const;
export type FormatName = (typeof FORMATS)[number];

export const RETRY_RULES = ["auto", "after-failure", "turn", "conversation", "none"] as const;
export type RetryRule = (typeof RETRY_RULES)[number];
/** What `auto` comes to for one file. */
export type AppliedRule = Exclude<RetryRule, "auto"> | "logged";

export const FAILURES = ["args", "error", "useful"] as const;
export type Failure = (typeof FAILURES)[number];
export type Outcome = "ok" | Failure | "denied" | "cancelled" | "noResult";

export interface Result {
  outcome: Outcome;
  message?: string | undefined;
  /** No flag in the log marked a failure, so the outcome rests on the result's text. */
  byText?: boolean;
  /** An `ok` whose text reads like an error. */
  looksFailed?: boolean;
}

export interface Call extends Result {
  tool: string;
  args?: unknown;
  format: FormatName;
  file: string;
  line: number;
  conversation?: string | undefined;
  /** Only a change of value matters. */
  turn?: string | number | undefined;
  /** Shared by the calls of one model response. Without it, a call is its own batch. */
  batch?: string | number | undefined;
  /** Set where another file may repeat the call. */
  id?: string | undefined;
  /** As logged: above 0 marks a retry. */
  retry?: number | undefined;
  /** Epoch milliseconds. */
  time?: number | undefined;
  model?: string | undefined;
}

export type Attempt = "first" | "retry";
export type Exclusion = "noRetry" | "denied" | "cancelled" | "noResult" | "filtered";
export type Role = Attempt | Exclusion | "repeat";

/** Takes each call in order. `attempt` is what the retry rule said, before repeats and filters were set aside. */
export type Consumer = (call: Call, role: Role, attempt: Attempt | undefined) => void;

/** A record that could not be read. */
export interface Problem {
  line: number;
  reason: string;
}

/** What reading one file came to, apart from its calls. */
export interface Source {
  file: string;
  format: FormatName;
  calls: number;
  unreadable: number;
  /** The first few of the unreadable records. */
  problems: Problem[];
  /** Results whose call is not in the file. */
  orphans: number;
}

export const PROBLEMS_SHOWN = 5;

/** The files of a run. */
export interface Ledger {
  sources: Source[];
  passedOver: { file: string; reason: string }[];
  /** Files that the paths named more than once. */
  readTwice: string[];
}

export function isFailure(outcome: Outcome): outcome is Failure {
  return outcome === "error" || outcome === "args" || outcome === "useful";
}

/** The failure that counts against the rate, if any. */
export function countedFailure({ outcome }: Result, lenient: boolean): Failure | undefined {
  return isFailure(outcome) && !(lenient && outcome === "useful") ? outcome : undefined;
}

export function appliedRule(rule: RetryRule, format: FormatName): AppliedRule {
  if (rule !== "auto") return rule;
  return format === "native" ? "logged" : "after-failure";
}

/** Names the call's conversation. A file that names none is one conversation. */
export function conversationKey(call: Call): string {
  return call.conversation ?? `\0${call.file}`;
}

/** Names the call's tool within its conversation: the scope of every retry. */
export function retryScope(call: Call): string {
  return [call.tool, conversationKey(call)].join("\0");
}
