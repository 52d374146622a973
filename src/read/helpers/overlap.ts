// Some logs do not show which calls came from one model response. For those, we take calls that overlap in time to be
// one batch.
import type { Call } from "../../core/call.js";
import { type CallResult, isFailure } from "../../core/outcome.js";
import type { CallBuilder } from "../call-builder.js";

export interface TimedCall {
  call: Call;
  start: number;
  end: number;
}

/** Puts calls in order, and gives each its batch. */
export function inBatches(timed: TimedCall[]): Call[] {
  const latest = new Map<string | undefined, { start: number; end: number }>();
  return timed
    .toSorted((a, b) => a.start - b.start)
    .map(({ call, start, end }) => {
      // A call that is left out of the rate is ignored here. Otherwise, one that hangs would pull all later calls into
      // its batch.
      if (call.result.outcome !== "ok" && !isFailure(call.result.outcome)) return call;
      const open = latest.get(call.conversation);
      const batch = open && (start < open.end || start === open.start) ? open : { start, end };
      batch.end = Math.max(batch.end, end);
      latest.set(call.conversation, batch);
      call.batch = batch.start;
      return call;
    });
}

/** If this many calls have been answered since an open call began, we assume that it hangs. */
const CALLS_BEFORE_ASSUMED_HUNG = 200;

/** Finds the batches in a stream that has no timestamps, by using the order of its records as the clock. */
export class BatchesByOverlap {
  private readonly open = new Map<Call, TimedCall>();
  private ended: TimedCall[] = [];
  private clock = 0;
  private endedAtLastCheck = 0;

  constructor(private readonly log: CallBuilder) {}

  start(call: Call | undefined): void {
    if (call) this.open.set(call, { call, start: ++this.clock, end: this.clock });
  }

  finish(call: Call | undefined, result: CallResult): void {
    const timed = call && this.open.get(call);
    this.log.setResult(call, result);
    if (!timed) return;
    this.drop(timed.call);
    this.ended.push({ ...timed, end: ++this.clock });
    if (this.ended.length < this.endedAtLastCheck + CALLS_BEFORE_ASSUMED_HUNG) return;
    // We pass calls on as we go, so that memory does not grow with the length of the stream.
    const since = this.ended.at(-CALLS_BEFORE_ASSUMED_HUNG)?.start ?? 0;
    if ([...this.open.values()].every(({ start }) => start < since)) this.emitEnded();
    else this.endedAtLastCheck = this.ended.length;
  }

  drop(call: Call): void {
    this.open.delete(call);
  }

  end(): void {
    this.ended = [...this.ended, ...this.open.values()];
    this.open.clear();
    this.emitEnded();
  }

  private emitEnded(): void {
    for (const call of inBatches(this.ended)) this.log.emit(call);
    this.ended = [];
    this.endedAtLastCheck = 0;
  }
}
