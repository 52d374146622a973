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
  if (typeof named === "string" && named.trim()) call.tool = named.trim();
  findCommand(call, shells);
}

/**
 * Applies `--error-pattern`, and drops the text that we will not need. A failure keeps both ends of its message. A
 * success keeps its text only if it is a command's output, which may show a hidden failure.
 */
export function resultToKeep(call: Call, result: CallResult, readOptions: ReadOptions): CallResult {
  const { outcome, message, byText, running } = result;
  if (message === undefined) return result;
  if (outcome === "args" && result.mayBeOutput && shellOfTool(call.tool))
    return resultToKeep(call, failedAs("error", message), readOptions);
  if (outcome === "ok" && matchesAny(readOptions.errorPatterns, message))
    return resultToKeep(call, { ...result, ...failedWith(message), hidden: undefined }, readOptions);
  // A command may print about errors without having failed.
  const looksFailed = result.looksFailed && (byText || !call.command);
  if (outcome === "ok" && !result.hidden && !call.command)
    return byText || looksFailed || running ? { outcome, byText, looksFailed, running } : OK;
  const text = keepBothEnds(message);
  return text === message && looksFailed === result.looksFailed ? result : { ...result, message: text, looksFailed };
}

function matchesAny(patterns: RegExp[], message: string): boolean {
  return patterns.some((pattern) => [message, ...layersOf(message)].some((text) => pattern.test(text)));
}

/** Drops the arguments that this run does not need, because they make up much of a log. */
export function trimArgs(call: Call, { args, findsRetries, hidesValues }: ReadOptions): void {
  if (call.args === undefined || args === "all" || args.includes(call.tool)) return;
  // To hide the argument values that a failure's message repeats, we need them in full.
  const { outcome, hidden } = call.result;
  const mayShowMessage = call.command || hidden || isFailure(outcome) || outcome === "denied";
  if (hidesValues && mayShowMessage) return;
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
