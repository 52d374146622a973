import { type Attempt, type Call, retryScope } from "./call.js";
import { isFailure } from "./outcome.js";
import { sameConversation, sameTurn } from "./stricter-retries.js";

// The one place that decides whether a call is a first try or a retry.

export const RETRY_RULES = ["auto", "after-failure", "turn", "conversation", "none"] as const;
export type RetryRule = (typeof RETRY_RULES)[number];
/** The rule that `auto` stands for in one log format. `logged` trusts the log's own retry numbers. */
export type AppliedRule = Exclude<RetryRule, "auto"> | "logged";

/** A rule is given every call that succeeded or failed, in the order of the log. */
type DecideAttempt = (call: Call) => Attempt | "noRetry";

export function appliedRule(rule: RetryRule, format: string): AppliedRule {
  if (rule !== "auto") return rule;
  return format === "native" ? "logged" : "after-failure";
}

/** Returns a fresh set of rules, which have seen no call yet. */
export function retryRules(): Record<AppliedRule, DecideAttempt> {
  return {
    logged,
    "after-failure": afterFailure(),
    turn: sameTurn(),
    conversation: sameConversation(),
    none: () => "first",
  };
}

function logged({ retry }: Call): Attempt | "noRetry" {
  if (retry === undefined) return "noRetry";
  return retry > 0 ? "retry" : "first";
}

/**
 * The default rule: each failure makes the next call of that tool a retry. A failure opens only once its batch is
 * over, because calls that the model sent together cannot be retries of each other.
 */
function afterFailure(): DecideAttempt {
  const scopes = new Map<string, { open: number[]; inThisBatch: number[]; file: string; batch: Call["batch"] }>();
  let failures = 0;
  return (call) => {
    const scope = retryScope(call);
    const { file, batch } = call;
    let state = scopes.get(scope) ?? { open: [], inThisBatch: [], file, batch };
    const isNewBatch = batch === undefined || batch !== state.batch || file !== state.file;
    if (isNewBatch) state = { open: [...state.open, ...state.inThisBatch], inThisBatch: [], file, batch };

    const answered = state.open.shift();
    if (answered !== undefined) call.retryOf = answered;
    if (isFailure(call.result.outcome)) {
      call.failureId = ++failures;
      state.inThisBatch.push(call.failureId);
    }

    if (state.open.length + state.inThisBatch.length > 0) scopes.set(scope, state);
    else scopes.delete(scope);
    return answered === undefined ? "first" : "retry";
  };
}
