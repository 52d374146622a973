import type { Call } from "./call.js";
import type { CallIdentity } from "./call-identity.js";
import type { Outcome } from "./outcome.js";

// Finds calls that appear more than once. For example, an agent that resumes a session often copies the old
// conversation into a new file, and each of those calls must count only once.

interface KnownCall {
  /** The call itself, which is kept only while it waits for a result. */
  call: Call | undefined;
  outcome: Outcome;
  /** Its process had not ended, so a copy may have a different outcome. */
  isRunning: boolean;
  response: string | undefined;
  family: string[] | undefined;
  /**
   * The parts that the call has appeared in. If one of them shows it again, that is a second call that looks the same.
   */
  parts: string[];
}

/** A model server that reuses ids can make thousands of calls look alike, so we compare only with the latest ones. */
const MAX_WITH_ONE_KEY = 200;

export class RepeatFinder {
  private readonly known = new Map<string, KnownCall[]>();
  /** Calls without a result. A later file may still hold a copy with one. */
  private readonly unanswered = new Set<KnownCall>();
  private file = 0;
  /** How many calls without a result were replaced by a later copy that has one. */
  replaced = 0;

  nextFile(): void {
    this.file++;
  }

  /**
   * Says whether the call has been seen before. A new call without a result is `held` back, in case a later copy has
   * the result.
   */
  check(call: Call, identity: CallIdentity): "new" | "repeat" | "held" {
    const { outcome, running } = call.result;
    const { key, response, family } = identity;
    const part = `${this.file} ${identity.part ?? call.conversation}`;
    const isRunning = running !== undefined;
    const hasResult = outcome !== "noResult";
    const sameKey = this.known.get(key) ?? [];
    this.known.set(key, sameKey);

    const candidates = sameKey.filter((known) => !known.parts.includes(part) && mayBeSameCall(known, identity));
    const waiting = candidates.findLast((known) => known.outcome === "noResult");
    const original =
      waiting ?? candidates.find((known) => !hasResult || known.outcome === outcome || isRunning || known.isRunning);

    if (!original) {
      const known = { call: hasResult ? undefined : call, outcome, isRunning, response, family, parts: [part] };
      sameKey.push(known);
      if (sameKey.length > MAX_WITH_ONE_KEY) sameKey.shift();
      if (hasResult) return "new";
      this.unanswered.add(known);
      return "held";
    }

    original.parts.push(part);
    if (original.family && family) original.family = [...new Set([...original.family, ...family])];
    if (!waiting || !hasResult) return "repeat";

    // This copy has the result that the held call lacked, so it is counted in that call's place.
    this.unanswered.delete(waiting);
    waiting.call = undefined;
    waiting.outcome = outcome;
    this.replaced++;
    return "new";
  }

  /** The held calls for which no copy with a result has turned up. */
  stillUnanswered(): Call[] {
    return [...this.unanswered].flatMap(({ call }) => call ?? []);
  }
}

function mayBeSameCall(known: KnownCall, { response, family }: CallIdentity): boolean {
  if (known.response !== undefined && response !== undefined && known.response !== response) return false;
  return !known.family || !family || known.family.some((member) => family.includes(member));
}
