// What a reader must know of the run. Plain data, so that a worker thread can take it.
import type { Options } from "./options.js";

export interface Plan {
  from: string | undefined;
  errorPatterns: RegExp[];
  toolFrom: string | undefined;
  /** The labels that are grouped or filtered by. A format may leave out any other. */
  labels: string[];
  /** Whose arguments to keep: every tool's, or these tools'. They are much of a log's bytes. */
  args: "all" | string[];
  turns: boolean;
}

/** What a collector asks of the readers, beyond what the options do. */
export type Needs = Partial<Pick<Plan, "args" | "turns" | "labels">>;

export function planOf(options: Options, needs: Needs = {}): Plan {
  return {
    from: options.from,
    errorPatterns: options.errorPattern,
    toolFrom: options.toolFrom,
    labels: options.by === "model" ? ["model"] : [],
    args: [],
    turns: options.retries === "turn",
    ...needs,
  };
}
