import type { Call } from "../core/call.js";
import type { Exclusion, Role } from "../core/classifier.js";
import { groupOf } from "../core/labels.js";
import type { Options } from "../core/options/table.js";
import { type Blame, countedFailure, type Failure, zeroBlames } from "../core/outcome.js";
import { separateServerOf } from "../core/tool-names.js";
import { UserError } from "../core/user-error.js";
import { copyString, shorten } from "../text/excerpt.js";
import { hashOf } from "../text/hash.js";
import { formatCount } from "../text/words.js";
import { type CauseCounts, countCause, emptyCauseCounts } from "./cause-counts.js";
import { addToConversation, type ConversationCounts, emptyConversationCounts } from "./design-effect.js";
import { countDoubt, type DoubtCounts, emptyDoubtCounts } from "./doubts.js";
import { exampleOf } from "./examples.js";
import { emptyNotedCounts, type NotedCounts, noteCall } from "./noted-counts.js";

// Counts the calls, in one row for each tool. A tally is plain data, so that a thread can fill one and send it
// back.

export const MAX_ROWS = 100_000;

export interface RowTally {
  tool: string;
  /** Set for a call in MCP traffic. See core/tool-names.ts. */
  server: string | undefined;
  /** The row's value of the `--by` label, or null without one. */
  group: string | null;
  firstTries: number;
  /** These counts are of first tries only. */
  successes: number;
  failures: Record<Failure, number>;
  blame: Record<Blame, number>;
  hidden: number;
  /** Commands that exited with an error because of a mistake. `--lenient` counts them as successes. */
  mistakenExits: number;
  causes: CauseCounts;
  conversations: ConversationCounts;

  retries: number;
  failedRetries: number;
  /** Successes whose text reads like an error. */
  looksFailed: number;
}

export interface Tally {
  /** Whether an example of a failure includes the call's arguments. */
  showsArgs: boolean;
  rows: Map<string, RowTally>;
  excluded: Record<Exclusion, number>;
  noted: NotedCounts;
  doubts: DoubtCounts;
}

export function emptyTally(showsArgs = false): Tally {
  const excluded = { noRetry: 0, denied: 0, cancelled: 0, noResult: 0, filtered: 0 };
  return { showsArgs, rows: new Map(), excluded, noted: emptyNotedCounts(), doubts: emptyDoubtCounts() };
}

export function addToTally(tally: Tally, call: Call, role: Role, options: Options): void {
  noteCall(tally.noted, call, role, options.lenient);
  if (role === "repeat") return;
  countDoubt(tally.doubts, call, role, options);
  if (role !== "first" && role !== "retry") {
    tally.excluded[role]++;
    return;
  }

  const row = rowFor(tally, rowIdOf(call, options));
  if (row.group === null) tally.noted.noGroup++;
  const failure = countedFailure(call.result, options.lenient);
  if (call.result.looksFailed && call.result.outcome === "ok") row.looksFailed++;
  if (role === "retry") {
    row.retries++;
    if (failure) row.failedRetries++;
    return;
  }

  row.firstTries++;
  if (call.conversation !== undefined) {
    addToConversation(row.conversations, hashOf(call.conversation), 1, failure ? 0 : 1);
  }
  if (call.result.hidden) row.hidden++;
  if (call.result.outcome === "useful" && call.diagnosis?.blame === "mistake") row.mistakenExits++;
  if (!failure) {
    row.successes++;
    return;
  }

  const { diagnosis } = call;
  row.failures[failure]++;
  row.blame[diagnosis?.blame ?? "unknown"]++;
  const examples = diagnosis && countCause(row.causes, diagnosis)?.examples;
  if (examples && examples.length < options.examples) examples.push(exampleOf(call, tally.showsArgs));
}

export type RowId = Pick<RowTally, "tool" | "server" | "group">;

export function rowIdOf(call: Call, options: Options): RowId {
  return { tool: call.tool, server: separateServerOf(call, options), group: groupOf(call, options.by) };
}

export function rowKey({ tool, server, group }: RowId): string {
  return group === null && server === undefined ? tool : JSON.stringify([tool, server, group]);
}

/** Returns the row, and adds it to the tally if it is new. */
export function rowFor({ rows }: Pick<Tally, "rows">, id: RowId): RowTally {
  const { tool, server, group } = id;
  const known = rows.get(rowKey(id));
  if (known) return known;
  if (rows.size >= MAX_ROWS) {
    throw new UserError(
      `the log has more than ${formatCount(MAX_ROWS)} rows, such as "${shorten(tool, 60)}".`,
      `Does "tool" hold ids? It should hold the tool's name alone. --tool selects fewer tools, and --by multiplies the rows.`,
    );
  }
  const row: RowTally = {
    tool: copyString(tool),
    server: server && copyString(server),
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
  rows.set(rowKey(row), row);
  return row;
}
