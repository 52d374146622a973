// What the plan does to every call and result, whatever their format.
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

/** A longer value is never shown. Cutting it could leave a piece of a secret, so a hash stands for all of it. */
const MAX_VALUE = 300;
const MAX_DEPTH = 8;

/** Names a new call as the options say, and finds its command. */
export function prepareCall(call: Call, { labels, toolFrom }: ReadOptions, shells?: ShellTools): void {
  const server = labels.includes("server") ? serverOf(call.tool) : undefined;
  if (server) call.labels = { ...call.labels, server: call.labels?.server ?? server };
  if (call.args === undefined) return;
  const named = toolFrom === undefined ? undefined : dig(argsOf(call), toolFrom);
  if (typeof named === "string" && named.trim()) call.tool = named.trim();
  findCommand(call, shells);
}

/** The result that a call keeps: both ends of a message, and of a success only what may show a hidden failure. */
export function resultToKeep(call: Call, result: CallResult, readOptions: ReadOptions): CallResult {
  const { outcome, message, byText, running } = result;
  if (message === undefined) return result;
  if (outcome === "args" && result.mayBeOutput && shellOfTool(call.tool))
    return resultToKeep(call, failedAs("error", message), readOptions);
  if (outcome === "ok" && matchesAny(readOptions.errorPatterns, message))
    return resultToKeep(call, { ...result, ...failedWith(message), hidden: undefined }, readOptions);
  // What a command prints about errors is no sign that its tool failed.
  const looksFailed = result.looksFailed && (byText || !call.command);
  if (outcome === "ok" && !result.hidden && !call.command)
    return byText || looksFailed || running ? { outcome, byText, looksFailed, running } : OK;
  const text = keepBothEnds(message);
  return text === message && looksFailed === result.looksFailed ? result : { ...result, message: text, looksFailed };
}

function matchesAny(patterns: RegExp[], message: string): boolean {
  return patterns.some((pattern) => [message, ...layersOf(message)].some((text) => pattern.test(text)));
}

/** Drops what the plan does not need of the arguments, which are much of a log's bytes. */
export function trimArgs(call: Call, { args, findsRetries, hidesValues }: ReadOptions): void {
  if (call.args === undefined || args === "all" || args.includes(call.tool)) return;
  // To hide the values that a message repeats, they must be known whole.
  if (
    hidesValues &&
    (call.command || call.result.hidden || isFailure(call.result.outcome) || call.result.outcome === "denied")
  )
    return;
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
