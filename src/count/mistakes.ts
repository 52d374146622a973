// Collects the failures that are not expected, by topic and across tools, with what fixed them.

import { blameOf } from "../diagnose/causes/cause.js";
import { describeIssues, sharedIssues } from "../diagnose/causes/issues.js";
import type { Topic } from "../diagnose/topic.js";
import { topicOf } from "../diagnose/topic.js";
import type { Blame, Call } from "../model/call.js";
import { noBlames } from "../model/call.js";
import { labelOf } from "../model/labels.js";
import type { Options } from "../model/options.js";
import type { Needs } from "../model/plan.js";
import type { Example } from "../model/report.js";
import { own } from "../text/excerpt.js";
import type { Collector } from "./collector.js";
import type { Fills } from "./fills.js";
import { countFills } from "./fills.js";
import type { Spread } from "./fix-counts.js";
import { FixCounts, noSpread, spreadTo } from "./fix-counts.js";
import { exampleOf } from "./tally.js";
import { Trails } from "./trails.js";
import { Uses } from "./uses.js";

/** Past this many, the rarer half are forgotten. */
const MAX_TOPICS = 20_000;

export interface Group extends Spread {
  topic: Topic;
  blames: Record<Blame, number>;
  hidden: number;
  tools: Set<string>;
  /** By project, "" for none: when it was first seen there. */
  projects: Map<string, number>;
  from: number;
  to: number;
  fills: Fills;
  echoes: Set<string>;
  examples: Example[];
  fixes: FixCounts;
}

/** What `--at` needs to know of a conversation. */
export interface Visit {
  began: number;
  project: string;
  tools: Set<string>;
}

export class Mistakes implements Collector {
  readonly needs: Needs = { briefArgs: true, labels: ["project"] };
  readonly groups = new Map<string, Group>();
  readonly conversations = new Map<string, Visit>();
  readonly totals = { calls: 0, ...noBlames(), hidden: 0 };
  readonly uses = new Uses();
  forgotten = 0;
  private readonly trails = new Trails();

  constructor(private readonly options: Options) {}

  readonly add: Collector["add"] = (call, role) => {
    if (role !== "first" && role !== "retry" && role !== "noRetry") return;
    const { result } = call;
    // Where a log has no times, its order stands in for them.
    const when = call.time ?? ++this.totals.calls - 1;
    if (call.time !== undefined) this.totals.calls++;
    this.visit(call);
    this.trails.advance(call, role === "retry" || role === "noRetry");
    const blame = blameOf(result);
    if (!blame) this.uses.add(call, when);
    else {
      this.totals[blame]++;
      if (result.hidden) this.totals.hidden++;
      if (blame !== "expected") this.addFailure(call, blame, when);
    }
  };

  private visit(call: Call): void {
    if (call.conversation === undefined) return;
    let visit = this.conversations.get(call.conversation);
    if (!visit) {
      visit = { began: Infinity, project: own(labelOf(call, "project") ?? ""), tools: new Set() };
      this.conversations.set(own(call.conversation), visit);
    }
    if (this.options.at === undefined) return;
    visit.began = Math.min(visit.began, call.time ?? Infinity);
    if (!visit.tools.has(call.tool)) visit.tools.add(own(call.tool));
  }

  private addFailure(call: Call, blame: Blame, when: number): void {
    const topic = topicOf(call);
    const group = this.groups.get(topic.key) ?? this.newGroup(topic);
    const project = labelOf(call, "project") ?? "";
    spreadTo(group, call.conversation);
    group.blames[blame]++;
    if (call.result.hidden) group.hidden++;
    if (!group.tools.has(call.tool)) group.tools.add(own(call.tool));
    group.projects.set(own(project), Math.min(when, group.projects.get(project) ?? when));
    group.from = Math.min(group.from, call.time ?? Infinity);
    group.to = Math.max(group.to, call.time ?? -Infinity);
    if (topic.pattern !== group.topic.pattern) group.topic = inCommon(group.topic, topic);
    countFills(group.fills, topic.pattern, topic.text);
    for (const echo of call.result.echoes ?? []) if (topic.pattern.includes(echo)) group.echoes.add(echo);
    if (group.examples.length < this.options.examples) group.examples.push(exampleOf(call, false));
    this.trails.start(call, topic, { worked: (_, fixes) => group.fixes.add(fixes, call.conversation) });
  }

  private newGroup(topic: Topic): Group {
    if (this.groups.size >= MAX_TOPICS) this.forgetRarest();
    const group = emptyGroup({ ...topic, key: own(topic.key), pattern: own(topic.pattern), text: "" });
    this.groups.set(group.topic.key, group);
    return group;
  }

  private forgetRarest(): void {
    const rarestFirst = [...this.groups.values()].sort((a, b) => a.count - b.count);
    for (const { topic, count } of rarestFirst.slice(0, MAX_TOPICS / 2)) {
      this.groups.delete(topic.key);
      this.forgotten += count;
    }
  }
}

export function emptyGroup(topic: Topic): Group {
  const seen = { tools: new Set<string>(), projects: new Map(), from: Infinity, to: -Infinity, hidden: 0 };
  return {
    ...noSpread(),
    ...seen,
    topic,
    blames: noBlames(),
    fills: [],
    echoes: new Set(),
    examples: [],
    fixes: new FixCounts(),
  };
}

/** Wording may differ within one topic. Of a validator's, what all agree on is kept, and of any other, the shortest. */
function inCommon(a: Topic, b: Topic): Topic {
  const issues = sharedIssues(a.issues ?? [], b.issues ?? []);
  return issues.length > 0
    ? { ...a, issues, pattern: describeIssues(issues) }
    : b.pattern.length < a.pattern.length
      ? { ...a, pattern: own(b.pattern) }
      : a;
}
