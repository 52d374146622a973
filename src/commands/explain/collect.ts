// Follows each failed first try of one tool through its retries, for `explain`.

import type { Attempt, Call, Role } from "../../core/call.js";
import { appliedRule, argsOf, COMMAND_KEYS, countedFailure, isFailure, retryScope } from "../../core/call.js";
import type { Options } from "../../core/options/options.js";
import type { Needs } from "../../core/options/plan.js";
import { withoutEchoes } from "../../diagnose/causes/repeated-values.js";
import type { KeyChange } from "../../fixes/argument-diff.js";
import { tellingChanges } from "../../fixes/argument-diff.js";
import type { Occurrence } from "../../fixes/failed-call.js";
import { actionOf, occurrenceOf } from "../../fixes/failed-call.js";
import { FixCounts } from "../../fixes/fix-counts.js";
import { Trails } from "../../fixes/retry-finder.js";
import type { CauseCount, CauseCounts } from "../../report/cause-counts.js";
import { countCause, largestFirst, noCauses } from "../../report/cause-counts.js";
import type { ReportedCause } from "../../report/schema.js";
import { addToTally, emptyTally, groupOf, MAX_ROWS, rowKey } from "../../report/tally.js";
import type { Collector } from "../../scan/collector.js";
import { own } from "../../text/excerpt.js";
import { dig } from "../../text/json.js";
import { alphabetical } from "../../text/words.js";

const PAIRS_KEPT = 2;

/** What became of the failed first tries of one cause. */
interface Sequel {
  conversations: Set<string>;
  recovered: number;
  thenFailedOn: CauseCounts;
  changes: Map<string, Pick<KeyChange, "key" | "change"> & { count: number }>;
  fixes: FixCounts;
  /** The first few changes of a value, as they were. */
  pairs: Set<string>;
}

/** One failed first try and its retries. */
interface Episode {
  sequel: Sequel;
  failed: Call;
  failure: Occurrence;
  over: boolean;
  hasFixes: boolean;
}

export type FollowUp = Required<
  Pick<ReportedCause, "conversations" | "recovered" | "thenFailedOn" | "changes" | "fix" | "pairs">
>;

export class Follower implements Collector {
  readonly counts = emptyTally(true);
  readonly names = new Set<string>();
  readonly needs: Needs;
  hasArgs = false;
  /** By the tally's own entry, so that a cause which the tally drops takes its sequel with it. */
  private readonly sequels = new WeakMap<CauseCount, Sequel>();
  /** By tool and conversation: the open failures, oldest first. Undefined stands for one that is not counted. */
  private readonly open = new Map<string, (Episode | undefined)[]>();
  /** A fork repeats a failure, and then its own retry answers it. */
  private readonly byCopy = new Map<string | undefined, Episode | undefined>();
  private readonly trails = new Trails();

  constructor(
    private readonly tool: string,
    private readonly options: Options,
  ) {
    // Under --programs a call gets its name only with its result.
    this.needs = { args: [tool, tool.split(":")[0] ?? tool], follows: true, labels: ["project"] };
  }

  readonly add: Collector["add"] = (call, role, attempt) => {
    const isMine = call.tool === this.tool;
    if (!this.names.has(call.tool) && (this.names.size < MAX_ROWS || isMine)) this.names.add(own(call.tool));
    addToTally(this.counts, call, isMine || role === "repeat" ? role : "filtered", this.options);
    this.hasArgs ||= isMine && argsOf(call) !== undefined;
    if (attempt && role !== "repeat") this.trails.advance(call, attempt === "retry");
    if (attempt && isMine) this.follow(call, role, attempt);
  };

  followUp(entry: CauseCount): FollowUp {
    const { conversations, recovered, thenFailedOn, changes, fixes, pairs } = this.sequelOf(entry);
    const showsValues = this.options.examples > 0;
    const fix = fixes.stated(showsValues);
    return {
      conversations: conversations.size || null,
      recovered,
      thenFailedOn: largestFirst(thenFailedOn).map(({ cause, count, echoes }) => ({
        pattern: withoutEchoes(cause.pattern, echoes),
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
    let episode = attempt === "retry" ? queue.shift() : undefined;
    if (role === "repeat") episode = this.byCopy.get(call.copy?.key);
    // The next command is seldom a retry of the last, so a command is followed along its trail alone.
    else if (episode && episode.failed.command === undefined)
      this.retried(episode, call, !countedFailure(call.result, this.options.lenient));
    else if (role === "first") episode = this.begin(call);
    if (episode && !episode.over && (role === "first" || role === "repeat")) this.startTrail(episode, call);

    if (appliedRule(this.options.retries, call.format) !== "after-failure") queue.length = 0;
    if (isFailure(call.result.outcome)) {
      queue.push(episode);
      if (call.copy) this.byCopy.set(call.copy.key, episode);
    }
    if (queue.length > 0) this.open.set(scope, queue);
    else this.open.delete(scope);
  }

  private startTrail(episode: Episode, failed: Call): void {
    const isCommand = failed.command !== undefined;
    this.trails.start(failed, episode.failure, {
      failedAgain: (call) => isCommand && this.retried(episode, call, false),
      worked: ({ fixes, removed, added }, call) => {
        if (!episode.hasFixes) episode.sequel.fixes.add(fixes, failed);
        const [exact] = fixes;
        const { pairs } = episode.sequel;
        // Of a command, more than one word for another is a rewrite, and unreadable as a pair.
        const isPair = exact?.isExact && exact.text.includes("→") && !(isCommand && removed.length + added.length > 2);
        if (isPair && pairs.size < PAIRS_KEPT) pairs.add(exact.text);
        episode.hasFixes = true;
        if (isCommand) this.retried(episode, call, true);
      },
    });
  }

  private begin(call: Call): Episode | undefined {
    const { diagnosis } = call;
    if (!diagnosis || !countedFailure(call.result, this.options.lenient)) return undefined;
    const row = this.counts.rows.get(rowKey(call.tool, groupOf(call, this.options.by)));
    const entry = row?.causes.byKey.get(diagnosis.cause?.key ?? "");
    if (!entry) return undefined;
    const sequel = this.sequelOf(entry);
    if (call.conversation !== undefined) sequel.conversations.add(own(call.conversation));
    return { sequel, failed: call, failure: occurrenceOf(call, diagnosis, 0), over: false, hasFixes: false };
  }

  private retried(episode: Episode, call: Call, worked: boolean): void {
    if (episode.over) return;
    const { sequel } = episode;
    if (!worked && call.diagnosis && isFailure(call.result.outcome)) countCause(sequel.thenFailedOn, call.diagnosis);
    if (!worked) return;
    episode.over = true;
    sequel.recovered++;
    const edited = COMMAND_KEYS.filter(
      (key) => call.command && `${dig(argsOf(episode.failed), key)}` !== `${dig(argsOf(call), key)}`,
    );
    const changes = [
      ...edited.map((key) => ({ key, change: "changed" as const })),
      ...tellingChanges(episode.failure, actionOf(call, undefined)),
    ];
    for (const { key, change } of changes) {
      sequel.changes.set(`${change} ${key}`, {
        key,
        change,
        count: (sequel.changes.get(`${change} ${key}`)?.count ?? 0) + 1,
      });
    }
  }

  private sequelOf(entry: CauseCount): Sequel {
    const sequel = this.sequels.get(entry) ?? {
      conversations: new Set(),
      recovered: 0,
      thenFailedOn: noCauses(),
      changes: new Map(),
      fixes: new FixCounts(),
      pairs: new Set(),
    };
    this.sequels.set(entry, sequel);
    return sequel;
  }
}
