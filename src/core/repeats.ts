// Which calls are copies of one that another file, or another session of a stream, has already shown.
import type { Call, Copy, Outcome } from "./call.js";

interface Seen {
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
const MAX_ALIKE = 200;

export class Repeats {
  private readonly seen = new Map<string, Seen[]>();
  /** Calls without a result. A later file may still hold a copy with one. */
  private readonly unanswered = new Set<Seen>();
  private file = 0;
  /** Unanswered calls that gave way to a later copy. */
  replaced = 0;

  nextFile(): void {
    this.file++;
  }

  /** `held`: it has no result, and `end` returns it unless a copy with one turns up. */
  judge(call: Call, { key, response, family, part }: Copy): "new" | "repeat" | "held" {
    const { outcome } = call.result;
    const isRunning = call.result.running !== undefined;
    const here = `${this.file} ${part ?? call.conversation}`;
    const alike = this.seen.get(key) ?? [];
    this.seen.set(key, alike);
    const copies = alike.filter(
      (seen) =>
        !seen.parts.includes(here) &&
        (seen.response === undefined || response === undefined || seen.response === response) &&
        (!seen.family || !family || seen.family.some((member) => family.includes(member))),
    );
    const waiting = copies.findLast((seen) => seen.outcome === "noResult");
    const copy =
      waiting ??
      copies.find((seen) => outcome === "noResult" || seen.outcome === outcome || isRunning || seen.isRunning);
    if (!copy) {
      const seen = {
        call: outcome === "noResult" ? call : undefined,
        outcome,
        isRunning,
        response,
        family,
        parts: [here],
      };
      if (alike.push(seen) > MAX_ALIKE) alike.shift();
      if (seen.call) this.unanswered.add(seen);
      return seen.call ? "held" : "new";
    }
    copy.parts.push(here);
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
