// Every command is a collector that the calls are run through, and a way to show what it collected.

import type { Attempt, Call, Role } from "../core/call.js";
import type { Options } from "../core/options/options.js";
import type { FieldsNeeded } from "../core/options/read-options.js";
import { addToTally, emptyTally, type Tally } from "../report/tally.js";

export interface Collector {
  needs?: FieldsNeeded;
  /** Takes each call in order. `attempt` is what the retry rule said, before repeats and filters were set aside. */
  add(call: Call, role: Role, attempt: Attempt | undefined): void;
  /** Awaited after each block of the log, so that a slow collector holds the reader back. */
  drain?: () => Promise<void>;
  /** Set if `add` does nothing but fill this tally, so that parts of a file may be counted apart and merged. */
  tally?: Tally;
}

export function tallying(options: Options): Collector & { tally: Tally } {
  const tally = emptyTally();
  return { tally, add: (call, role) => addToTally(tally, call, role, options) };
}

/** Runs the calls through both. Only the second may have needs. */
export function together(first: Collector, second: Collector): Collector {
  return {
    needs: second.needs ?? {},
    add(call, role, attempt) {
      first.add(call, role, attempt);
      second.add(call, role, attempt);
    },
  };
}
