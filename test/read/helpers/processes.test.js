// A command that goes on in the background has the outcome of its exit.
import { expect, test } from "vitest";
import { counts, json, jsonl, transcript } from "../../support.js";

const STARTED = ["Bash", { command: "make" }, "Command running in background with ID: b1."];

test.each([
  ["<status>failed</status><exit_code>2</exit_code>", "0/1 +0"],
  ["<status>completed</status><exit_code>0</exit_code>", "1/1 +0"],
  ["<status>killed</status><exit_code>137</exit_code>", "1/1 +0"],
  ["<status>running</status>", "1/1 +0"],
])("Claude Code's poll says %s", async (news, Bash) => {
  const stdin = transcript("s", [STARTED, ["TaskOutput", { task_id: "b1" }, `<task_id>b1</task_id>${news}`]]);
  expect(counts(await json([], { stdin }))).toEqual({ Bash, TaskOutput: "1/1 +0" });
});

const entry = (id, message) => ({ type: "message", id, message });
const OPENCLAW = [
  { type: "session", id: "s", cwd: "/home/me/shop" },
  entry("1", {
    role: "assistant",
    content: [{ type: "toolCall", id: "c", name: "exec", arguments: { command: "make" } }],
  }),
  entry("2", {
    role: "toolResult",
    toolCallId: "c",
    toolName: "exec",
    details: { status: "running", sessionId: "calm-harbour" },
  }),
];

test("OpenClaw's notice gives the exit, and without one the report says that it is missing", async () => {
  const notice = entry("3", { role: "user", content: "System: Exec failed (calm-har, code 2) :: no rule" });
  const [heard, unheard] = [
    await json([], { stdin: jsonl([...OPENCLAW, notice]) }),
    await json([], { stdin: jsonl(OPENCLAW) }),
  ];
  expect([counts(heard), heard.warnings]).toEqual([{ exec: "0/1 +0" }, []]);
  expect([counts(unheard), unheard.warnings]).toEqual([{ exec: "1/1 +0" }, [expect.stringContaining("background")]]);
});
