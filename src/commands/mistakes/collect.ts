// Collects what `mistakes` needs from each call. Failures are grouped into findings, and successes are remembered so
// that advice can be tested against them.

import type { Call } from "../../core/call.js";
import type { OnCall } from "../../core/classifier.js";
import type { Diagnosis } from "../../core/diagnosis.js";
import { labelOf, PARENT_LABEL, sessionOf } from "../../core/labels.js";
import type { FieldsNeeded } from "../../core/options/read-options.js";
import type { Options } from "../../core/options/table.js";
import { zeroBlames } from "../../core/outcome.js";
import type { FailedCall, FindingKey } from "../../diagnose/failed-call.js";
import { ruleWithId } from "../../diagnose/rules/index.js";
import { doubtfulSubcommand, respeltCommand } from "../../diagnose/rules/respelt-command.js";
import { findingKeyOf, toFailedCall } from "../../fixes/describe-failure.js";
import { RetryFinder } from "../../fixes/retry-finder.js";
import { countInSession } from "../../fixes/session-counts.js";
import { exampleOf } from "../../report/examples.js";
import { copyString } from "../../text/excerpt.js";
import { emptyFinding, type Finding, MAX_KEPT_FAILURES, mergeFindings, routineOf } from "./finding.js";
import { SuccessCounts } from "./success-counts.js";

/** When there are this many findings, the rarer half are merged into routine findings or forgotten. */
const MAX_FINDINGS = 20_000;
/** How many failures we keep in full, as evidence for advice. Beyond this, a new finding keeps only its first. */
const MAX_KEPT_IN_ALL = 50_000;
/** A session that is stuck in a loop must leave room for the evidence of other sessions. */
const MAX_KEPT_PER_SESSION = 4;

/** What the totals and `--at` need to know of a conversation. */
export interface ConversationInfo {
  session: string;
  began: number;
  project: string;
  tools: Set<string>;
}

export class MistakesCollector {
  readonly needs: FieldsNeeded = { findsRetries: true, listsFindings: true, labels: ["project", PARENT_LABEL] };
  readonly byKey = new Map<string, Finding>();
  /** At MAX_FINDINGS, rare findings about single files are merged into these catch-all findings. */
  readonly routines = new Map<string, Finding>();
  readonly conversations = new Map<string, ConversationInfo>();
  readonly totals = { calls: 0, ...zeroBlames(), hidden: 0 };
  readonly successes = new SuccessCounts();
  forgotten = 0;
  private readonly retryFinder = new RetryFinder();
  private seen = 0;
  private kept = 0;

  constructor(private readonly options: Options) {}

  readonly add: OnCall = (call, role) => {
    if (role !== "first" && role !== "retry" && role !== "noRetry" && role !== "denied") return;
    const { diagnosis } = call;
    this.seen++;
    this.noteConversation(call);
    if (role !== "denied") {
      this.totals.calls++;
      if (diagnosis) this.totals[diagnosis.blame]++;
      if (call.result.hidden) this.totals.hidden++;
      this.retryFinder.advance(call, role !== "first");
      this.successes.add(call, this.seen);
    }
    if (!diagnosis || (role === "denied" && diagnosis.blame === "expected")) return;
    // A git hook that refuses a commit is doing its job, so its blame is `expected`. It is still worth listing.
    if (diagnosis.blame !== "expected" || ruleWithId(diagnosis.rule).isRefusal) {
      this.addFailure(call, diagnosis);
      return;
    }
    const subject = doubtfulSubcommand(diagnosis);
    if (subject) this.addFailure(call, { ...diagnosis, rule: respeltCommand.id, subject });
  };

  private noteConversation(call: Call): void {
    if (call.conversation === undefined) return;
    let info = this.conversations.get(call.conversation);
    if (!info) {
      info = {
        session: copyString(sessionOf(call) ?? ""),
        began: Infinity,
        project: copyString(labelOf(call, "project") ?? ""),
        tools: new Set(),
      };
      this.conversations.set(copyString(call.conversation), info);
    }
    if (this.options.at === undefined) return;
    info.began = Math.min(info.began, call.time ?? Infinity);
    if (!info.tools.has(call.tool)) info.tools.add(copyString(call.tool));
  }

  private addFailure(call: Call, diagnosis: Diagnosis): void {
    const failure = toFailedCall(call, diagnosis, this.seen);
    const finding = this.findingOf(failure, findingKeyOf(failure));
    countInSession(finding, call);
    finding.blames[diagnosis.blame]++;
    if (call.result.hidden) finding.hidden++;
    finding.tools.add(failure.failed.tool);
    finding.projects.add(failure.project);
    finding.from = Math.min(finding.from, call.time ?? Infinity);
    finding.to = Math.max(finding.to, call.time ?? -Infinity);
    if (finding.examples.length < this.options.examples) finding.examples.push(exampleOf(call, false));
    this.keep(finding, failure);
    this.retryFinder.start(call, failure, {
      worked(retry) {
        failure.retry = retry;
        finding.fixes.add(retry.fixes, call);
      },
    });
  }

  private keep({ kept }: Finding, failure: FailedCall): void {
    const hasRoom = kept.length === 0 || (kept.length < MAX_KEPT_FAILURES && this.kept < MAX_KEPT_IN_ALL);
    if (!hasRoom || kept.at(-MAX_KEPT_PER_SESSION)?.session === failure.session) return;
    kept.push(failure);
    this.kept++;
  }

  private findingOf({ ruleId }: FailedCall, findingKey: FindingKey): Finding {
    const known = this.byKey.get(findingKey.key);
    if (known) return known;
    if (this.byKey.size >= MAX_FINDINGS) this.makeRoom();
    const finding = emptyFinding(ruleWithId(ruleId), findingKey);
    this.byKey.set(copyString(findingKey.key), finding);
    return finding;
  }

  private makeRoom(): void {
    const rarestFirst = [...this.byKey].sort(([, a], [, b]) => a.count - b.count);
    for (const [key, finding] of rarestFirst.slice(0, MAX_FINDINGS / 2)) {
      const routine = routineOf(finding, this.routines);
      if (routine) mergeFindings(routine, finding, this.options.examples);
      else this.forgotten += finding.count;
      this.kept -= finding.kept.length;
      this.byKey.delete(key);
    }
  }
}
