// Diagnoses a failure from a tool's error message: finds its cause, and the first rule that recognises it.

import type { Call } from "../core/call.js";
import { NO_SECRETS } from "../core/call-masks.js";
import type { Cause, Diagnosis } from "../core/diagnosis.js";
import type { Failure, Outcome } from "../core/outcome.js";
import { memoised } from "../text/memo.js";
import { causeOf } from "./causes/cause.js";
import type { Rule, RuleMatch } from "./rule.js";
import { RULES, unexplained } from "./rules/index.js";

export type MessageAndCause = Pick<Diagnosis, "message" | "cause">;

export function readMaskedMessage(kind: Failure, message: string): MessageAndCause {
  return { message, cause: causeOf(kind, message) };
}

function read(kind: Failure, text: string): MessageAndCause {
  return readMaskedMessage(kind, NO_SECRETS.inMessage(text));
}

const REMEMBERED: Record<Failure, (text: string) => MessageAndCause> = {
  args: memoised((text) => read("args", text)),
  error: memoised((text) => read("error", text)),
  useful: memoised((text) => read("useful", text)),
};

/**
 * Masks the message of a call that has no secrets of its own, and finds its cause. A message without a number is likely to come again word for word, so we remember
 * those. Remembering the others costs more than it saves.
 */
export function readMessage(kind: Failure, text: string): MessageAndCause {
  return /\d/.test(text) ? read(kind, text) : REMEMBERED[kind](text);
}

/** If `findsSubject` is false, we take the first rule whose pattern fits, and do not ask it to look at the call. */
export function matchMessage(call: Call, { message, cause }: MessageAndCause, findsSubject: boolean): RuleMatch {
  const { outcome } = call.result;
  for (const rule of rulesFor(outcome, cause)) {
    const result = findsSubject && rule.readCall ? rule.readCall(call, message) : {};
    if (result) return { rule, ...result };
  }
  return { rule: unexplained, blame: outcome === "args" ? "mistake" : "unknown" };
}

/** Many failures share a cause, so we work out the rules for each cause only once. */
const rulesByCause = new WeakMap<Cause, Rule[]>();

function rulesFor(outcome: Outcome, cause: Cause | undefined): Rule[] {
  if (outcome === "denied") return RULES.filter(({ isForDeniedCalls }) => isForDeniedCalls);
  if (!cause) return [];
  let rules = rulesByCause.get(cause);
  if (!rules) {
    rules = RULES.filter((rule) => rule.messagePattern?.test(cause.pattern) || rule.matchesCause?.(cause));
    rulesByCause.set(cause, rules);
  }
  return rules;
}
