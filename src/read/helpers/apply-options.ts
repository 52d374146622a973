// Applies the run's options to each call and result, whatever format they came from.
import { argsOf, type Call } from "../../core/call.js";
import { serverOf } from "../../core/labels.js";
import { LONG_VALUE, type ReadOptions } from "../../core/options/read-options.js";
import { type CallResult, isFailure, OK } from "../../core/outcome.js";
import { keepBothEnds } from "../../text/excerpt.js";
import { hashOf } from "../../text/hash.js";
import { dig, isObject } from "../../text/json.js";
import { findCommand, type ShellTools, shellOfTool } from "./commands.js";
import { failedAs, failedWith } from "./results.js";
import { applyTextRule } from "./text-rule.js";
import { layersOf } from "./wrapping.js";

/** We never show a longer value than this. Cutting it could leave part of a secret, so a hash replaces all of it. */
const MAX_VALUE = 300;
const MAX_DEPTH = 8;

/** Applies `--tool-from` and the `server` label to a new call, and finds its shell command if it has one. */
export function prepareCall(call: Call, { labels, toolFrom }: ReadOptions, shells?: ShellTools): void {
  const server = labels.includes("server") ? serverOf(call.tool) : undefined;
  if (server) call.labels = { ...call.labels, server: call.labels?.server ?? server };
  if (call.args === undefined) return;
  const named = toolFrom === undefined ? undefined : dig(argsOf(call), toolFrom);
  if (typeof named === "string" && named.trim()) call.tool = named.trim().normalize();
  findCommand(call, shells);
}

/**
 * Settles a call's outcome with the text rule and `--error-pattern`, and drops the text that we will not need. A
 * failure keeps both ends of its message. A success keeps its text only if it is a command's output, which may show a
 * hidden failure.
 */
export function resultToKeep(call: Call, logged: CallResult, readOptions: ReadOptions): CallResult {
  const result = judged(call, logged, readOptions);
  const { outcome, message, running } = result;
  if (message === undefined) return result;
  if (outcome === "ok" && !result.hidden && !call.command) {
    const { looksFailed, hasError } = result;
    return looksFailed || hasError || running ? { outcome, looksFailed, hasError, running } : OK;
  }
  const text = keepBothEnds(message);
  return text === message ? result : { ...result, message: text };
}

function judged(call: Call, result: CallResult, { errorPatterns, okPatterns }: ReadOptions): CallResult {
  const { outcome, message } = result;
  if (message === undefined) return result;
  if (outcome === "args" && result.mayBeOutput && shellOfTool(call.tool)) return failedAs("error", message);
  if (outcome !== "ok") return result;

  // A coding agent flags the failures of its own tools, and a file that one of them shows may start with any words.
  const byRule = result.isUnflagged && !call.isBuiltIn ? applyTextRule(message, okPatterns) : result;
  if (byRule.outcome !== "ok" || !matchesAny(errorPatterns, message)) return byRule;
  return { ...byRule, ...failedWith(message), hidden: undefined };
}

function matchesAny(patterns: RegExp[], message: string): boolean {
  return patterns.some((pattern) => [message, ...layersOf(message)].some((text) => pattern.test(text)));
}

/**
 * Drops the arguments of a call that worked. Those of a failure stay until it is diagnosed, because its message may
 * repeat a secret or a value that we must hide.
 */
export function trimArgsEarly(call: Call, readOptions: ReadOptions): void {
  const { outcome, hidden } = call.result;
  const mayShowMessage =
    hidden || isFailure(outcome) || outcome === "denied" || (call.command && readOptions.hidesValues);
  if (!mayShowMessage) trimArgs(call, readOptions);
}

/** Drops the arguments that this run does not need, because they make up much of a log. */
export function trimArgs(call: Call, { args, findsRetries }: ReadOptions): void {
  if (call.args === undefined || args === "all" || args.includes(call.tool)) return;
  call.args = findsRetries ? withShortValues(argsOf(call), MAX_DEPTH) : undefined;
}

function withShortValues(value: unknown, depth: number): unknown {
  if (typeof value === "string") return value.length > MAX_VALUE ? `${LONG_VALUE}${hashOf(value)}` : value;
  if (typeof value !== "object" || value === null) return value;
  if (depth === 0) return LONG_VALUE;
  if (!isObject(value)) return Object.values(value).map((item) => withShortValues(item, depth - 1));
  const copy: Record<string, unknown> = {};
  for (const key in value) if (key !== "__proto__") copy[key] = withShortValues(value[key], depth - 1);
  return copy;
}
