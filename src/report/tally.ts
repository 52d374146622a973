// Counts calls by row. A tally is plain data and holds only counts, so two can be merged and one can cross threads.
import {
  argsOf,
  type Blame,
  type Call,
  countedFailure,
  type Exclusion,
  type Failure,
  type Role,
  zeroBlames,
} from "../core/call.js";
import { isPeriod, labelOf } from "../core/labels.js";
import { add, addByKey, keepFirst, type MergeRules, merge } from "../core/merge.js";
import type { Options } from "../core/options/options.js";
import { UserError } from "../core/user-error.js";
import { copyString, shorten } from "../text/excerpt.js";
import { hashOf } from "../text/hash.js";
import { asText, limitDepth } from "../text/json.js";
import { maskValue } from "../text/secrets.js";
import { localDay, localWeek } from "../text/time.js";
import { formatCount } from "../text/words.js";
import { type CauseCounts, countCause, emptyCauseCounts, MAX_CAUSES, mergeCauses } from "./cause-counts.js";
import {
  addToConversation,
  type ConversationCounts,
  emptyConversationCounts,
  mergeConversations,
} from "./design-effect.js";
import type { Example } from "./schema.js";

export const MAX_ROWS = 100_000;
const MAX_EXAMPLE = 2000;

export interface RowTally {
  tool: string;
  group: string | null;
  firstTries: number;
  successes: number;
  retries: number;
  failedRetries: number;
  /** Successes whose text reads like an error. */
  looksFailed: number;
  /** These four are of first tries. */
  failures: Record<Failure, number>;
  blame: Record<Blame, number>;
  hidden: number;
  /** Non-zero exits that were mistakes, which `--lenient` forgives. */
  mistakenExits: number;
  causes: CauseCounts;
  conversations: ConversationCounts;
}

export interface Tally {
  /** Whether examples have their arguments. */
  showsArgs: boolean;
  rows: Map<string, RowTally>;
  excluded: Record<Exclusion, number>;
  /** Calls that the report has a count or a warning for. */
  noted: Record<
    "repeats" | "failedWithoutRetry" | "byText" | "noTime" | "noGroup" | "noConversation" | "noTurn",
    number
  >;
  from: number;
  to: number;
}

export function emptyTally(showsArgs = false): Tally {
  return {
    showsArgs,
    rows: new Map(),
    excluded: { noRetry: 0, denied: 0, cancelled: 0, noResult: 0, filtered: 0 },
    noted: { repeats: 0, failedWithoutRetry: 0, byText: 0, noTime: 0, noGroup: 0, noConversation: 0, noTurn: 0 },
    from: Infinity,
    to: -Infinity,
  };
}

export function groupOf(call: Call, by: string | undefined): string | null {
  if (!isPeriod(by)) return (by && labelOf(call, by)) ?? null;
  if (call.time === undefined) return null;
  return by === "day" ? localDay(call.time) : localWeek(call.time);
}

export function rowKey(tool: string, group: string | null): string {
  return group === null ? tool : `${tool}\0${group}`;
}

export function addToTally(tally: Tally, call: Call, role: Role, options: Options): void {
  if (role === "repeat") {
    tally.noted.repeats++;
    return;
  }
  if (role === "noRetry" && countedFailure(call.result, options.lenient)) tally.noted.failedWithoutRetry++;
  if (call.time === undefined && (role === "first" || role === "retry" || role === "filtered")) tally.noted.noTime++;
  if (role !== "first" && role !== "retry") {
    tally.excluded[role]++;
    return;
  }
  note(tally, call);
  const row = rowFor(tally, call.tool, groupOf(call, options.by));
  if (row.group === null) tally.noted.noGroup++;
  const failure = countedFailure(call.result, options.lenient);
  if (call.result.looksFailed && call.result.outcome === "ok") row.looksFailed++;
  if (role === "retry") {
    row.retries++;
    if (failure) row.failedRetries++;
    return;
  }
  row.firstTries++;
  if (call.conversation !== undefined)
    addToConversation(row.conversations, hashOf(call.conversation), 1, failure ? 0 : 1);
  if (call.result.hidden) row.hidden++;
  if (call.result.outcome === "useful" && call.diagnosis?.blame === "mistake") row.mistakenExits++;
  if (failure) addFailure(row, call, failure, options.examples, tally.showsArgs);
  else row.successes++;
}

/** Whether merging gives just what counting the calls in turn would. Past the limit of causes it may not. */
export function mergesExactly(into: Tally, from: Tally): boolean {
  return [...from.rows].every(([key, { causes }]) => {
    const known = into.rows.get(key)?.causes.byKey ?? new Map();
    const added = [...causes.byKey.keys()].filter((cause) => !known.has(cause));
    return causes.shortBy === 0 && known.size + added.length <= MAX_CAUSES;
  });
}

/** `from` must be the later part of the log. */
export function mergeTallies(into: Tally, from: Tally, { examples }: Pick<Options, "examples">): Tally {
  const rowRules: MergeRules<RowTally> = {
    tool: keepFirst,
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
    causes: (earlier, later) => mergeCauses(earlier, later, examples),
    conversations: mergeConversations,
  };
  return merge(into, from, {
    showsArgs: keepFirst,
    excluded: addByKey,
    noted: addByKey,
    from: Math.min,
    to: Math.max,
    rows(rows, later) {
      for (const part of later.values()) merge(rowFor(into, part.tool, part.group), part, rowRules);
      return rows;
    },
  });
}

function note(tally: Tally, call: Call): void {
  if (call.result.byText) tally.noted.byText++;
  if (call.conversation === undefined) tally.noted.noConversation++;
  if (call.turn === undefined) tally.noted.noTurn++;
  if (call.time === undefined) return;
  tally.from = Math.min(tally.from, call.time);
  tally.to = Math.max(tally.to, call.time);
}

function addFailure(row: RowTally, call: Call, failure: Failure, maxExamples: number, showsArgs: boolean): void {
  row.failures[failure]++;
  const { diagnosis } = call;
  row.blame[diagnosis?.blame ?? "unknown"]++;
  const examples = diagnosis && countCause(row.causes, diagnosis)?.examples;
  if (examples && examples.length < maxExamples) examples.push(exampleOf(call, showsArgs));
}

export function exampleOf(call: Call, showsArgs: boolean): Example {
  const example = {
    file: call.file,
    line: call.line,
    message: copyString(shorten(call.diagnosis?.message ?? "", MAX_EXAMPLE)),
  };
  const args = showsArgs ? maskValue(limitDepth(argsOf(call))) : undefined;
  if (args === undefined) return example;
  const text = asText(args);
  return { ...example, args: text.length > MAX_EXAMPLE ? copyString(shorten(text, MAX_EXAMPLE)) : args };
}

function rowFor({ rows }: Tally, tool: string, group: string | null): RowTally {
  const known = rows.get(rowKey(tool, group));
  if (known) return known;
  if (rows.size >= MAX_ROWS) {
    throw new UserError(
      `the log has more than ${formatCount(MAX_ROWS)} rows, such as "${shorten(tool, 60)}".`,
      `Does "tool" hold ids? It should hold the tool's name alone. --tool selects fewer tools, and --by multiplies the rows.`,
    );
  }
  const row: RowTally = {
    tool: copyString(tool),
    group: group && copyString(group),
    firstTries: 0,
    successes: 0,
    retries: 0,
    failedRetries: 0,
    looksFailed: 0,
    failures: { args: 0, error: 0, useful: 0 },
    blame: zeroBlames(),
    hidden: 0,
    mistakenExits: 0,
    causes: emptyCauseCounts(),
    conversations: emptyConversationCounts(),
  };
  rows.set(rowKey(row.tool, row.group), row);
  return row;
}
