import { parseJson } from "../text/json.js";
import type { CallIdentity } from "./call-identity.js";
import type { Diagnosis } from "./diagnosis.js";
import type { CallResult } from "./outcome.js";
import type { ShellCommand } from "./shell-command.js";

/**
 * One call of a tool, with its result. Every log format is read into this shape, and the rest of the program knows no
 * other.
 */
export interface Call {
  tool: string;
  /** The arguments as the log holds them, which may be JSON text. Use `argsOf` to read them. */
  args?: unknown;
  result: CallResult;
  /** The log format that the call was read from, and the place in the log. */
  format: string;
  file: string;
  line: number;
  /** Milliseconds since 1970. */
  time?: number | undefined;

  // These decide whether the call is a retry. See retries.ts.
  conversation?: string | undefined;
  /** Set if a retry may come in another conversation, because the server has a new connection for each call. */
  retryGroup?: string | undefined;
  /** Changes whenever the user speaks. The value itself means nothing. */
  turn?: string | number | undefined;
  /** The same for all calls of one model response. A call without it was made alone. */
  batch?: string | number | undefined;
  /** The retry number that the log itself gives: 0 for a first try. */
  retry?: number | undefined;

  /** What `--by` and `--where` look at, such as the model. Use `labelOf` to read one. */
  labels?: Labels | undefined;
  /** For a subagent's call, the conversation that started the subagent. */
  parent?: string | undefined;
  /** Lets us recognise the call if another file shows it again. */
  identity?: CallIdentity | undefined;
  /** The tool is part of a coding agent, as Claude Code's `Read` is, so the user cannot change it. */
  isBuiltIn?: boolean | undefined;
  /** What a shell call ran. */
  command?: ShellCommand | undefined;
  /** The folder in which the conversation began. */
  directory?: string | undefined;
  /** The folder in which this call ran, if the log says. It may be relative to `directory`. */
  cwd?: string | undefined;

  // The classifier sets these three.
  /** What the retry rule said. It is set even on a call that is then left out as a repeat or by a filter. */
  attempt?: Attempt | undefined;
  /**
   * Under the default retry rule, each failure gets a number, and a retry holds the number of the failure that it
   * answers.
   */
  failureId?: number;
  retryOf?: number;

  // The rest is filled in only if the call failed, or if the command asks for it in its ReadOptions.
  diagnosis?: Diagnosis | undefined;

  /** The JSON Schema that the log last listed for the tool. */
  schema?: unknown;
  /** The user's own keys in a native line, which `export` writes out again. */
  extraKeys?: Record<string, unknown> | undefined;
}

export type Attempt = "first" | "retry";

export type Labels = Record<string, string | undefined>;

/** Returns the arguments as a value. Text that is not valid JSON is what the model sent, so it stays text. */
export function argsOf({ args }: Pick<Call, "args">): unknown {
  const isJsonText = typeof args === "string" && args.trimStart().startsWith("{");
  const parsed = isJsonText ? parseJson(args) : undefined;
  return parsed ?? args ?? undefined;
}

/** A key for the conversation in which the call may be retried. A file that names no conversation counts as one. */
export function conversationKey(call: Call): string {
  return call.retryGroup ?? call.conversation ?? `\0${call.file}`;
}

/** A call can only be a retry of the same tool in the same conversation. This is the key for that pair. */
export function retryScope(call: Call): string {
  // `join` builds a new string. A concatenation would keep the whole block of log text in memory.
  return [call.tool, conversationKey(call)].join("\0");
}

/** A place in a log. */
export interface LogPosition {
  file: string;
  line: number;
}
