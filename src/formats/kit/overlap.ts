import type { Call } from "../../model/call.js";
import { isFailure } from "../../model/call.js";

export interface Timed {
  call: Call;
  start: number;
  end: number;
}

/** For logs that do not show model responses: puts calls in order, and makes a batch of those that overlap. */
export function inBatches(timed: Timed[]): Call[] {
  const latest = new Map<string | undefined, { start: number; end: number }>();
  return timed
    .toSorted((a, b) => a.start - b.start)
    .map(({ call, start, end }) => {
      // An excluded call is invisible: one that hangs must not join all later calls into its batch.
      if (call.result.outcome !== "ok" && !isFailure(call.result.outcome)) return call;
      const open = latest.get(call.conversation);
      const batch = open && (start < open.end || start === open.start) ? open : { start, end };
      batch.end = Math.max(batch.end, end);
      latest.set(call.conversation, batch);
      call.batch = batch.start;
      return call;
    });
}
