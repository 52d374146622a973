// What the readers need to know about this run. Keeping less of each call makes a run faster, so a command asks only
// for what it uses. This is plain data, so that it can be sent to a worker thread.

import { isPeriod, keyAndValue } from "../labels.js";
import type { Options } from "./table.js";

export interface ReadOptions {
  from: string | undefined;
  /** The `--map` options as they were typed, such as `tool=data.name`. */
  map: string[];
  errorPatterns: RegExp[];
  okPatterns: RegExp[];
  toolFrom: string | undefined;
  /** The labels that the run groups or filters by. A reader may leave out the others. */
  labels: string[];
  /** The tools whose arguments are kept. Arguments make up much of a log, so by default none are. */
  args: "all" | string[];
  /**
   * Whether the run looks for the retry that fixed each failure. If so, every call keeps its command and its short
   * arguments.
   */
  findsRetries: boolean;
  /**
   * Whether the run lists findings. If so, denied calls are diagnosed too, and successful calls record what they used.
   */
  listsFindings: boolean;
  /** Whether to give each call the schema that the log lists for its tool. */
  schemas: boolean;
  programs: boolean;
  /** Whether to find the values that each failure's message repeats, so that they can be hidden. */
  hidesValues: boolean;
  turns: boolean;
  /** Whether to keep the keys of a native line that are not native keys. */
  keepsExtraKeys: boolean;
  /**
   * A run that only counts does not need to know why a retry failed. If the log marks its retries, we skip their
   * diagnosis.
   */
  skipsLoggedRetries: boolean;
}

/** What a command asks of the readers, in addition to what follows from the user's options. */
export type FieldsNeeded = Partial<
  Pick<ReadOptions, "args" | "findsRetries" | "listsFindings" | "turns" | "labels" | "keepsExtraKeys" | "schemas">
>;

export function readOptionsOf(options: Options, needs?: FieldsNeeded): ReadOptions {
  return {
    from: options.from,
    map: options.map,
    errorPatterns: options.errorPattern,
    okPatterns: options.okPattern,
    toolFrom: options.toolFrom,
    keepsExtraKeys: false,
    schemas: false,
    args: [],
    findsRetries: false,
    listsFindings: false,
    programs: options.programs,
    hidesValues: options.examples === 0,
    turns: options.retries === "turn",
    skipsLoggedRetries: needs === undefined && options.retries === "auto",
    ...needs,
    labels: [...new Set([...namedLabels(options), ...(needs?.labels ?? [])])],
  };
}

/** When only short arguments are kept, a long one is replaced by this prefix and a hash of its value. */
export const LONG_VALUE = "\0long ";
/** The same, for a long text that holds JSON. */
export const LONG_JSON = `${LONG_VALUE}json `;

/** The labels that `--by`, `--where` and `--split` name. */
export function namedLabels({ by, where, split }: Options): string[] {
  const keys = [...where, ...(split ? [split] : [])].map((text) => keyAndValue(text)[0]);
  return by === undefined || isPeriod(by) ? keys : [by, ...keys];
}

/** What two collectors need, when they share one pass over the logs. */
export function bothNeeds(a: FieldsNeeded, b: FieldsNeeded): FieldsNeeded {
  return { ...a, ...b, labels: [...(a.labels ?? []), ...(b.labels ?? [])] };
}
