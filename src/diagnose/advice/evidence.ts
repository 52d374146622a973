// What rules build their advice from. A sentence will be pasted unread, so each of these would rather give nothing.
import type { FailedCall, SuccessfulRetry } from "../../fixes/describe-failure.js";
import { alphabetical, joinWords } from "../../text/words.js";

/** In trials, one in three of the sentences that rested on two sessions was false, and none of those that rested on three. */
export const MIN_SESSIONS = 3;
const MAX_LISTED = 6;

export interface Advice {
  text: string;
  /** Whether it quotes a word of the log, which `--examples 0` forbids. */
  quotes: boolean;
  /** Of the sessions that used what it forbids, how many failed. */
  tested?: { failed: number; sessions: number };
}

/** One finding's failures in one project, and what worked there. */
export interface AdviceEvidence {
  failures: FailedCall[];
  /** In how many sessions a call with this `USE` worked. 0 if all of those came before `since`. */
  sessionsThatWorked(key: string, since: number): number;
}

/** A few short words. A sentence of a result, a placeholder or a mask is none. */
const QUOTABLE = /^(?=.{1,100}$)[\p{L}\d_./\\~@:=+,()[\]-]+(?: [\p{L}\d_./~@:=+,-]+){0,4}$/u;
const ID_OR_REDACTED = /\d{6}|[\da-f]{12}|REDACTED/;

function isQuotable(word: string | undefined): boolean {
  return word !== undefined && QUOTABLE.test(word) && !ID_OR_REDACTED.test(word);
}

/** A tag for a sentence, whose `${…}` become code spans. A list reads "a, b or c". Undefined if any word is not fit to quote. */
export function sentence(text: TemplateStringsArray, ...quoted: (string | string[] | undefined)[]): Advice | undefined {
  const lists = quoted.map((words) => [words].flat());
  if (!lists.every((words) => words.length > 0 && words.every(isQuotable))) return undefined;
  const spans = lists.map((words) =>
    joinWords(
      words.map((word) => `\`${word}\``),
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

/** The failures by each value of a facet, those in the most sessions first. Ties keep the facet's order. */
export function groupFailures(failures: FailedCall[], valueIn: ValueOfFailure): FailureGroup[] {
  const found = new Map<string, FailedCall[]>();
  for (const failure of failures) {
    for (const value of new Set([valueIn(failure) ?? []].flat())) {
      const some = found.get(value) ?? [];
      found.set(value, some);
      some.push(failure);
    }
  }
  return Array.from(found, ([value, some]) => ({ value, failures: some, sessions: sessionsIn(some) })).sort(
    (a, b) => b.sessions - a.sessions,
  );
}

/** The value of a facet that the most sessions share, if enough do. */
export function recurringGroup(failures: FailedCall[], valueIn: ValueOfFailure): FailureGroup | undefined {
  const [first] = groupFailures(failures, valueIn);
  return first && sessionsIn(first.failures) >= MIN_SESSIONS ? first : undefined;
}

/** What at least half of the retries that worked have in common, in two sessions or more, unless a rival is half as common. */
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

/** The advice, if at least `percent` of the sessions that made this use failed. A session that did both counts against it. */
export function ifMostlyFails(
  { failures, sessionsThatWorked }: AdviceEvidence,
  key: string,
  advice: Advice | undefined,
  percent: number = 75,
): Advice | undefined {
  const failed = sessionsIn(failures);
  // What worked only before the first failure may have been removed since.
  const since = failed >= MIN_SESSIONS ? Math.min(...failures.map(({ time }) => time ?? -Infinity)) : -Infinity;
  const sessions = failed + sessionsThatWorked(key, since);
  return advice && 100 * failed >= percent * sessions ? { ...advice, tested: { failed, sessions } } : undefined;
}

/** The values of a facet that may each be forbidden. None unless they have enough sessions between them. */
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
