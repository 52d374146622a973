// For logs that do not show model responses: calls that overlap are a batch.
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

/** After this many calls in a row were answered, one that is still open is taken to hang. */
const CALLS_BEFORE_ASSUMED_HUNG = 200;

/** The calls of a stream, in which the order of the records is the only clock. */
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
    // Handing calls on as the stream goes keeps memory from following its length.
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
    [this.ended, this.endedAtLastCheck] = [[], 0];
  }
}
