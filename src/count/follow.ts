// Follows each failed first try through its retries, for `explain`.

import type { Cause } from "../diagnose/causes/cause.js";
import { causeOf } from "../diagnose/causes/cause.js";
import type { Attempt, Call, Role } from "../model/call.js";
import { appliedRule, argsOf, countedFailure, isFailure, retryScope } from "../model/call.js";
import type { Options } from "../model/options.js";
import type { Needs } from "../model/plan.js";
import type { ReportedCause } from "../model/report.js";
import { own } from "../text/excerpt.js";
import { shallow } from "../text/json.js";
import { alphabetical } from "../text/words.js";
import { type CauseCount, type CauseCounts, countCause, largestFirst, noCauses } from "./cause-counts.js";
import { changesBetween, type KeyChange } from "./changes.js";
import type { Collector } from "./collector.js";
import { addToTally, emptyTally, groupOf, MAX_ROWS, rowKey } from "./tally.js";

/** What became of the failed first tries of one cause. */
interface Sequel {
  conversations: Set<string>;
  recovered: number;
  thenFailedOn: CauseCounts;
  changes: Map<string, KeyChange & { count: number }>;
}

/** One failed first try and its retries. */
interface Episode {
  sequel: Sequel;
  args: unknown;
  over: boolean;
}

export type FollowUp = Required<Pick<ReportedCause, "conversations" | "recovered" | "thenFailedOn" | "changes">>;

export class Follower implements Collector {
  /** By the tally's own entry, so that a cause which the tally drops takes its sequel with it. */
  private readonly sequels = new WeakMap<CauseCount, Sequel>();
  /** By tool and conversation: the open failures, oldest first. Undefined stands for one that is not counted. */
  private readonly open = new Map<string, (Episode | undefined)[]>();
  /** A fork repeats a failure, and then its own retry answers it. */
  private readonly byCallId = new Map<string, Episode | undefined>();

  readonly counts = emptyTally();
  readonly names = new Set<string>();
  readonly needs: Needs;
  hasArgs = false;

  constructor(
    private readonly tool: string,
    private readonly options: Options,
  ) {
    this.needs = { args: [tool] };
  }

  readonly add: Collector["add"] = (call, role, attempt) => {
    const isMine = call.tool === this.tool;
    if (!this.names.has(call.tool) && (this.names.size < MAX_ROWS || isMine)) this.names.add(own(call.tool));
    addToTally(this.counts, call, isMine || role === "repeat" ? role : "filtered", this.options);
    if (isMine) this.follow(call, role, attempt);
  };

  private follow(call: Call, role: Role, attempt: Attempt | undefined): void {
    this.hasArgs ||= argsOf(call) !== undefined;
    if (!attempt) return;
    const scope = retryScope(call);
    const queue = this.open.get(scope) ?? [];
    const oneAtATime = appliedRule(this.options.retries, call.format) !== "after-failure";
    let episode = attempt === "retry" ? queue.shift() : undefined;
    if (role === "repeat") episode = this.byCallId.get(call.copy?.key ?? "");
    else if (episode) this.retried(episode, call);
    else if (role === "first") episode = this.begin(call);

    if (oneAtATime) queue.length = 0;
    if (isFailure(call.result.outcome)) {
      queue.push(episode);
      if (call.copy) this.byCallId.set(call.copy.key, episode);
    }
    if (queue.length > 0) this.open.set(scope, queue);
    else this.open.delete(scope);
  }

  followUp(entry: CauseCount): FollowUp {
    const { conversations, recovered, thenFailedOn, changes } = this.sequelOf(entry);
    return {
      conversations: conversations.size || null,
      recovered,
      thenFailedOn: largestFirst(thenFailedOn).map(({ cause, count }) => ({ pattern: cause.pattern, count })),
      changes: [...changes.values()].sort(
        (a, b) => b.count - a.count || alphabetical(a.key, b.key) || alphabetical(a.change, b.change),
      ),
    };
  }

  private causeOf(call: Call): Cause | undefined {
    const failure = countedFailure(call.result, this.options.lenient);
    return failure && causeOf(failure, call.result.message);
  }

  private begin(call: Call): Episode | undefined {
    const row = this.counts.rows.get(rowKey(call.tool, groupOf(call, this.options.by)));
    const entry = row?.causes.byKey.get(this.causeOf(call)?.key ?? "");
    if (!entry) return undefined;
    const sequel = this.sequelOf(entry);
    if (call.conversation !== undefined) sequel.conversations.add(own(call.conversation));
    return { sequel, args: argsOf(call), over: false };
  }

  private retried(episode: Episode, call: Call): void {
    if (episode.over) return;
    const { sequel } = episode;
    if (countedFailure(call.result, this.options.lenient)) {
      const cause = this.causeOf(call);
      if (cause) countCause(sequel.thenFailedOn, cause);
      return;
    }
    episode.over = true;
    sequel.recovered++;
    if (episode.args === undefined || argsOf(call) === undefined) return;
    for (const change of changesBetween(shallow(episode.args), shallow(argsOf(call)))) {
      const key = `${change.change} ${change.key}`;
      sequel.changes.set(key, { ...change, count: (sequel.changes.get(key)?.count ?? 0) + 1 });
    }
  }

  private sequelOf(entry: CauseCount): Sequel {
    const sequel = this.sequels.get(entry) ?? {
      conversations: new Set(),
      recovered: 0,
      thenFailedOn: noCauses(),
      changes: new Map(),
    };
    this.sequels.set(entry, sequel);
    return sequel;
  }
}
