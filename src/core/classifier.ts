// Decides the role of each call: a first try, a retry, or a call that is left out for some reason.
//
// Retries are decided first, on the whole log. Only then are repeated and filtered calls set aside, so that a filter
// such as `--since` cannot turn a retry into a first try.

import type { Attempt, Call } from "./call.js";
import { callFilter } from "./filters.js";
import type { Options } from "./options/table.js";
import { RepeatFinder } from "./repeats.js";
import { appliedRule, retryRules } from "./retries.js";

/** Why a call is left out of the rate. `noRetry` is a native line that does not say whether it is a retry. */
export type Exclusion = "noRetry" | "denied" | "cancelled" | "noResult" | "filtered";

/** A `repeat` is a copy of a call that has been counted already. */
export type Role = Attempt | Exclusion | "repeat";

export type OnCall = (call: Call, role: Role) => void;

export class CallClassifier {
  readonly repeats = new RepeatFinder();
  private readonly rules = retryRules();
  private readonly isSelected: (call: Call) => boolean;

  constructor(
    private readonly options: Options,
    private readonly onCall: OnCall,
  ) {
    this.isSelected = callFilter(options);
  }

  readonly add = (call: Call): void => {
    const status = call.identity ? this.repeats.check(call, call.identity) : "new";
    if (status !== "held") this.classify(call, status === "repeat");
  };

  /** Passes on the calls that were held back in case a later file had their result. */
  end(): void {
    for (const call of this.repeats.stillUnanswered()) this.classify(call, false);
  }

  private classify(call: Call, isRepeat: boolean): void {
    const { outcome } = call.result;
    const hasNoVerdict = outcome === "denied" || outcome === "cancelled" || outcome === "noResult";
    // The retry rule sees repeats too, because the calls that follow a repeat in its conversation may be new.
    const role = hasNoVerdict ? outcome : this.rules[appliedRule(this.options.retries, call.format)](call);
    if (role === "first" || role === "retry") call.attempt = role;

    if (isRepeat) this.onCall(call, "repeat");
    else this.onCall(call, this.isSelected(call) ? role : "filtered");
  }
}
