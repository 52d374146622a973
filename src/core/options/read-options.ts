// What a reader must know of the run. Plain data, so that a worker thread can take it.

import { isPeriod, keyAndValue } from "../labels.js";
import type { Options } from "./options.js";

export interface ReadOptions {
  from: string | undefined;
  /** As typed: FIELD=PATH. */
  map: string[];
  errorPatterns: RegExp[];
  toolFrom: string | undefined;
  /** The labels that are grouped or filtered by. A format may leave out any other. */
  labels: string[];
  /** Whose arguments to keep: every tool's, or these tools'. They are much of a log's bytes. */
  args: "all" | string[];
  /** Whether failures are followed to their retries, for which every call keeps its command and its short arguments. */
  findsRetries: boolean;
  /** Whether refusals are diagnosed, and the calls that worked say what they used. */
  listsFindings: boolean;
  /** Whether to give each call the schema that the log lists for its tool. */
  schemas: boolean;
  programs: boolean;
  /** Whether to find the values that each failure's message repeats, so that they can be hidden. */
  hidesValues: boolean;
  turns: boolean;
  /** Whether to keep the keys of a native line that are not native keys. */
  keepsExtraKeys: boolean;
}

/** What a collector asks of the readers, beyond what the options do. */
export type FieldsNeeded = Partial<
  Pick<ReadOptions, "args" | "findsRetries" | "listsFindings" | "turns" | "labels" | "keepsExtraKeys" | "schemas">
>;

export function readOptionsOf(options: Options, needs: FieldsNeeded = {}): ReadOptions {
  return {
    from: options.from,
    map: options.map,
    errorPatterns: options.errorPattern,
    toolFrom: options.toolFrom,
    keepsExtraKeys: false,
    schemas: false,
    args: [],
    findsRetries: false,
    listsFindings: false,
    programs: options.programs,
    hidesValues: options.examples === 0,
    turns: options.retries === "turn",
    ...needs,
    labels: [...new Set([...namedLabels(options), ...(needs.labels ?? [])])],
  };
}

export function namedLabels({ by, where, split }: Options): string[] {
  const keys = [...where, ...(split ? [split] : [])].map((text) => keyAndValue(text)[0]);
  return by === undefined || isPeriod(by) ? keys : [by, ...keys];
}
