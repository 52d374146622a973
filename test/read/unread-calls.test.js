// Formats change. What a reader no longer understands must be counted, never lost and never a success.
import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { cli, folder, json, jsonl, tries } from "../support.js";

const renamed = (path, from, to) => readFileSync(`fixtures/${path}`, "utf8").replaceAll(`"${from}"`, `"${to}"`);

test.each([
  ["formats/claude/stream.jsonl", "tool_use", "invoke", 2],
  ["formats/claude/stream.jsonl", "tool_result", "reply", 2],
  ["formats/codex/forks/1.jsonl", "function_call", "invoke", 1],
  ["formats/codex/forks/1.jsonl", "function_call_output", "reply", 1],
  ["formats/codex/exec.jsonl", "mcp_tool_call", "remote", 2],
  ["cases/misread/codex-script-mcp.jsonl", "McpToolCall", "Remote", 2],
  ["cases/misread/codex-late-command.jsonl", "CommandExecution", "Process", 2],
  ["formats/gemini/chat.json", "toolCalls", "actions", 4],
  ["formats/gemini/chat.json", "success", "finished", 1],
  ["formats/pi/session.jsonl", "toolResult", "reply", 4],
  ["formats/copilot/events.jsonl", "tool.execution_complete", "tool.done", 3],
  ["formats/opencode/export.json", "completed", "finished", 2],
  ["formats/qwen/chat.jsonl", "functionCall", "invoke", 4],
  ["formats/atif/trajectory.json", "tool_calls", "actions", 4],
  ["formats/langfuse/trace.json", "TOOL", "TOOL_CALL", 4],
  ["cases/misread/mcp-bare-validator.jsonl", "tools/call", "tools/run", 6],
  ["cases/misread/otlp-interrupt.jsonl", "TOOL", "ACTION", 2],
  ["cases/misread/responses-mcp-call.json", "mcp_call", "remote", 1],
  ["cases/misread/anthropic-mcp-connector.json", "mcp_tool_use", "remote", 1],
])("in %s, with %s renamed %s, %i calls are unread", async (path, from, to, unread) => {
  const stdin = renamed(path, from, to);
  const report = await json([], { stdin });
  expect(report.unread).toBe(unread);
  expect(report.warnings.join()).toMatch(/<stdin>:\d+: \d+ unread call/);
  expect(report.warnings.join()).not.toContain("no tool call");
  expect((await cli(["--strict"], { stdin })).code).toBe(2);
});

test("in a file that is passed over, a name and arguments alone are no call", async () => {
  const root = folder({
    "calls.jsonl": jsonl(tries("a", 1, 1)),
    "tests.json": JSON.stringify([{ name: "a", arguments: { n: 1 } }]),
    "tools.json": JSON.stringify({ tools: [{ type: "function", function: { name: "a", parameters: {} } }] }),
    "other.jsonl": jsonl([{ name: "a", arguments: { n: 1 }, status: "failed" }]),
  });
  expect(await json([root])).toMatchObject({ passedOver: 3, unread: 1 });
});

const use = { type: "tool_use", id: "1", name: "Shell", input: { command: "make" } };

test.each(
  Object.entries({
    "a transcript without results": [{ role: "assistant", message: { content: [use] } }],
    "a stream in Claude Code's envelope": [
      { type: "system", subtype: "init", session_id: "s" },
      { type: "tool_call", subtype: "completed", call_id: "1", session_id: "s", tool_call: { shellToolCall: {} } },
    ],
    "results of another shape": [
      {
        messages: [
          { role: "assistant", content: [use] },
          { role: "user", content: [{ type: "tool_result", toolUseID: "1", run: { status: "error" } }] },
        ],
      },
    ],
    "messages in another program's lines": [
      { type: "message", message: { role: "assistant", content: [use] } },
      {
        type: "message",
        message: { role: "user", content: [{ type: "tool_result", tool_use_id: "1", content: "[exit 1]" }] },
      },
    ],
    "bare events": [
      { type: "message", role: "user", content: "Go on." },
      { type: "tool_use", tool_name: "make", tool_id: "1", parameters: {} },
      { type: "tool_result", tool_id: "1", status: "error" },
    ],
    "Jaeger's spans": [{ data: [{ spans: [{ tags: [{ key: "gen_ai.tool.name", value: "make" }] }] }] }],
  }),
)("%s gets a true refusal, and no rate", async (_, records) => {
  const { code, out, err } = await cli([], { stdin: jsonl(records) });
  expect([2, 3]).toContain(code);
  expect(out).not.toMatch(/\d\/\d/);
  expect(err).toMatch(/unread call|looks? like a call|without a result/);
  expect(err).not.toContain("no tool call");
});

test.each([
  ["formats/codex/exec.jsonl", /leaves out rejected arguments.*rollout/],
  ["cases/programs/script-without-exit.jsonl", /Codex left out some exit codes/],
  ["cases/programs/opencode-sanitized.json", /without --sanitize/],
])("%s cannot show every failure, and the report says so once", async (path, words) => {
  expect((await json([`fixtures/${path}`])).warnings.filter((text) => words.test(text))).toHaveLength(1);
});
