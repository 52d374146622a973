import { copyString } from "../text/excerpt.js";
import { type Attempt, type Call, conversationKey, retryScope } from "./call.js";

// The two retry rules that a user can choose instead of the default. They count any further call as a retry, even
// if the call before it worked.

/** `--retries turn`: a call is a retry if its tool was already called since the user last spoke. */
export function sameTurn(): (call: Call) => Attempt {
  // We number the turns ourselves, because a log may use one value for two different turns.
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

/** `--retries conversation`: a call is a retry if its tool was already called in the conversation. */
export function sameConversation(): (call: Call) => Attempt {
  const called = new Set<string>();
  return (call) => {
    const scope = retryScope(call);
    if (called.has(scope)) return "retry";
    called.add(scope);
    return "first";
  };
}
