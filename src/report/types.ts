import type { LogPosition } from "../core/call.js";
import type { Interval } from "../core/counts.js";
import type { Issue } from "../core/diagnosis.js";
import type { CountingOptions } from "../core/options/types.js";
import type { Blame, Failure } from "../core/outcome.js";
import type { AppliedRule } from "../core/retries.js";

// The report: what `--json` prints, what `analyze` returns and what `compare` reads back. Users store reports, so a
// key may be added here, but never changed or removed.

export const REPORT_VERSION = 1;

/**
 * Increase this whenever a change gives some call in a transcript, a trace or a history a different outcome.
 * `compare` then knows that a lower rate may be our correction, and not the user's regression.
 */
export const COUNTING_RULES = 2;

export interface Report {
  version: typeof REPORT_VERSION;
  /** The edition of the rules that grouped the causes. Cause ids can be compared only if this and the next agree. */
  causeRules?: number | undefined;
  /** The edition of the rules that decided each call's outcome. Rates can be compared only within one edition. */
  countingRules?: number | undefined;
  rule: CountingOptions;
  sources: { file: string; format: string; retries: AppliedRule }[];
  totals: {
    /** First tries, retries and excluded calls together. */
    calls: number;
    firstTries: number;
    successes: number;
    retries: number;
    from: string | null;
    to: string | null;
  };
  excluded: { noRetry: number; denied: number; cancelled: number; noResult: number; filtered: number };
  unreadable: number;
  /** How many of the unreadable records are native lines that lack only `ok`. */
  withoutOk: number;
  /** Records that look like tool calls, but were not understood. */
  unread: number;
  /** Logs that lost calls which cannot be counted. */
  damaged: number;
  /** Records and lines of text that are not calls. */
  otherEvents: number;
  /** Copies of a call that were dropped. */
  repeats: number;
  /** How many of the calls that were excluded as `noRetry` failed. */
  failedWithoutRetry: number;
  /** Failed calls that the log does not mark, and that we found by their text. */
  failedByText: number;
  /** Files in a folder that were not logs. */
  passedOver: number;
  /** CSV and text files in a folder that hold calls, but were not counted because they may be copies. */
  uncounted: string[];
  doubtful: DoubtfulCalls[];
  tools: ToolRow[];
  gate: Gate | null;
  /** What the command writes to stderr. The wording may change. */
  warnings: string[];
}

/** One tool's calls that may be failed first tries, but are not counted as such. */
export interface DoubtfulCalls {
  tool: string;
  server?: string | undefined;
  /** The sum of the next four. */
  count: number;
  /** Calls without a result, of a tool that has results at other times. */
  noResult: number;
  /** Native lines that have `ok: true` and also an error. */
  okWithError: number;
  /** Failures that were left out because they lack `retry`, or a time, in a log where no success does. */
  withoutRetry: number;
  withoutTime: number;
  /** How many of them are among the tool's successful first tries. */
  countedAsSuccesses: number;
}

export type Verdict = "schema" | "one-cause" | "scattered" | "unclear";

export interface ToolRow {
  tool: string;
  /** The MCP server, for a tool in MCP traffic. */
  server?: string | undefined;
  group: string | null;
  /** Whether the tool has enough first tries for its rate to mean something. */
  ranked: boolean;
  firstTries: number;
  successes: number;
  retries: number;
  failedRetries: number;
  designEffect: number;
  /** The number of conversations with a first try, if the log names them. We stop counting at 1,024. */
  conversations?: number | undefined;
  rate: number | null;
  interval: Interval | null;
  /** The failed first tries, by kind and by blame. */
  failures: Record<Failure, number>;
  blame?: Record<Blame, number> | undefined;
  /** Successful first tries whose command hid a failure. */
  hidden: number;
  /** First tries that exited with an error because of a mistake. `--lenient` counts them as successes. */
  mistakenExits: number;
  verdict: Verdict | null;
  /** What the verdict rests on: `count` of `of` failures have this pattern. */
  finding: { pattern: string; count: number; of: number } | null;
  /** What to do about it. */
  lead: string | null;
  /** The largest comes first. */
  causes: ReportedCause[];
  /** If a tool has more than 1,000 causes, each count may be too low by this much. */
  causesShortBy: number;
}

export interface ReportedCause extends Optional<FollowUp> {
  id?: string | undefined;
  pattern: string;
  /**
   * Set if the pattern shows a value that most of the failures had. It gives the pattern without that value, and how
   * many had it.
   */
  mostly?: { masked: string; count: number } | undefined;
  kind: Failure;
  count: number;
  issues: Issue[];
  examples: Example[];
}

type Optional<Whole> = { [Key in keyof Whole]?: Whole[Key] | undefined };

/** What `explain` adds to a cause. */
export interface FollowUp {
  conversations: number | null;
  recovered: number;
  thenFailedOn: { pattern: string; count: number }[];
  changes: { key: string; change: "added" | "removed" | "changed"; count: number }[];
  fix: StatedFix | null;
  /** Single changes of a value that fixed a failure. They are given when no fix recurs. */
  pairs: string[];
  /** The first failure whose retry worked, with the two calls as text. */
  retried: (LogPosition & { failed: string; worked: string }) | null;
  /** The sentences that `suggest` has for this cause. */
  suggestions: string[];
}

export interface StatedFix {
  text: string;
  count: number;
  conversations: number | null;
}

export interface Example {
  file: string;
  line: number;
  message: string;
  /** Only `explain` gives the arguments. Beyond 2,000 characters, they are given as shortened text. */
  args?: unknown;
}

export interface Gate {
  status: "pass" | "fail" | "undecided";
  confident: boolean;
  /** So much of the log was not read that the gate cannot pass. */
  blind: boolean;
  tools: GateCheck[];
  /** The globs of thresholds that had no tool to judge. `*` stands for the general threshold. */
  unmatched: string[];
  /** The tools that would fail if their doubtful calls were failed first tries. */
  doubtful: string[];
}

export interface GateCheck {
  tool: string;
  firstTries: number;
  successes: number;
  rate: number | null;
  interval: Interval | null;
  /** At most one in ten of the tool's calls succeeded, retries included. */
  dead: boolean;
  threshold: number;
  /**
   * `noise` is below the threshold but let through by `--confident`. `few` is below it, with too few calls to judge.
   */
  status: "pass" | "fail" | "noise" | "few";
}
