// Which call a result answers. Calls are held in order until no later record is likely to change them.
import type { Call } from "../../core/call.js";
import type { CallResult } from "../../core/outcome.js";
import { keepBothEnds } from "../../text/excerpt.js";

/** How many later calls a settled one waits for. Holding a whole file's would make memory follow its arguments. */
const MAX_HELD = 200;

/** Outlives its call, so that a late copy or result is still known for what it is. */
interface PairingEntry {
  call: Call | undefined;
  /** Logged before its arguments were known, so a fuller version may follow. */
  isStub: boolean;
}

export class Pairing {
  private readonly held = new Map<Call, PairingEntry>();
  /** Calls that were still unanswered when their turn to be handed on came. */
  private readonly overdue = new Map<Call, PairingEntry>();
  /** By key: the unanswered calls, oldest first, or else the one that was answered last. Ids repeat. */
  private readonly byKey = new Map<string, PairingEntry[]>();
  private readonly byIdentity = new Map<string, PairingEntry>();
  private readonly early = new Map<string, CallResult>();

  constructor(private readonly emit: (call: Call) => void) {}

  /** `original` is the call itself, or an earlier version of it. `early` is a result that came before it. */
  add(
    call: Call,
    key: string | undefined,
    isStub: boolean,
  ): { original: Call | undefined; early: CallResult | undefined } {
    const { identity, conversation } = call;
    // A format that has parts repeats calls only between them.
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

  /** The call that a result is for: the first unanswered one in the latest batch with its key. */
  callForResult(key: string, result: CallResult): Call | undefined {
    const entries = this.byKey.get(key);
    if (!entries) {
      this.early.set(key, { ...result, message: result.message && keepBothEnds(result.message) });
      return undefined;
    }
    const batch = entries.at(-1)?.call?.batch;
    let index = entries.length - 1;
    while (batch !== undefined && index > 0 && entries[index - 1]?.call?.batch === batch) index--;
    // The last one stays, so that a later version of its result replaces this one.
    const [entry] = entries.length > 1 ? entries.splice(index, 1) : entries;
    return entry?.call;
  }

  /** An overdue call that has got its result takes its place in the order again. */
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

  /** Hands on every call, and returns how many results had none. */
  end(): number {
    for (const call of [...this.overdue.keys(), ...this.held.keys()]) this.emit(call);
    return this.early.size;
  }

  private hold(added: Call, addedEntry: PairingEntry): void {
    this.held.set(added, addedEntry);
    for (const [call, entry] of this.held) {
      if (this.held.size <= MAX_HELD || call.result.running) return;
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
