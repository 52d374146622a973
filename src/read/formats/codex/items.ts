// An item is Codex's record of one command, patch or MCP call, with a status of its own. Rollouts and streams spell an
// item's type differently.
import { type CallResult, fullMessage } from "../../../core/outcome.js";
import { asText, dig, firstOf, isObject, nameAt } from "../../../text/json.js";
import { denied, exited, failedAs, failedWith, succeeded, toExitCode, unflaggedResult } from "../../helpers/results.js";
import { resultByStatus } from "../../helpers/statuses.js";
import { flaggedFailure } from "../../helpers/text-rule.js";
import { textOf } from "../../helpers/wrapping.js";

export interface CodexItem {
  id: string;
  tool: string;
  args: unknown;
  result: CallResult;
  /** What the command printed, or what the tool answered. */
  output?: string;
}

/**
 * Codex's own words for an MCP call that it refused to send. An error from the server is in `result`, so it is never
 * tested against this.
 */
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

/**
 * When Codex shuts down, it kills its processes and gives them the exit code -1. That is not a failure. A process that
 * never started has the same code.
 */
export function wasKilled(item: unknown): boolean {
  return toExitCode(dig(item, "exit_code")) === -1 && !neverStarted(item);
}

function commandResult(item: Record<string, unknown>, output: string): CallResult {
  const { status } = item;
  const code = toExitCode(item.exit_code);
  if (code === undefined || status === "declined" || (code === 0 && status === "failed"))
    return resultByStatus(status, output, succeeded);
  if (code === -1) return wasKilled(item) ? succeeded(output) : failedAs("error", output);
  return exited(code, output);
}

/** Returns undefined if the item is not a call, or if we do not know its type. */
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
