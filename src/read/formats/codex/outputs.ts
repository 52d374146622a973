// Judges a Codex output by its text, because outputs have no failure flag.
//
// There is no fixed list of the ways in which Codex words a failure. So for its own tools we look for the signs of
// success, and take any other text as a failure.

import { argsOf } from "../../../core/call.js";
import { type CallResult, OK } from "../../../core/outcome.js";
import { asText, dig, nameAt, parseJson } from "../../../text/json.js";
import { type BackgroundProcesses, stillRunning } from "../../helpers/processes.js";
import {
  exited,
  failedWith,
  type Markers,
  resultByMarkers,
  toExitCode,
  unflaggedResult,
} from "../../helpers/results.js";

export const CODEX_MARKERS: Markers = [
  ["args", /^failed to parse function arguments/],
  ["args", /^(apply_patch verification failed: |error: )invalid (patch|hunk)/],
  ["denied", /^(exec command rejected|patch rejected|approval policy is|[\w ]{1,20} blocked by PreToolUse hook)/],
  ["denied", /^exec_command failed[\s\S]*?Rejected\((?!\W*Failed to create)/],
  ["cancelled", /^(Wall time.*\n)?aborted/],
  ["error", /^(unsupported (custom tool )?call|Script failed|error: )/],
];

/** Matches the names of Codex's own tools, such as `exec_command`, `functions__apply_patch` and `spawn_agent`. */
const BUILT_IN_TOOL =
  /^(?!mcp__)(?:collaboration__|(?:\w+__)?(?:shell|shell_command|exec_command|write_stdin|apply_patch|exec|wait|view_image|update_plan|request_user_input|send_input|send_message|\w+_agent|\w+_mcp_resource\w*)$)/;

export function isCodexTool(tool: string): boolean {
  return BUILT_IN_TOOL.test(tool);
}

const SUCCESS_IN_WORDS =
  /^($|Success\.|Plan updated|You are the newly spawned agent|attached local image|Script (completed|running))/;
const HEADER = /^(?:Chunk ID|Exit code|Wall time):/;
/** The header of a process may come after its command line, which can be of any length. */
const HEADER_AFTER_COMMAND = /^Chunk ID: \w+\nWall time:/m;

interface ProcessOutput {
  exit: number | undefined;
  /** Set while the process is still running. */
  session: string | undefined;
  output: string;
}

/**
 * Reads the exit code from the header that Codex puts above an output. We search only that header, because the output
 * may quote another.
 */
function unwrapOutput(text: string, isProcess: boolean): ProcessOutput | undefined {
  const json = text.startsWith("{") ? parseJson(text) : undefined;
  const code = toExitCode(dig(json, "metadata", "exit_code"));
  if (code !== undefined) return { exit: code, session: undefined, output: asText(dig(json, "output")) };
  const start = (isProcess ? HEADER_AFTER_COMMAND.exec(text)?.index : undefined) ?? (HEADER.test(text) ? 0 : -1);
  if (start < 0) return undefined;
  const divider = /^Output:\s?/m.exec(text.slice(start));
  if (!divider) return undefined;
  const header = text.slice(start, start + divider.index);
  const exit = /^(?:Exit code:|Process exited with code) (-?\d+)/m.exec(header)?.[1];
  const session = /^Process running with session ID (\d+)/m.exec(header)?.[1];
  return {
    exit: exit ? Number(exit) : undefined,
    session,
    output: text.slice(start + divider.index + divider[0].length),
  };
}

function resultOfText(tool: string, text: string): CallResult {
  if (!isCodexTool(tool)) return unflaggedResult(text);
  // A result that is JSON is a success. Codex may have cut it short, so we look only at how it starts.
  return /^(\{\s*["}]|\[\s*["{\]])/.test(text) || SUCCESS_IN_WORDS.test(text)
    ? unflaggedResult(text)
    : failedWith(text);
}

/** A call's tool. If the call checks on a running process, `polls` is that process's id. */
export interface CodexRequest {
  tool: string;
  polls: string | undefined;
}

export function codexRequest(tool: string, args: unknown): CodexRequest {
  return { tool, polls: tool === "write_stdin" ? nameAt(argsOf({ args }), "session_id") : undefined };
}

/**
 * Judges an output. If the call only checked on a process, what it found goes to `processes`, and the call itself is a
 * success.
 */
export function codexResult({ tool, polls }: CodexRequest, text: string, processes: BackgroundProcesses): CallResult {
  const decided = resultByMarkers(CODEX_MARKERS, text);
  const wrapped = decided ? undefined : unwrapOutput(text, /(exec_command|write_stdin)$/.test(tool));
  if (!wrapped) return decided ?? resultOfText(tool, text);
  const { exit, session, output } = wrapped;
  if (polls !== undefined) {
    processes.update(polls, wrapped);
    return OK;
  }
  if (exit !== undefined) return exited(exit, output);
  if (session !== undefined) return stillRunning(session, output);
  return output.startsWith("err: ") ? failedWith(output.slice("err: ".length)) : unflaggedResult(output);
}
