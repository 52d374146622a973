// A tool's message -> its cause, and the rule that knows its failure.

import type { Call, Failure, Outcome } from "../core/call.js";
import type { Cause, Diagnosis } from "../core/diagnosis.js";
import { memoised } from "../text/memo.js";
import { maskSecrets } from "../text/secrets.js";
import { causeOf } from "./causes/cause.js";
import type { Match, Rule } from "./rule.js";
import { RULES, unexplained } from "./rules/index.js";

export type Message = Pick<Diagnosis, "message" | "cause">;

function read(kind: Failure, words: string): Message {
  const message = maskSecrets(words);
  return { message, cause: causeOf(kind, message) };
}

const REMEMBERED: Record<Failure, (words: string) => Message> = {
  args: memoised((words) => read("args", words)),
  error: memoised((words) => read("error", words)),
  useful: memoised((words) => read("useful", words)),
};

/** A message without a number is likely to come again word for word. Remembering the others costs more than it saves. */
export function readMessage(kind: Failure, words: string): Message {
  return /\d/.test(words) ? read(kind, words) : REMEMBERED[kind](words);
}

/** Without `findsSubject` the first rule that fits is taken, and is not asked what the message is about. */
export function matchMessage(call: Call, { message, cause }: Message, findsSubject: boolean): Match {
  const { outcome } = call.result;
  for (const rule of rulesFor(outcome, cause)) {
    const reading = findsSubject && rule.readCall ? rule.readCall(call, message) : {};
    if (reading) return { rule, ...reading };
  }
  return { rule: unexplained, blame: outcome === "args" ? "mistake" : "unknown" };
}

/** Many failures share one cause, and which rules fit it does not change. */
const fitting = new WeakMap<Cause, Rule[]>();

function rulesFor(outcome: Outcome, cause: Cause | undefined): Rule[] {
  if (outcome === "denied") return RULES.filter(({ isForDenied }) => isForDenied);
  if (!cause) return [];
  let rules = fitting.get(cause);
  if (!rules) {
    rules = RULES.filter((rule) => rule.wording?.test(cause.pattern) || rule.fits?.(cause));
    fitting.set(cause, rules);
  }
  return rules;
}
