// Reads ATIF, the trajectory format of Harbor. It wraps the run of some other agent, and its results are in that
// agent's own words, so we judge them by that agent's rules.

import type { Call } from "../../core/call.js";
import type { CallResult } from "../../core/outcome.js";
import { asText, dig, firstOf, isObject, listAt, nameAt, toName } from "../../text/json.js";
import { parseTime } from "../../text/time.js";
import type { CallBuilder } from "../call-builder.js";
import { type LogFormat, sureIf } from "../format.js";
import { readTaskNotifications } from "../helpers/processes.js";
import { unflaggedResult } from "../helpers/results.js";
import { flaggedFailure } from "../helpers/text-rule.js";
import { textOf } from "../helpers/wrapping.js";
import { claudeErrorResult, claudeResult, isClaudeTool } from "./claude.js";
import { type CodexRequest, codexRequest, codexResult, isCodexTool } from "./codex/outputs.js";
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
  return call.tool === "run_shell_command" ? shellResult(text) : unflaggedResult(text);
}

/** Only for these two agents does a trajectory show every failure of the agent's own tools. */
function isBuiltIn(agent: string, tool: string): boolean {
  return agent.includes("codex") ? isCodexTool(tool) : agent.includes("claude") && isClaudeTool(tool);
}

/** Reads one agent's trajectory, and returns the name of its conversation. */
function readTrajectory(log: CallBuilder, document: unknown, line: number, parent?: string): string {
  const agent = asText(dig(document, "agent", "name")).toLowerCase();
  const session = nameAt(document, "session_id") ?? `${log.summary.file}:${line}`;
  // A subagent may have the same session id as its parent.
  const conversation = parent ? `${parent}/${nameAt(document, "trajectory_id") ?? session}` : session;
  const directory = nameAt(document, "agent", "extra", "cwd");
  const calls = new Map<string | undefined, CodexRequest & { call: Call | undefined }>();
  let turn = 0;
  for (const [index, step] of listAt(document, "steps").filter(isObject).entries()) {
    // The provider's own web search has no result, and is not one of the agent's tools.
    const nodes = listAt(step, "tool_calls").filter((node) => dig(node, "function_name") !== "web_search_call");
    log.markUnderstood(step.is_copied_context ? step : step.tool_calls);
    if (step.is_copied_context) {
      log.summary.repeats += nodes.length;
      continue;
    }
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
      const id = nameAt(node, "tool_call_id");
      const tool = nameAt(node, "function_name");
      const args = dig(node, "arguments");
      const call = {
        ...codexRequest(tool ?? "", args),
        call: log.addCall(node, { ...context, id, tool, args, isBuiltIn: isBuiltIn(agent, tool ?? "") }),
      };
      calls.set(id, call);
      return call;
    });
    const results = listAt(step, "observation", "results");
    // Some exporters give every result of a step the same id, which then tells us nothing.
    const ids = new Set(results.map((node) => dig(node, "source_call_id")));
    const idsAreUseless = results.length === made.length && ids.size === 1;
    for (const [position, node] of results.entries()) {
      const id = nameAt(node, "source_call_id");
      // Without ids, the results come in the order of their calls, or a single result stands for them all.
      const byPosition = results.length === 1 ? made : made.slice(position, position + 1);
      const answered = id === undefined || idsAreUseless ? byPosition : [calls.get(id) ?? []].flat();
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
