// Which calls are copies of one that another file, or another session of a stream, has already shown.
import type { Call, CallIdentity, Outcome } from "./call.js";

interface KnownCall {
  call: Call | undefined;
  outcome: Outcome;
  /** Its process had not ended, so a copy may have another outcome. */
  isRunning: boolean;
  response: string | undefined;
  family: string[] | undefined;
  /** The parts that have shown it. A part that shows it again holds two calls that look alike. */
  parts: string[];
}

/** A model server that reuses ids can make thousands of calls look alike. Copies are looked for among the latest. */
const MAX_WITH_ONE_KEY = 200;

export class RepeatFinder {
  private readonly known = new Map<string, KnownCall[]>();
  /** Calls without a result. A later file may still hold a copy with one. */
  private readonly unanswered = new Set<KnownCall>();
  private file = 0;
  /** Unanswered calls that gave way to a later copy. */
  replaced = 0;

  nextFile(): void {
    this.file++;
  }

  /** `held`: it has no result, and `end` returns it unless a copy with one turns up. */
  check(call: Call, { key, response, family, part }: CallIdentity): "new" | "repeat" | "held" {
    const { outcome } = call.result;
    const isRunning = call.result.running !== undefined;
    const partName = `${this.file} ${part ?? call.conversation}`;
    const sameKey = this.known.get(key) ?? [];
    this.known.set(key, sameKey);
    const copies = sameKey.filter(
      (known) =>
        !known.parts.includes(partName) &&
        (known.response === undefined || response === undefined || known.response === response) &&
        (!known.family || !family || known.family.some((member) => family.includes(member))),
    );
    const waiting = copies.findLast((known) => known.outcome === "noResult");
    const copy =
      waiting ??
      copies.find((known) => outcome === "noResult" || known.outcome === outcome || isRunning || known.isRunning);
    if (!copy) {
      const known = {
        call: outcome === "noResult" ? call : undefined,
        outcome,
        isRunning,
        response,
        family,
        parts: [partName],
      };
      if (sameKey.push(known) > MAX_WITH_ONE_KEY) sameKey.shift();
      if (known.call) this.unanswered.add(known);
      return known.call ? "held" : "new";
    }
    copy.parts.push(partName);
    if (copy.family && family) copy.family = [...new Set([...copy.family, ...family])];
    if (!waiting || outcome === "noResult") return "repeat";
    this.unanswered.delete(waiting);
    [waiting.call, waiting.outcome] = [undefined, outcome];
    this.replaced++;
    return "new";
  }

  end(): Call[] {
    return [...this.unanswered].flatMap(({ call }) => call ?? []);
  }
}
