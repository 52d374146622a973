// Works out which call each result belongs to. Calls are held back, in order, until no later record is likely to change
// them.
import type { Call } from "../../core/call.js";
import type { CallResult } from "../../core/outcome.js";
import { keepBothEnds } from "../../text/excerpt.js";

/**
 * An answered call is passed on once this many later calls have arrived. Holding all of a file's calls would take too
 * much memory.
 */
const MAX_HELD = 200;

/** An entry outlives its call, so that we still recognise a copy or a result that arrives late. */
interface PairingEntry {
  call: Call | undefined;
  /** The call was logged before its arguments were known, so a fuller version of it may follow. */
  isStub: boolean;
}

export class Pairing {
  holdsAll = false;
  private readonly held = new Map<Call, PairingEntry>();
  /** Calls that still had no result when it was their turn to be passed on. */
  private readonly overdue = new Map<Call, PairingEntry>();
  /**
   * Ids are sometimes reused, so each key has a list: the unanswered calls with the oldest first, or else the call that
   * was answered last.
   */
  private readonly byKey = new Map<string, PairingEntry[]>();
  private readonly byIdentity = new Map<string, PairingEntry>();
  /** Results that arrived before their call. */
  private readonly early = new Map<string, CallResult>();

  constructor(private readonly emit: (call: Call) => void) {}

  /**
   * Adds a call. In the answer, `original` is the call itself or, if it is a copy, the earlier version. `early` is its
   * result, if that came first.
   */
  add(
    call: Call,
    key: string | undefined,
    isStub: boolean,
  ): { original: Call | undefined; early: CallResult | undefined } {
    const { identity, conversation } = call;
    // In a format that has parts, a call is repeated only in another part, and core/repeats.ts deals with that.
    const identityKey =
      identity && identity.part === undefined ? [identity.key, identity.response, conversation].join("\0") : undefined;
    const known = identityKey === undefined ? undefined : this.byIdentity.get(identityKey);
    const entry = known ?? { call, isStub };
    if (!known) this.hold(call, entry);
    if (identityKey !== undefined) this.byIdentity.set(identityKey, entry);
    if (key === undefined) return { original: entry.call, early: undefined };

    const others = this.byKey.get(key) ?? [];
    const last = others.at(-1);
    const isFuller = !isStub && last?.isStub && last.call?.tool === call.tool && last.call.batch === call.batch;
    if (isFuller && identityKey !== undefined && last.call && isUnanswered(last)) this.drop(last.call);
    if (known || !isUnanswered(last)) this.byKey.set(key, [entry]);
    else others.push(entry);
    const early = this.early.get(key);
    this.early.delete(key);
    return { original: entry.call, early };
  }

  /** Finds the call for a result. It is the first unanswered call with this key in the latest batch that has one. */
  callForResult(key: string, result: CallResult): Call | undefined {
    const entries = this.byKey.get(key);
    if (!entries) {
      this.early.set(key, { ...result, message: result.message && keepBothEnds(result.message) });
      return undefined;
    }
    const batch = entries.at(-1)?.call?.batch;
    let index = entries.length - 1;
    while (batch !== undefined && index > 0 && entries[index - 1]?.call?.batch === batch) index--;
    // The last entry stays in the list, so that a later version of its result can replace this one.
    const [entry] = entries.length > 1 ? entries.splice(index, 1) : entries;
    return entry?.call;
  }

  /** Puts an overdue call back in the queue, now that it has its result. */
  requeue(call: Call): void {
    const entry = this.overdue.get(call);
    if (entry && this.overdue.delete(call)) this.held.set(call, entry);
  }

  drop(call: Call): void {
    const entry = this.held.get(call) ?? this.overdue.get(call);
    if (entry) entry.call = undefined;
    this.held.delete(call);
    this.overdue.delete(call);
  }

  /** Passes on all the remaining calls, and returns the number of results that never found a call. */
  end(): number {
    for (const call of [...this.overdue.keys(), ...this.held.keys()]) this.emit(call);
    return this.early.size;
  }

  private hold(added: Call, addedEntry: PairingEntry): void {
    this.held.set(added, addedEntry);
    for (const [call, entry] of this.held) {
      if (this.held.size <= MAX_HELD || this.holdsAll || call.result.running) return;
      this.held.delete(call);
      if (isUnanswered(entry)) this.overdue.set(call, entry);
      else {
        entry.call = undefined;
        this.emit(call);
      }
    }
  }
}

function isUnanswered(entry: PairingEntry | undefined): boolean {
  return entry?.call?.result.outcome === "noResult";
}
