// Applies the run's options to each call and result, whatever format they came from.

import { jsonInText } from "../../core/argument-paths.js";
import { argsOf, type Call } from "../../core/call.js";
import { serverOf } from "../../core/labels.js";
import { LONG_JSON, LONG_VALUE, type ReadOptions } from "../../core/options/read-options.js";
import { type CallResult, isFailure, OK } from "../../core/outcome.js";
import { ADDED_BY_PATCH } from "../../core/shell-command.js";
import { keepBothEnds } from "../../text/excerpt.js";
import { hashOf } from "../../text/hash.js";
import { dig, isObject } from "../../text/json.js";
import { findCommand, type ShellTools, shellOfTool } from "./commands.js";
import { failedAs, failedWith } from "./results.js";
import { applyTextRule } from "./text-rule.js";
import { layersOf } from "./wrapping.js";

/**
 * A hash replaces a longer value, because cutting it could leave part of a secret. A coding agent's own tools carry
 * whole files, so we keep less of their values.
 */
const MAX_VALUE = 2000;
const MAX_BUILT_IN_VALUE = 300;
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
  const maxLength = call.isBuiltIn || call.command ? MAX_BUILT_IN_VALUE : MAX_VALUE;
  call.args = findsRetries ? withShortValues(argsOf(call), maxLength, MAX_DEPTH) : undefined;
}

function withShortValues(value: unknown, maxLength: number, depth: number): unknown {
  if (typeof value === "string" && value.length > maxLength) return standInFor(value, maxLength);
  if (typeof value !== "object" || value === null) return value;
  if (depth === 0) return LONG_VALUE;
  if (!isObject(value)) return Object.values(value).map((item) => withShortValues(item, maxLength, depth - 1));
  const copy: Record<string, unknown> = {};
  for (const key in value) if (key !== "__proto__") copy[key] = withShortValues(value[key], maxLength, depth - 1);
  return copy;
}

/**
 * Keeps the little that we need to know of a long text: whether it is JSON, and which files it adds if it is a patch.
 */
function standInFor(text: string, maxLength: number): string {
  if (maxLength === MAX_VALUE && jsonInText(text)) return `${LONG_JSON}${hashOf(text)}`;
  const addedFiles = text.startsWith("*** Begin Patch") ? text.match(ADDED_BY_PATCH) : null;
  return [`${LONG_VALUE}${hashOf(text)}`, ...(addedFiles ?? [])].join("\n");
}
