import { add, addByKey, keepFirst, type MergeRules, merge } from "../core/merge.js";
import type { Options } from "../core/options/table.js";
import type { ToolOnServer } from "../core/tool-names.js";
import { MAX_CAUSES, mergeCauses } from "./cause-counts.js";
import { mergeConversations } from "./design-effect.js";
import { mergeDoubtCounts } from "./doubts.js";
import type { NotedCounts } from "./noted-counts.js";
import { type RowTally, rowFor, rowKey, type Tally } from "./tally.js";

// Merges the tallies of two parts of one file, which different threads have counted.

/**
 * Whether merging would give exactly what counting the calls in order gives. It may not once a row has too many
 * causes.
 */
export function mergesExactly(into: Tally, from: Tally): boolean {
  return [...from.rows].every(([key, { causes }]) => {
    const known = into.rows.get(key)?.causes.byKey ?? new Map();
    const added = [...causes.byKey.keys()].filter((cause) => !known.has(cause));
    return causes.shortBy === 0 && known.size + added.length <= MAX_CAUSES;
  });
}

/** `from` must be the later part of the log, so that the earliest examples are kept. */
export function mergeTallies(into: Tally, from: Tally, { examples }: Pick<Options, "examples">): Tally {
  const notedRules: MergeRules<NotedCounts> = {
    repeats: add,
    failedWithoutRetry: add,
    byText: add,
    noTime: add,
    noGroup: add,
    noConversation: add,
    noTurn: add,
    from: Math.min,
    to: Math.max,
  };
  return merge(into, from, {
    showsArgs: keepFirst,
    excluded: addByKey,
    doubts: mergeDoubtCounts,
    noted: (earlier, later) => merge(earlier, later, notedRules),
    rows(rows, later) {
      for (const part of later.values()) mergeRows(rowFor(into, part), part, examples);
      return rows;
    },
  });
}

function mergeRows(into: RowTally, from: RowTally, maxExamples: number): void {
  merge(into, from, {
    tool: keepFirst,
    server: keepFirst,
    group: keepFirst,
    firstTries: add,
    successes: add,
    retries: add,
    failedRetries: add,
    looksFailed: add,
    failures: addByKey,
    blame: addByKey,
    hidden: add,
    mistakenExits: add,
    causes: (earlier, later) => mergeCauses(earlier, later, maxExamples),
    conversations: mergeConversations,
  });
}

/** Renames the rows, and merges those that end up with the same name. */
export function namedRows(rows: RowTally[], nameOf: (one: ToolOnServer) => string, maxExamples: number): RowTally[] {
  const byName = new Map<string, RowTally>();
  for (const row of rows) {
    const named = { ...row, tool: nameOf(row) };
    const key = rowKey({ ...named, server: undefined });
    const same = byName.get(key);
    if (same) mergeRows(same, named, maxExamples);
    else byName.set(key, named);
  }
  return [...byName.values()];
}
