import type { Call } from "../core/call.js";
import type { Role } from "../core/classifier.js";
import { countedFailure } from "../core/outcome.js";

// Counts that belong to no row. The report's totals and warnings are made from them.

export interface NotedCounts {
  repeats: number;
  /** Failed native lines that were left out because they do not say whether they are retries. */
  failedWithoutRetry: number;
  /** Failures that the log does not mark, and that the text rule found. */
  byText: number;
  /** Calls that lack something that an option may need. */
  noTime: number;
  noGroup: number;
  noConversation: number;
  noTurn: number;
  /** The times of the earliest and the latest call that was counted. */
  from: number;
  to: number;
}

export function emptyNotedCounts(): NotedCounts {
  return {
    repeats: 0,
    failedWithoutRetry: 0,
    byText: 0,
    noTime: 0,
    noGroup: 0,
    noConversation: 0,
    noTurn: 0,
    from: Infinity,
    to: -Infinity,
  };
}

export function noteCall(noted: NotedCounts, call: Call, role: Role, lenient: boolean): void {
  if (role === "repeat") noted.repeats++;
  if (role === "noRetry" && countedFailure(call.result, lenient)) noted.failedWithoutRetry++;
  // `--since` filters out a call that has no time, and the user must be told of those too.
  if (role === "filtered" && call.time === undefined) noted.noTime++;
  if (role !== "first" && role !== "retry") return;

  if (call.result.byText) noted.byText++;
  if (call.conversation === undefined) noted.noConversation++;
  if (call.turn === undefined) noted.noTurn++;
  if (call.time === undefined) noted.noTime++;
  else {
    noted.from = Math.min(noted.from, call.time);
    noted.to = Math.max(noted.to, call.time);
  }
}
