// Codex's items: a command, a patch or an MCP call, with its own status. Rollouts and streams spell them differently.
import { type CallResult, fullMessage } from "../../../core/outcome.js";
import { asText, dig, firstOf, isObject, nameAt } from "../../../text/json.js";
import {
  denied,
  exited,
  failedAs,
  failedWith,
  flaggedFailure,
  resultByStatus,
  succeeded,
  toExitCode,
  unflaggedResult,
} from "../../helpers/results.js";
import { textOf } from "../../helpers/wrapping.js";

export interface CodexItem {
  id: string;
  tool: string;
  args: unknown;
  result: CallResult;
  /** What it printed or answered. */
  output?: string;
}

/** Codex's own words for an MCP call that it did not send. A server's error is in `result`, and is not tested. */
const NOT_SENT = /user rejected|user cancelled|blocked by|requires approval/;

export function mcpResult(error: unknown, answer: unknown, status: unknown = "completed"): CallResult {
  const text = textOf(dig(error, "message") ?? error ?? dig(answer, "content"));
  if (error) return NOT_SENT.test(text) ? denied(text) : failedWith(text);
  return firstOf(answer, "isError", "is_error") === true
    ? flaggedFailure(text)
    : resultByStatus(status, text, unflaggedResult);
}

export function mcpTool(invocation: unknown): string {
  return `mcp__${nameAt(invocation, "server")}__${nameAt(invocation, "tool")}`;
}

const neverStarted = (item: unknown): boolean => asText(dig(item, "aggregated_output")).startsWith("Failed to create");

/** Whether Codex killed the item's process as it shut down, which is no failure. One that never started has that code too. */
export function wasKilled(item: unknown): boolean {
  return toExitCode(dig(item, "exit_code")) === -1 && !neverStarted(item);
}

function commandResult(item: Record<string, unknown>, output: string): CallResult {
  const [code, { status }] = [toExitCode(item.exit_code), item];
  if (code === undefined || status === "declined" || (code === 0 && status === "failed"))
    return resultByStatus(status, output, succeeded);
  if (code === -1) return wasKilled(item) ? succeeded(output) : failedAs("error", output);
  return exited(code, output);
}

/** Undefined for an item that is no call, or of a type that is not known. */
export function itemOf(item: unknown): CodexItem | undefined {
  if (!isObject(item)) return undefined;
  const { status, changes } = item;
  const id = asText(item.id);
  const output = asText(firstOf(item, "aggregated_output", "stderr"));
  switch (asText(item.type).replaceAll("_", "").toLowerCase()) {
    case "commandexecution":
      return { id, tool: "exec_command", args: { command: item.command }, result: commandResult(item, output), output };
    case "filechange": {
      const files = Array.isArray(changes)
        ? changes.map((change) => dig(change, "path"))
        : Object.keys(Object(changes));
      return { id, tool: "apply_patch", args: { files }, result: resultByStatus(status, output, succeeded), output };
    }
    case "mcptoolcall": {
      const result = mcpResult(item.error, item.result, status);
      return { id, tool: mcpTool(item), args: item.arguments, result, output: fullMessage(result) };
    }
    case "collabtoolcall":
      return { id, tool: asText(item.tool), args: undefined, result: resultByStatus(status, "", succeeded) };
    default:
      return undefined;
  }
}
