// The calls of one file, as a format finds them. Pairs each with its result, and applies the plan to both.

import type { Call, Labels, Result } from "../model/call.js";
import { argsOf, NO_RESULT } from "../model/call.js";
import { serverOf } from "../model/labels.js";
import type { Plan } from "../model/plan.js";
import type { Source } from "../model/source.js";
import { PROBLEMS_SHOWN } from "../model/source.js";
import { bothEnds } from "../text/excerpt.js";
import { dig, leavesOf, toName, valueAt } from "../text/json.js";
import { failure } from "./kit/results.js";

/** What a format knows of a call before it has seen the result. `tool` is checked here. */
export type Draft = Omit<Call, "tool" | "result" | "format" | "file"> & { tool: unknown };

/** Enough to suggest a key for one that was misspelt. */
const KEYS_SAMPLED_IN = 20;

export class Log {
  /** In the order they were made. A result can come before its call, or long after. */
  private readonly held = new Set<Call>();
  private sampled = 0;
  private ready: Call[] = [];
  /** By key, oldest first. Keys repeat, even within a conversation. */
  private readonly unanswered = new Map<string, Call[]>();
  private readonly early = new Map<string, Result>();

  constructor(
    readonly source: Source,
    readonly plan: Plan,
  ) {}

  /** Adds a call. A result with its `key` will settle it. Undefined if it has no name, which is counted. */
  ask(draft: Draft, key?: string): Call | undefined {
    const call = this.create(draft);
    if (!call) return undefined;
    this.held.add(call);
    if (key === undefined) return call;
    const early = this.early.get(key);
    if (early) this.settle(call, early);
    else if (!this.unanswered.get(key)?.push(call)) this.unanswered.set(key, [call]);
    this.early.delete(key);
    return call;
  }

  /** Settles the latest unanswered call with this key, or the one that is still to come. */
  answer(key: string, result: Result, which: "latest" | "oldest" = "latest"): void {
    const waiting = this.unanswered.get(key) ?? [];
    const call = which === "latest" ? waiting.pop() : waiting.shift();
    if (waiting.length === 0) this.unanswered.delete(key);
    if (call) this.settle(call, result);
    else this.early.set(key, result);
  }

  /** Gives a call its result, in place of any that it had. */
  settle(call: Call, result: Result): void {
    const { outcome, message = "" } = result;
    if (outcome !== "ok") call.result = { ...result, message: bothEnds(message) };
    else if (this.plan.errorPatterns.some((pattern) => pattern.test(message))) {
      this.settle(call, { ...result, ...failure(message) });
    } else call.result = { ...result, message: undefined };
  }

  /** Takes back a call that turned out to be none, or to be a copy. */
  drop(call: Call): void {
    this.held.delete(call);
  }

  /** A call that is not in the log until it is given to `emit`. */
  create(draft: Draft): Call | undefined {
    const tool = typeof draft.tool === "string" ? draft.tool.trim() : "";
    if (!tool) {
      this.unreadable(draft.line, "a call has no name");
      return undefined;
    }
    return this.applyPlan({ ...draft, tool, result: NO_RESULT, format: this.source.format, file: this.source.file });
  }

  /** Names the call as the options say, and drops its arguments unless they are needed. */
  applyPlan(call: Call): Call {
    const { toolFrom, args } = this.plan;
    const server = this.plan.labels.includes("server") ? serverOf(call.tool) : undefined;
    if (server) call.labels = { ...call.labels, server: call.labels?.server ?? server };
    const named = toolFrom === undefined ? undefined : dig(argsOf(call), toolFrom);
    if (typeof named === "string" && named.trim()) call.tool = named.trim();
    if (args !== "all" && !args.includes(call.tool)) call.args = undefined;
    return call;
  }

  /** The labels that the plan names, from an object whose keys are the user's own. */
  labelsIn(keys: unknown): Labels | undefined {
    if (this.plan.labels.length === 0) return undefined;
    if (this.sampled++ < KEYS_SAMPLED_IN) {
      for (const [path, value] of leavesOf(keys, 3)) if (toLabel(value)) this.source.labelKeys.add(path);
    }
    const labels: Labels = {};
    for (const key of this.plan.labels) {
      const label = toLabel(valueAt(keys, key));
      if (label === undefined) continue;
      labels[key] = label;
      this.source.labelKeys.add(key);
    }
    return labels;
  }

  /** Hands on a settled call. The calls of a conversation must come in the order they were made. */
  emit(call: Call): void {
    this.source.calls++;
    this.ready.push(call);
  }

  unreadable(line: number, reason: string): void {
    this.source.unreadable++;
    if (this.source.problems.length < PROBLEMS_SHOWN) this.source.problems.push({ line, reason });
  }

  /** The calls that have been settled since the last time. */
  take(): Call[] {
    const { ready } = this;
    this.ready = [];
    return ready;
  }

  end(): void {
    for (const call of this.held) this.emit(call);
    this.source.orphans += this.early.size;
  }
}

function toLabel(value: unknown): string | undefined {
  return typeof value === "boolean" ? String(value) : toName(value);
}
