import type { Call } from "../core/call.js";
import type { Role } from "../core/classifier.js";
import { callFilter, filtersByTime } from "../core/filters.js";
import { union } from "../core/merge.js";
import type { Options } from "../core/options/table.js";
import { countedFailure, isFailure } from "../core/outcome.js";
import { bareName, separateServerOf, type ToolOnServer } from "../core/tool-names.js";
import { copyString } from "../text/excerpt.js";
import { alphabetical } from "../text/words.js";
import type { DoubtfulCalls, ToolRow } from "./types.js";

// Counts the doubtful calls. These may be failed first tries, but the log does not show it, so the rate leaves them
// out or counts them as successes. A gate must not pass if they could have failed it.

type DoubtKind = "noResult" | "okWithError" | "withoutRetry" | "withoutTime";

interface DoubtCount extends ToolOnServer {
  kind: DoubtKind;
  file: string;
  count: number;
  countedAsSuccesses: number;
}

export interface DoubtCounts {
  byKey: Map<string, DoubtCount>;
  /**
   * The files in which a success lacks `retry` or a time too, as `kind file`. There, the gap does not single out
   * failures.
   */
  harmlessGaps: Set<string>;
}

export function emptyDoubtCounts(): DoubtCounts {
  return { byKey: new Map(), harmlessGaps: new Set() };
}

export function countDoubt(doubts: DoubtCounts, call: Call, role: Role, options: Options): void {
  const kind = kindOfDoubt(call, role, options);
  if (!kind) return;
  const isGap = kind === "withoutRetry" || kind === "withoutTime";
  if (isGap && !countedFailure(call.result, options.lenient)) {
    doubts.harmlessGaps.add(`${kind} ${call.file}`);
    return;
  }
  const countedAsSuccesses = role === "first" ? 1 : 0;
  const server = separateServerOf(call, options);
  addDoubt(doubts, { tool: call.tool, server, kind, file: isGap ? call.file : "", count: 1, countedAsSuccesses });
}

function kindOfDoubt(call: Call, role: Role, options: Options): DoubtKind | undefined {
  if (role === "first" || role === "retry") return call.result.hasError ? "okWithError" : undefined;
  if (role === "noResult") return "noResult";
  if (role === "noRetry") return "withoutRetry";
  if (role !== "filtered" || call.time !== undefined || !filtersByTime(options)) return undefined;
  const hasVerdict = call.result.outcome === "ok" || isFailure(call.result.outcome);
  return hasVerdict && untimedFilterOf(options)(call) ? "withoutTime" : undefined;
}

const untimedFilters = new WeakMap<Options, (call: Call) => boolean>();

/** Tells whether a call would have been selected if only it had a time. */
function untimedFilterOf(options: Options): (call: Call) => boolean {
  const filter = untimedFilters.get(options) ?? callFilter({ ...options, since: undefined, until: undefined });
  untimedFilters.set(options, filter);
  return filter;
}

function addDoubt({ byKey }: DoubtCounts, doubt: DoubtCount): void {
  const key = [doubt.tool, doubt.server, doubt.kind, doubt.file].join("\0");
  const known = byKey.get(key);
  if (known) {
    known.count += doubt.count;
    known.countedAsSuccesses += doubt.countedAsSuccesses;
  } else if (byKey.size < MAX_DOUBTS) byKey.set(key, { ...doubt, tool: copyString(doubt.tool) });
}

const MAX_DOUBTS = 100_000;

export function mergeDoubtCounts(into: DoubtCounts, from: DoubtCounts): DoubtCounts {
  for (const doubt of from.byKey.values()) addDoubt(into, doubt);
  union(into.harmlessGaps, from.harmlessGaps);
  return into;
}

/**
 * Sums the doubts for each tool. `rows` are the report's rows, and `nameOf` gives the name under which a tool is
 * shown.
 */
export function doubtfulCalls(
  { byKey, harmlessGaps }: DoubtCounts,
  rows: ToolRow[],
  nameOf: (one: ToolOnServer) => string,
): DoubtfulCalls[] {
  const answered = new Set(rows.map(bareName));
  const byTool = new Map<string, DoubtfulCalls>();
  for (const doubt of byKey.values()) {
    // Some tools, such as `final_answer`, never get a result.
    if (doubt.kind === "noResult" ? !answered.has(doubt.tool) : harmlessGaps.has(`${doubt.kind} ${doubt.file}`))
      continue;
    const tool = nameOf(doubt);
    const total = byTool.get(tool) ?? {
      tool,
      server: doubt.server,
      count: 0,
      noResult: 0,
      okWithError: 0,
      withoutRetry: 0,
      withoutTime: 0,
      countedAsSuccesses: 0,
    };
    total.count += doubt.count;
    total[doubt.kind] += doubt.count;
    total.countedAsSuccesses += doubt.countedAsSuccesses;
    byTool.set(tool, total);
  }
  return [...byTool.values()].sort((a, b) => b.count - a.count || alphabetical(a.tool, b.tool));
}
