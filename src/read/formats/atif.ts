// ATIF, Harbor's trajectories. A result is the wrapped agent's own text, so that agent's rules judge it.

import type { Call } from "../../core/call.js";
import type { CallResult } from "../../core/outcome.js";
import { asText, dig, firstOf, isObject, listAt, nameAt, toName } from "../../text/json.js";
import { parseTime } from "../../text/time.js";
import type { CallBuilder } from "../call-builder.js";
import { type LogFormat, sureIf } from "../format.js";
import { readTaskNotifications } from "../helpers/processes.js";
import { flaggedFailure, resultByText } from "../helpers/results.js";
import { textOf } from "../helpers/wrapping.js";
import { claudeErrorResult, claudeResult } from "./claude.js";
import { type CodexRequest, codexRequest, codexResult } from "./codex/outputs.js";
import { shellResult } from "./gemini.js";

const CLAUDE_FAILED = "[error] tool reported failure";

function resultOf(agent: string, { processes }: CallBuilder, call: CodexRequest, node: unknown): CallResult {
  const text = textOf(dig(node, "content"));
  if (text.includes(CLAUDE_FAILED) || firstOf(dig(node, "extra"), "is_error", "tool_result_is_error") === true) {
    const [message = ""] = text.split(CLAUDE_FAILED);
    return claudeErrorResult(message.trimEnd()) ?? flaggedFailure(message.trimEnd());
  }
  if (agent.includes("codex")) return codexResult(call, text, processes);
  if (agent.includes("claude")) return claudeResult(text, false);
  return call.tool === "run_shell_command" ? shellResult(text) : resultByText(text);
}

/** Returns the name of its conversation. */
function readTrajectory(log: CallBuilder, document: unknown, line: number, parent?: string): string {
  const agent = asText(dig(document, "agent", "name")).toLowerCase();
  const session = nameAt(document, "session_id") ?? `${log.summary.file}:${line}`;
  // A subagent may share its parent's session.
  const conversation = parent ? `${parent}/${nameAt(document, "trajectory_id") ?? session}` : session;
  const directory = nameAt(document, "agent", "extra", "cwd");
  const calls = new Map<string | undefined, CodexRequest & { call: Call | undefined }>();
  let turn = 0;
  for (const [index, step] of listAt(document, "steps").filter(isObject).entries()) {
    // The hosted search has no result, and is no call of a tool of the agent's.
    const nodes = listAt(step, "tool_calls").filter((node) => dig(node, "function_name") !== "web_search_call");
    log.markUnderstood(step.is_copied_context ? step : step.tool_calls);
    if (step.is_copied_context) log.summary.repeats += nodes.length;
    if (step.is_copied_context) continue;
    if (step.source === "user") turn++;
    readTaskNotifications(log.processes, textOf(step.message));
    const labels = { model: toName(step.model_name) ?? nameAt(document, "agent", "model_name") };
    const context = {
      line,
      conversation,
      parent,
      turn,
      batch: `${log.recordNumber} ${index}`,
      time: parseTime(step.timestamp),
      directory,
      labels,
    };
    const made = nodes.map((node) => {
      const [id, tool, args] = [nameAt(node, "tool_call_id"), nameAt(node, "function_name"), dig(node, "arguments")];
      const call = { ...codexRequest(tool ?? "", args), call: log.addCall(node, { ...context, id, tool, args }) };
      calls.set(id, call);
      return call;
    });
    const results = listAt(step, "observation", "results");
    for (const [position, node] of results.entries()) {
      const id = nameAt(node, "source_call_id");
      // Without ids, results come in the order of their calls, or one stands for them all.
      const unnamed = results.length === 1 ? made : made.slice(position, position + 1);
      const answered =
        id === undefined ||
        (results.length === made.length && new Set(results.map((one) => dig(one, "source_call_id"))).size === 1)
          ? unnamed
          : [calls.get(id) ?? []].flat();
      for (const call of answered) log.setResult(call.call, resultOf(agent, log, call, node));
      if (answered.length === 0 && id !== undefined) log.summary.orphans++;
      log.markUnderstood(node);
    }
  }
  return conversation;
}

function readWithSubagents(log: CallBuilder, root: unknown, line: number): void {
  const waiting: { document: unknown; parent?: string }[] = [{ document: root }];
  for (const { document, parent } of waiting) {
    const conversation = readTrajectory(log, document, line, parent);
    for (const child of listAt(document, "subagent_trajectories"))
      waiting.push({ document: child, parent: conversation });
  }
}

export const atif: LogFormat = {
  name: "atif",
  recognise: (record) => sureIf(nameAt(record, "schema_version")?.startsWith("ATIF-")),
  open: (log) => ({ read: (record, { line }) => readWithSubagents(log, record, line) }),
};
