// Follows each failure through the next calls of its conversation, to find the retry that worked.
import { type Call, conversationKey } from "../core/call.js";
import type { Step } from "../core/diagnosis.js";
import { stepsThatWorked } from "../diagnose/advice/what-worked.js";
import type { FailedCall, SuccessfulRetry } from "../diagnose/failed-call.js";
import { copyString } from "../text/excerpt.js";
import { retryOf } from "./describe-fix.js";
import { matchRetry } from "./match-retry.js";

/** A similar call that comes later than this is more likely to be new work. */
const CALLS_FOLLOWED = 8;
const MAX_OPEN = 50;
/**
 * A log does not say when a conversation has ended. If this many have pending failures, we give up on the older half.
 */
const MAX_CONVERSATIONS = 10_000;

export interface RetryListener {
  /** A similar call failed too. We keep looking. */
  failedAgain?(call: Call): void;
  worked(retry: SuccessfulRetry, call: Call): void;
}

interface PendingFailure {
  call: Call;
  failure: FailedCall;
  listener: RetryListener;
  /** The other calls that have worked since the failure. */
  between: Call[];
  callsSince: number;
}

export class RetryFinder {
  private open = new Map<string, PendingFailure[]>();

  start(call: Call, failure: FailedCall, listener: RetryListener): void {
    if (this.open.size >= MAX_CONVERSATIONS) this.open = new Map([...this.open].slice(MAX_CONVERSATIONS / 2));
    const key = conversationKey(call);
    const failures = this.open.get(key)?.slice(-MAX_OPEN) ?? [];
    this.open.set(copyString(key), [...failures, { call, failure, listener, between: [], callsSince: 0 }]);
  }

  /** Call this for each call that succeeded or failed, before calling `start` for it. */
  advance(call: Call, isRetry: boolean): void {
    const key = conversationKey(call);
    const left = this.open.get(key)?.filter((pending) => keepsWaiting(pending, call, isRetry));
    if (left?.length) this.open.set(key, left);
    else if (left) this.open.delete(key);
  }
}

function keepsWaiting(pending: PendingFailure, later: Call, isRetry: boolean): boolean {
  const { call, failure, between, listener } = pending;
  // A call in the same batch was made before the model saw the failure.
  if (later.batch !== undefined && later.batch === call.batch && later.file === call.file) return true;
  const match = matchRetry(failure, later, isRetry);
  if (match && hasWorked(later, match.step, call)) {
    listener.worked(retryOf(failure, match, later, between), later);
    return false;
  }
  // The model has given up on the rejected call, so the next retry will be for a different failure.
  if (!match && later.tool === call.tool && call.result.outcome === "args" && !call.command) return false;
  if (match) listener.failedAgain?.(later);
  else if (!later.diagnosis) between.push(later);
  return ++pending.callsSince < CALLS_FOLLOWED;
}

/** A command that ran properly has worked, even if its answer is a failing test. */
function hasWorked(later: Call, step: Step | undefined, failed: Call): boolean {
  if (later.diagnosis && failed.diagnosis?.blame === "expected") return false;
  return step ? stepsThatWorked(later).includes(step) : !later.diagnosis && !later.result.repeatsError;
}
