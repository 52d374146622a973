// The helpers from which rules build their advice. Users paste advice into their agent's instructions without checking
// it, so each helper returns nothing when in doubt.

import { groupBy } from "../../core/groups.js";
import { alphabetical, code, joinWords } from "../../text/words.js";
import type { FailedCall, SuccessfulRetry } from "../failed-call.js";

/**
 * Advice needs failures in this many sessions. In trials, a third of the sentences that rested on two sessions were
 * false, and none of those that rested on three.
 */
export const MIN_SESSIONS = 3;
const MAX_LISTED = 6;

export interface Advice {
  text: string;
  /** Whether the text quotes a word from the log, which `--examples 0` forbids. */
  quotes: boolean;
  /** How many sessions used what the advice forbids, and how many of them failed. */
  tested?: { failed: number; sessions: number };
}

/** The failures of one finding in one project, and a way to ask what worked in that project. */
export interface AdviceEvidence {
  failures: FailedCall[];
  /**
   * The number of sessions in which something with this SUCCESS_KEY worked. It is 0 if it has not worked since `since`.
   */
  sessionsThatWorked(key: string, since: number): number;
}

/**
 * Advice may quote up to five plain words, such as `npm run db:migrate`. That rules out a sentence from a result, a
 * placeholder and a mask.
 */
const QUOTABLE = /^(?=.{1,100}$)[\p{L}\d_./\\~@:=+,()[\]-]+(?: [\p{L}\d_./~@:=+,-]+){0,4}$/u;
const ID_OR_REDACTED = /\d{6}|[\da-f]{12}|REDACTED/;

function isQuotable(word: string | undefined): boolean {
  return word !== undefined && QUOTABLE.test(word) && !ID_OR_REDACTED.test(word);
}

/**
 * A template tag for a sentence of advice. Each value becomes a code span, and a list reads "a, b or c". It returns
 * undefined if any value is missing or unfit to quote.
 */
export function sentence(text: TemplateStringsArray, ...quoted: (string | string[] | undefined)[]): Advice | undefined {
  const lists = quoted.map((words) => [words].flat());
  if (!lists.every((words) => words.length > 0 && words.every(isQuotable))) return undefined;
  const spans = lists.map((words) =>
    joinWords(
      words.map((word) => code(word ?? "")),
      "or",
    ),
  );
  return { text: String.raw({ raw: text }, ...spans), quotes: quoted.length > 0 };
}

export function sessionsIn(failures: FailedCall[]): number {
  return new Set(failures.map(({ session }) => session)).size;
}

type ValueOfFailure = (failure: FailedCall) => string | string[] | undefined;
export type FailureGroup = { value: string; failures: FailedCall[] };

/** Groups the failures by the value that `valueIn` gives, with the group that spans the most sessions first. */
export function groupFailures(failures: FailedCall[], valueIn: ValueOfFailure): FailureGroup[] {
  const groups = groupBy(failures, valueIn).map(({ key, items }) => ({
    value: key,
    failures: items,
    sessions: sessionsIn(items),
  }));
  return groups.sort((a, b) => b.sessions - a.sessions);
}

/** Returns the group that spans the most sessions, if those are enough for advice. */
export function recurringGroup(failures: FailedCall[], valueIn: ValueOfFailure): FailureGroup | undefined {
  const [first] = groupFailures(failures, valueIn);
  return first && sessionsIn(first.failures) >= MIN_SESSIONS ? first : undefined;
}

/**
 * Returns the value that the successful retries agree on. At least half of them must have it, in two sessions or more,
 * and no other value may be half as common.
 */
export function agreedByRetries(
  failures: FailedCall[],
  valueIn: (retry: SuccessfulRetry, failure: FailedCall) => string | undefined,
): string | undefined {
  const retried = failures.filter(({ retry }) => retry);
  const groups = groupFailures(retried, (failure) => failure.retry && valueIn(failure.retry, failure));
  const [first, rival] = groups.filter((group) => sessionsIn(group.failures) >= 2);
  if (!first || 2 * first.failures.length < retried.length) return undefined;
  return rival && 2 * rival.failures.length >= first.failures.length ? undefined : first.value;
}

/**
 * Returns the advice only if at least `percent` of the sessions that used this key failed. A session in which it both
 * failed and worked counts on both sides.
 */
export function ifMostlyFails(
  { failures, sessionsThatWorked }: AdviceEvidence,
  key: string,
  advice: Advice | undefined,
  percent: number = 75,
): Advice | undefined {
  const failed = sessionsIn(failures);
  // If it worked only before the first failure, it may have been removed since, so those successes are ignored.
  const since = failed >= MIN_SESSIONS ? firstFailureTime(failures) : -Infinity;
  const sessions = failed + sessionsThatWorked(key, since);
  return advice && 100 * failed >= percent * sessions ? { ...advice, tested: { failed, sessions } } : undefined;
}

export function firstFailureTime(failures: FailedCall[]): number {
  return Math.min(...failures.map(({ time }) => time ?? -Infinity));
}

/**
 * Like `ifMostlyFails`, for advice that says "there is no X". If X has worked since it last failed, it is there now.
 */
export function ifStillAbsent(
  evidence: AdviceEvidence,
  key: string,
  advice: Advice | undefined,
  percent?: number,
): Advice | undefined {
  const lastFailure = Math.max(...evidence.failures.map(({ time }) => time ?? -Infinity));
  const hasAppeared = lastFailure > -Infinity && evidence.sessionsThatWorked(key, lastFailure + 1) > 0;
  return hasAppeared ? undefined : ifMostlyFails(evidence, key, advice, percent);
}

/**
 * Returns the values that mostly fail, and so may each be forbidden. Returns none unless they span enough sessions
 * between them.
 */
export function failingValues(
  evidence: AdviceEvidence,
  valueIn: ValueOfFailure,
  keyOf: (value: string) => string,
): string[] {
  const failing = groupFailures(evidence.failures, valueIn)
    .filter(({ value, failures }) => ifMostlyFails({ ...evidence, failures }, keyOf(value), sentence`${value}`))
    .slice(0, MAX_LISTED);
  const isEnough = sessionsIn(failing.flatMap(({ failures }) => failures)) >= MIN_SESSIONS;
  return isEnough ? failing.map(({ value }) => value).sort(alphabetical) : [];
}
