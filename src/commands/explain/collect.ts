// Follows each failed first try of one tool through its retries, for `explain`.

import { argsOf, type Call } from "../../core/call.js";
import type { OnCall, Role } from "../../core/classifier.js";
import type { FieldsNeeded } from "../../core/options/read-options.js";
import type { Options } from "../../core/options/table.js";
import { countedFailure, isFailure } from "../../core/outcome.js";
import { COMMAND_KEYS } from "../../core/shell-command.js";
import { namesOfTool } from "../../core/tool-names.js";
import { withoutRepeatedValues } from "../../diagnose/causes/repeated-values.js";
import type { FailedCall } from "../../diagnose/failed-call.js";
import { relevantChanges } from "../../fixes/argument-diff.js";
import { actionOf, toFailedCall } from "../../fixes/describe-failure.js";
import { FixCounts } from "../../fixes/fix-counts.js";
import { OpenFailures } from "../../fixes/open-failures.js";
import { RetryFinder } from "../../fixes/retry-finder.js";
import {
  type CauseCount,
  type CauseCounts,
  countCause,
  emptyCauseCounts,
  largestFirst,
} from "../../report/cause-counts.js";
import { addToTally, emptyTally, MAX_ROWS, rowIdOf, rowKey } from "../../report/tally.js";
import type { FollowUp } from "../../report/types.js";
import { copyString } from "../../text/excerpt.js";
import { dig } from "../../text/json.js";
import type { KeyChange } from "../../text/json-diff.js";
import { alphabetical } from "../../text/words.js";

const PAIRS_KEPT = 2;

/** What became of the failed first tries of one cause. */
interface CauseFollowUp {
  conversations: Set<string>;
  recovered: number;
  thenFailedOn: CauseCounts;
  changes: Map<string, Pick<KeyChange, "key" | "change"> & { count: number }>;
  fixes: FixCounts;
  /** The first few changes that fixed it, such as `limit: "5" → 5`. */
  pairs: Set<string>;
  retried: FollowUp["retried"];
}

/** One failed first try, while we follow its retries. */
interface OpenFailure {
  followUp: CauseFollowUp;
  call: Call;
  failure: FailedCall;
  isRecovered: boolean;
  hasFixes: boolean;
}

export class ExplainCollector {
  readonly tally = emptyTally(true);
  readonly names = new Set<string>();
  readonly shellNames = new Set<string>();
  readonly needs: FieldsNeeded;
  hasArgs = false;
  /** This is a WeakMap so that when the tally evicts a rare cause, its follow-up is freed too. */
  private readonly followUps = new WeakMap<CauseCount, CauseFollowUp>();
  private readonly unanswered: OpenFailures<OpenFailure>;
  /** A forked session repeats a failure and then retries it, so we must be able to find the failure from its copy. */
  private readonly byIdentity = new Map<string | undefined, OpenFailure | undefined>();
  private readonly retryFinder = new RetryFinder();

  constructor(
    private readonly tool: string,
    private readonly options: Options,
  ) {
    this.unanswered = new OpenFailures(options.retries);
    // Under --programs, a call is named `Bash:git` only after it is read, so the reader must keep the arguments of
    // `Bash`.
    this.needs = {
      args: [tool, tool.split(":")[0] ?? tool, tool.replace(/^mcp__.+?__/, "")],
      findsRetries: true,
      labels: ["project"],
    };
  }

  readonly add: OnCall = (call, role) => {
    const names = namesOfTool(call);
    const isThisTool = names.includes(this.tool);
    for (const name of isThisTool ? names : [call.tool]) {
      if (!this.names.has(name) && (this.names.size < MAX_ROWS || isThisTool)) this.names.add(copyString(name));
    }
    if (call.command && this.names.has(call.tool)) this.shellNames.add(call.tool);
    if (isThisTool || role === "repeat") addToTally(this.tally, call, role, this.options);
    else this.tally.excluded.filtered++;
    this.hasArgs ||= isThisTool && argsOf(call) !== undefined;
    if (call.attempt && role !== "repeat") this.retryFinder.advance(call, call.attempt === "retry");
    if (call.attempt && isThisTool) this.follow(call, role);
  };

  followUp(entry: CauseCount): Omit<FollowUp, "suggestions"> {
    const { conversations, recovered, thenFailedOn, changes, fixes, pairs, retried } = this.followUpOf(entry);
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
      retried: showsValues ? retried : null,
    };
  }

  private follow(call: Call, role: Role): void {
    let open = this.unanswered.takeAnsweredBy(call);
    if (role === "repeat") open = this.byIdentity.get(call.identity?.key);
    else if (role === "first") open = this.begin(call);
    // The next shell command is seldom a retry of the last one, so for commands we go by the retry finder alone.
    else if (open && !open.call.command)
      this.countRetry(open, call, !countedFailure(call.result, this.options.lenient));

    if (open && !open.isRecovered && (role === "first" || role === "repeat")) this.lookForFix(open, call);
    if (!isFailure(call.result.outcome)) return;
    if (open) this.unanswered.add(call, open);
    if (call.identity) this.byIdentity.set(call.identity.key, open);
  }

  private lookForFix(open: OpenFailure, failed: Call): void {
    const isCommand = failed.command !== undefined;
    this.retryFinder.start(failed, open.failure, {
      failedAgain: (call) => isCommand && this.countRetry(open, call, false),
      worked: ({ fixes, removed, added, ...texts }, call) => {
        if (call.args !== undefined)
          open.followUp.retried ??= {
            file: failed.file,
            line: failed.line,
            failed: texts.failed,
            worked: texts.worked,
          };
        if (!open.hasFixes) open.followUp.fixes.add(fixes, failed);
        const [exact] = fixes;
        const { pairs } = open.followUp;
        // If more than one word of a command was swapped for another, it is a rewrite, which is unreadable as a pair.
        const isPair = exact?.isExact && exact.text.includes("→") && !(isCommand && removed.length + added.length > 2);
        if (isPair && pairs.size < PAIRS_KEPT) pairs.add(exact.text);
        open.hasFixes = true;
        if (isCommand) this.countRetry(open, call, true);
      },
    });
  }

  private begin(call: Call): OpenFailure | undefined {
    const { diagnosis } = call;
    if (!diagnosis || !countedFailure(call.result, this.options.lenient)) return undefined;
    const row = this.tally.rows.get(rowKey(rowIdOf(call, this.options)));
    const entry = row?.causes.byKey.get(diagnosis.cause?.key ?? "");
    if (!entry) return undefined;
    const followUp = this.followUpOf(entry);
    if (call.conversation !== undefined) followUp.conversations.add(copyString(call.conversation));
    return { followUp, call, failure: toFailedCall(call, diagnosis, 0), isRecovered: false, hasFixes: false };
  }

  private countRetry(open: OpenFailure, call: Call, worked: boolean): void {
    if (open.isRecovered) return;
    const { followUp } = open;
    if (!worked) {
      if (call.diagnosis && isFailure(call.result.outcome)) countCause(followUp.thenFailedOn, call.diagnosis);
      return;
    }
    open.isRecovered = true;
    followUp.recovered++;
    const editedCommands = COMMAND_KEYS.filter(
      (key) => call.command && `${dig(argsOf(open.call), key)}` !== `${dig(argsOf(call), key)}`,
    );
    const changes = [
      ...editedCommands.map((key) => ({ key, change: "changed" as const })),
      ...relevantChanges(open.failure, actionOf(call, undefined)),
    ];
    for (const { key, change } of changes) {
      const count = followUp.changes.get(`${change} ${key}`)?.count ?? 0;
      followUp.changes.set(`${change} ${key}`, { key, change, count: count + 1 });
    }
  }

  private followUpOf(entry: CauseCount): CauseFollowUp {
    const followUp = this.followUps.get(entry) ?? {
      conversations: new Set(),
      recovered: 0,
      thenFailedOn: emptyCauseCounts(),
      changes: new Map(),
      fixes: new FixCounts(),
      pairs: new Set(),
      retried: null,
    };
    this.followUps.set(entry, followUp);
    return followUp;
  }
}
