// Gives each call its role. Retries are decided on the whole log; then repeats and filters set calls aside.
import type { Attempt, Call, Role } from "../model/call.js";
import { appliedRule } from "../model/call.js";
import type { Options } from "../model/options.js";
import { selector } from "./filters.js";
import { retryRules } from "./retries.js";

export class Roles {
  private readonly rules = retryRules();
  /** By id: the number of the file whose copy was counted. */
  private readonly counted = new Map<string, number>();
  /** Calls without a result. A later file may still hold a copy with one. */
  private readonly unanswered = new Map<string, Call[]>();
  private readonly selected: (call: Call) => boolean;
  private file = 0;

  constructor(
    private readonly options: Options,
    private readonly consume: (call: Call, role: Role, attempt: Attempt | undefined) => void,
  ) {
    this.selected = selector(options);
  }

  nextFile(): void {
    this.file++;
  }

  readonly take = (call: Call): void => {
    const { id } = call;
    const { outcome } = call.result;
    if (outcome === "noResult" && id !== undefined) {
      this.hold(id, call);
      return;
    }
    const excluded = outcome === "denied" || outcome === "cancelled" || outcome === "noResult";
    const role = excluded ? outcome : this.rules[appliedRule(this.options.retries, call.format)](call);
    const attempt: Attempt | undefined = role === "first" || role === "retry" ? role : undefined;
    this.consume(call, id !== undefined && this.isRepeat(id) ? "repeat" : this.filter(call, role), attempt);
  };

  end(): void {
    for (const call of [...this.unanswered.values()].flat())
      this.consume(call, this.filter(call, "noResult"), undefined);
  }

  private hold(id: string, call: Call): void {
    if ((this.counted.get(id) ?? this.file) !== this.file) return;
    const copies = this.unanswered.get(id) ?? [];
    if (copies.length === 0 || copies[0]?.file === call.file) copies.push(call);
    this.unanswered.set(id, copies);
  }

  /** Within a file, the format has already settled what is a repeat. */
  private isRepeat(id: string): boolean {
    const countedIn = this.counted.get(id);
    if (countedIn !== undefined) return countedIn !== this.file;
    this.counted.set(id, this.file);
    this.unanswered.delete(id);
    return false;
  }

  private filter(call: Call, role: Role): Role {
    return this.selected(call) ? role : "filtered";
  }
}
