// Gives each call its role. Retries are decided on the whole log; then repeats and filters set calls aside.

import { type Attempt, appliedRule, type Call, type Role } from "./call.js";
import { callFilter } from "./filters.js";
import type { Options } from "./options/options.js";
import { RepeatFinder } from "./repeats.js";
import { retryRules } from "./retries.js";

export class CallClassifier {
  readonly repeats = new RepeatFinder();
  private readonly rules = retryRules();
  private readonly selected: (call: Call) => boolean;

  constructor(
    private readonly options: Options,
    private readonly consume: (call: Call, role: Role, attempt: Attempt | undefined) => void,
  ) {
    this.selected = callFilter(options);
  }

  readonly take = (call: Call): void => {
    const copy = call.identity ? this.repeats.check(call, call.identity) : "new";
    if (copy !== "held") this.give(call, copy === "repeat");
  };

  end(): void {
    for (const call of this.repeats.end()) this.give(call, false);
  }

  /** A repeat still opens and closes failures, since the calls after it in its conversation may be new. */
  private give(call: Call, isRepeat: boolean): void {
    const { outcome } = call.result;
    const excluded = outcome === "denied" || outcome === "cancelled" || outcome === "noResult";
    const role = excluded ? outcome : this.rules[appliedRule(this.options.retries, call.format)](call);
    const attempt = role === "first" || role === "retry" ? role : undefined;
    this.consume(call, isRepeat ? "repeat" : this.selected(call) ? role : "filtered", attempt);
  }
}
