// Follows each failed first try of one tool through its retries, for `explain`.

import {
  type Attempt,
  appliedRule,
  argsOf,
  type Call,
  COMMAND_KEYS,
  countedFailure,
  isFailure,
  type Role,
  retryScope,
} from "../../core/call.js";
import type { Options } from "../../core/options/options.js";
import type { FieldsNeeded } from "../../core/options/read-options.js";
import { withoutRepeatedValues } from "../../diagnose/causes/repeated-values.js";
import { type KeyChange, relevantChanges } from "../../fixes/argument-diff.js";
import { actionOf, type FailedCall, toFailedCall } from "../../fixes/describe-failure.js";
import { FixCounts } from "../../fixes/fix-counts.js";
import { RetryFinder } from "../../fixes/retry-finder.js";
import {
  type CauseCount,
  type CauseCounts,
  countCause,
  emptyCauseCounts,
  largestFirst,
} from "../../report/cause-counts.js";
import type { ReportedCause } from "../../report/schema.js";
import { addToTally, emptyTally, groupOf, MAX_ROWS, rowKey } from "../../report/tally.js";
import type { Collector } from "../../scan/collector.js";
import { copyString } from "../../text/excerpt.js";
import { dig } from "../../text/json.js";
import { alphabetical } from "../../text/words.js";

const PAIRS_KEPT = 2;

/** What became of the failed first tries of one cause. */
interface CauseFollowUp {
  conversations: Set<string>;
  recovered: number;
  thenFailedOn: CauseCounts;
  changes: Map<string, Pick<KeyChange, "key" | "change"> & { count: number }>;
  fixes: FixCounts;
  /** The first few changes of a value, as they were. */
  pairs: Set<string>;
}

/** One failed first try and its retries. */
interface OpenFailure {
  followUp: CauseFollowUp;
  failed: Call;
  failure: FailedCall;
  over: boolean;
  hasFixes: boolean;
}

export type FollowUp = Required<
  Pick<ReportedCause, "conversations" | "recovered" | "thenFailedOn" | "changes" | "fix" | "pairs">
>;

export class ExplainCollector implements Collector {
  readonly tally = emptyTally(true);
  readonly names = new Set<string>();
  readonly needs: FieldsNeeded;
  hasArgs = false;
  /** By the tally's own entry, so that a cause which the tally drops takes its sequel with it. */
  private readonly followUps = new WeakMap<CauseCount, CauseFollowUp>();
  /** By tool and conversation: the open failures, oldest first. Undefined stands for one that is not counted. */
  private readonly open = new Map<string, (OpenFailure | undefined)[]>();
  /** A fork repeats a failure, and then its own retry answers it. */
  private readonly byCopy = new Map<string | undefined, OpenFailure | undefined>();
  private readonly trails = new RetryFinder();

  constructor(
    private readonly tool: string,
    private readonly options: Options,
  ) {
    // Under --programs a call gets its name only with its result.
    this.needs = { args: [tool, tool.split(":")[0] ?? tool], findsRetries: true, labels: ["project"] };
  }

  readonly add: Collector["add"] = (call, role, attempt) => {
    const isMine = call.tool === this.tool;
    if (!this.names.has(call.tool) && (this.names.size < MAX_ROWS || isMine)) this.names.add(copyString(call.tool));
    addToTally(this.tally, call, isMine || role === "repeat" ? role : "filtered", this.options);
    this.hasArgs ||= isMine && argsOf(call) !== undefined;
    if (attempt && role !== "repeat") this.trails.advance(call, attempt === "retry");
    if (attempt && isMine) this.follow(call, role, attempt);
  };

  followUp(entry: CauseCount): FollowUp {
    const { conversations, recovered, thenFailedOn, changes, fixes, pairs } = this.sequelOf(entry);
    const showsValues = this.options.examples > 0;
    const fix = fixes.commonFix(showsValues);
    return {
      conversations: conversations.size || null,
      recovered,
      thenFailedOn: largestFirst(thenFailedOn).map(({ cause, count, repeatedValues }) => ({
        pattern: withoutRepeatedValues(cause.pattern, repeatedValues),
        count,
      })),
      changes: [...changes.values()].sort(
        (a, b) => b.count - a.count || alphabetical(a.key, b.key) || alphabetical(a.change, b.change),
      ),
      fix,
      pairs: showsValues && !pairs.has(fix?.text ?? "") ? [...pairs] : [],
    };
  }

  private follow(call: Call, role: Role, attempt: Attempt): void {
    const scope = retryScope(call);
    const queue = this.open.get(scope) ?? [];
    let open = attempt === "retry" ? queue.shift() : undefined;
    if (role === "repeat") open = this.byCopy.get(call.identity?.key);
    // The next command is seldom a retry of the last, so a command is followed along its trail alone.
    else if (open && open.failed.command === undefined)
      this.retried(open, call, !countedFailure(call.result, this.options.lenient));
    else if (role === "first") open = this.begin(call);
    if (open && !open.over && (role === "first" || role === "repeat")) this.startTrail(open, call);

    if (appliedRule(this.options.retries, call.format) !== "after-failure") queue.length = 0;
    if (isFailure(call.result.outcome)) {
      queue.push(open);
      if (call.identity) this.byCopy.set(call.identity.key, open);
    }
    if (queue.length > 0) this.open.set(scope, queue);
    else this.open.delete(scope);
  }

  private startTrail(open: OpenFailure, failed: Call): void {
    const isCommand = failed.command !== undefined;
    this.trails.start(failed, open.failure, {
      failedAgain: (call) => isCommand && this.retried(open, call, false),
      worked: ({ fixes, removed, added }, call) => {
        if (!open.hasFixes) open.followUp.fixes.add(fixes, failed);
        const [exact] = fixes;
        const { pairs } = open.followUp;
        // Of a command, more than one word for another is a rewrite, and unreadable as a pair.
        const isPair = exact?.isExact && exact.text.includes("→") && !(isCommand && removed.length + added.length > 2);
        if (isPair && pairs.size < PAIRS_KEPT) pairs.add(exact.text);
        open.hasFixes = true;
        if (isCommand) this.retried(open, call, true);
      },
    });
  }

  private begin(call: Call): OpenFailure | undefined {
    const { diagnosis } = call;
    if (!diagnosis || !countedFailure(call.result, this.options.lenient)) return undefined;
    const row = this.tally.rows.get(rowKey(call.tool, groupOf(call, this.options.by)));
    const entry = row?.causes.byKey.get(diagnosis.cause?.key ?? "");
    if (!entry) return undefined;
    const followUp = this.sequelOf(entry);
    if (call.conversation !== undefined) followUp.conversations.add(copyString(call.conversation));
    return { followUp, failed: call, failure: toFailedCall(call, diagnosis, 0), over: false, hasFixes: false };
  }

  private retried(open: OpenFailure, call: Call, worked: boolean): void {
    if (open.over) return;
    const { followUp } = open;
    if (!worked && call.diagnosis && isFailure(call.result.outcome)) countCause(followUp.thenFailedOn, call.diagnosis);
    if (!worked) return;
    open.over = true;
    followUp.recovered++;
    const edited = COMMAND_KEYS.filter(
      (key) => call.command && `${dig(argsOf(open.failed), key)}` !== `${dig(argsOf(call), key)}`,
    );
    const changes = [
      ...edited.map((key) => ({ key, change: "changed" as const })),
      ...relevantChanges(open.failure, actionOf(call, undefined)),
    ];
    for (const { key, change } of changes) {
      followUp.changes.set(`${change} ${key}`, {
        key,
        change,
        count: (followUp.changes.get(`${change} ${key}`)?.count ?? 0) + 1,
      });
    }
  }

  private sequelOf(entry: CauseCount): CauseFollowUp {
    const followUp = this.followUps.get(entry) ?? {
      conversations: new Set(),
      recovered: 0,
      thenFailedOn: emptyCauseCounts(),
      changes: new Map(),
      fixes: new FixCounts(),
      pairs: new Set(),
    };
    this.followUps.set(entry, followUp);
    return followUp;
  }
}
