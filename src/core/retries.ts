// The one definition of a retry. Each rule sees every call that has an outcome, in order.

import { copyString } from "../text/excerpt.js";
import { type AppliedRule, type Attempt, type Call, conversationKey, isFailure, retryScope } from "./call.js";

type Decide = (call: Call) => Attempt | "noRetry";

/** Fresh rules, which know of no earlier call. */
export function retryRules(): Record<AppliedRule, Decide> {
  return {
    logged: ({ retry }) => (retry === undefined ? "noRetry" : retry > 0 ? "retry" : "first"),
    "after-failure": afterFailure(),
    turn: sameTurn(),
    conversation: sameConversation(),
    none: () => "first",
  };
}

/** A retry answers an open failure. A batch's failures open only after it, so parallel calls never retry each other. */
function afterFailure(): Decide {
  const scopes = new Map<string, { open: number; failedInBatch: number; file: string; batch: Call["batch"] }>();
  return (call) => {
    const scope = retryScope(call);
    const { file, batch } = call;
    let state = scopes.get(scope) ?? { open: 0, failedInBatch: 0, file, batch };
    if (batch === undefined || batch !== state.batch || file !== state.file) {
      state = { open: state.open + state.failedInBatch, failedInBatch: 0, file, batch };
    }
    const isRetry = state.open > 0;
    if (isRetry) state.open--;
    if (isFailure(call.result.outcome)) state.failedInBatch++;
    if (state.open + state.failedInBatch > 0) scopes.set(scope, state);
    else scopes.delete(scope);
    return isRetry ? "retry" : "first";
  };
}

function sameTurn(): Decide {
  // Turns are counted here, since a log may use one number for two of them.
  const conversations = new Map<string, { turn: Call["turn"]; turns: number }>();
  const lastCalledIn = new Map<string, number>();
  return (call) => {
    let state = conversations.get(conversationKey(call));
    if (!state) {
      state = { turn: undefined, turns: 0 };
      conversations.set(copyString(conversationKey(call)), state);
    }
    if (call.turn !== undefined && call.turn !== state.turn) {
      state.turn = typeof call.turn === "string" ? copyString(call.turn) : call.turn;
      state.turns++;
    }
    const scope = retryScope(call);
    const isRetry = lastCalledIn.get(scope) === state.turns;
    lastCalledIn.set(scope, state.turns);
    return isRetry ? "retry" : "first";
  };
}

function sameConversation(): Decide {
  const called = new Set<string>();
  return (call) => {
    const scope = retryScope(call);
    if (called.has(scope)) return "retry";
    called.add(scope);
    return "first";
  };
}
