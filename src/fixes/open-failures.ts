import { type Call, retryScope } from "../core/call.js";
import { appliedRule, type RetryRule } from "../core/retries.js";

// Links each retry to the failure that it answers. The default retry rule tells us which failure that is. Under the
// other rules, a retry answers the call just before it.

/** Holds an item for each failure that no retry has answered yet. */
export class OpenFailures<Item> {
  private readonly items = new Map<number | string, Item>();

  constructor(private readonly rule: RetryRule) {}

  add(failed: Call, item: Item): void {
    const isLinked = appliedRule(this.rule, failed.format) === "after-failure";
    this.items.set(isLinked ? (failed.failureId ?? 0) : retryScope(failed), item);
  }

  /**
   * Call this for every later call of the tool. If that is a retry, this returns the item of the failure that it
   * answers.
   */
  takeAnsweredBy(call: Call): Item | undefined {
    if (this.items.size === 0) return undefined;
    const key = call.retryOf ?? retryScope(call);
    const item = this.items.get(key);
    this.items.delete(key);
    return call.attempt === "retry" ? item : undefined;
  }
}
