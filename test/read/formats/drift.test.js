// Records that newer releases of the agents and frameworks write, and that are easy to take for a success or for
// nothing.
import { join } from "node:path";
import { expect, test } from "vitest";
import { buildStore, hasSqlite } from "../../stores.js";
import { counts, file, folder, json, jsonl, times, transcript } from "../../support.js";

const read = (records, ...args) => json(args, { stdin: jsonl(records) });
const parsed = (lines) =>
  lines
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));

test("a refusal that the last line of a long stream lists is no failure", async () => {
  const steps = [
    ["Write", { file_path: "a" }, "Not now.", true],
    ...times(300, (n) => ["Read", { file_path: `${n}` }]),
  ];
  const stream = parsed(transcript("s", steps)).map(({ sessionId, ...line }) => ({ ...line, session_id: sessionId }));
  const report = await read([
    ...stream,
    { type: "result", session_id: "s", permission_denials: [{ tool_name: "Write", tool_use_id: "toolu_s_0" }] },
  ]);
  expect([counts(report), report.excluded.denied, report.unread]).toEqual([{ Read: "300/300 +0" }, 1, 0]);
});

test("an error from a command whose exit code Claude Code does not flag is a hidden failure", async () => {
  const [call, result] = parsed(
    transcript("s", [{ command: "find gone -type f", output: "find: 'gone': No such file or directory" }]),
  );
  const { tools } = await read([
    call,
    { ...result, toolUseResult: { returnCodeInterpretation: "Some were inaccessible" } },
  ]);
  expect(tools).toMatchObject([{ successes: 1, hidden: 1 }]);
});

test.each(["Library/Application Support", "AppData/Roaming", ".config"])(
  "--local finds Claude Desktop's sessions in %s",
  async (appData) => {
    const sessions = `${appData}/Claude/local-agent-mode-sessions/account`;
    const HOME = folder({
      [`${sessions}/local_1/.claude/projects/p/s.jsonl`]: transcript("s", [["Read", {}]]),
      [`${sessions}/local_1.json`]: '{"title":"Tidy up"}',
    });
    const report = await json(["--local"], { env: { HOME } });
    expect([counts(report), report.warnings]).toEqual([{ Read: "1/1 +0" }, []]);
  },
);

test("a command that the user ran in Copilot CLI is neither a call nor unread", async () => {
  const report = await read([
    { type: "session.start", data: { sessionId: "s" } },
    { type: "tool.user_requested", data: { toolCallId: "u", toolName: "local_shell", arguments: { command: "ls" } } },
    { type: "tool.execution_complete", data: { toolCallId: "u", success: true } },
    { type: "assistant.message", data: { toolRequests: [{ toolCallId: "c", name: "view", arguments: {} }] } },
    { type: "tool.execution_complete", data: { toolCallId: "c", success: true, result: { content: "text" } } },
  ]);
  expect([counts(report), report.warnings]).toEqual([{ view: "1/1 +0" }, []]);
});

const CALL = { id: "c", type: "function", function: { name: "find", arguments: "{}" } };
const ANSWER = { role: "tool", tool_call_id: "c", content: "found" };
const DEFINITION = { type: "function", function: { name: "other", parameters: { type: "object" } } };

test.each([[[DEFINITION]], [{ tools: [DEFINITION], tool_choice: "auto" }]])(
  "definitions under tool_calls are not unread: %j",
  async (tool_calls) => {
    const report = await read([{ tool_calls, messages: [{ role: "assistant", tool_calls: [CALL] }, ANSWER] }]);
    expect([counts(report), report.unread]).toEqual([{ find: "1/1 +0" }, 0]);
  },
);

test("calls that are held as text are read if that is JSON, and are unread if not", async () => {
  const report = await read([
    { role: "assistant", content: "", tool_calls: JSON.stringify([CALL]) },
    ANSWER,
    { role: "assistant", content: "", tool_calls: "[{'id': 'd', 'function': {'name': 'find'}}]" },
  ]);
  expect([counts(report), report.unread]).toEqual([{ find: "1/1 +0" }, 1]);
});

test.each([
  ["in one object", { attributes: { "tool.name": "book" } }],
  ["nested", { attributes: { tool: { name: "book" } } }],
  ["in columns", { "attributes.tool.name": "book", "attributes.session.id": null }],
])("Phoenix's rows are read with their attributes %s", async (_, attributes) => {
  const row = (n, status_code) => ({
    name: "step",
    span_kind: "TOOL",
    status_code,
    start_time: 1790000000000 + n,
    "context.trace_id": "t",
    "context.span_id": `s${n}`,
    ...attributes,
  });
  expect(counts(await read([row(1, "ERROR"), row(2, "OK")]))).toEqual({ book: "0/1 +1" });
});

test("a deferred call of Pydantic AI has no result until a later span gives one", async () => {
  const span = (n, id, more) => ({
    context: { trace_id: `t${n}`, span_id: `s${n}` },
    attributes: {
      "gen_ai.operation.name": "execute_tool",
      "gen_ai.tool.name": "pay",
      "gen_ai.tool.call.id": id,
      ...more,
    },
  });
  const deferred = { "pydantic_ai.tool.deferral.name": "ApprovalRequired" };
  const report = await read([span(1, "a", deferred), span(2, "b", deferred), span(3, "a")]);
  expect([counts(report), report.excluded.noResult]).toEqual([{ pay: "1/1 +0" }, 1]);
});

const openCodePart = (name, metadata, text = "") => ({
  type: "tool",
  id: `call_${name}`,
  name,
  state: { status: "completed", input: {}, content: [{ type: "text", text }], metadata },
});

test("a script of OpenCode 2 counts as the calls that it made, and as itself if it threw on its own", async () => {
  const toolCalls = [
    { tool: "desk.find", status: "completed" },
    { tool: "desk.shut", status: "completed" },
  ];
  const content = [openCodePart("execute", { toolCalls, error: true }, "ReferenceError: x is not defined")];
  const report = await read([{ info: { id: "ses_1" }, messages: [{ type: "assistant", content }] }]);
  expect(counts(report)).toEqual({ desk_find: "1/1 +0", desk_shut: "1/1 +0", execute: "0/1 +0" });
});

test.runIf(hasSqlite)(
  "after an upgrade of OpenCode, a copied session counts once and an uncopied one still counts",
  async () => {
    const path = join(folder(), "opencode.db");
    const session = (table, id) => ({ table, row: { id, parent_id: null, directory: "/shop", time_created: 1 } });
    const oldRows = (id) => [
      session("session", id),
      { table: "message", row: { id: `m${id}`, session_id: id, time_created: 1, data: { role: "assistant" } } },
      {
        table: "part",
        row: {
          id: `p${id}`,
          message_id: `m${id}`,
          session_id: id,
          data: { ...openCodePart("bash", { exit: 0 }), callID: id },
        },
      },
    ];
    const data = { content: [openCodePart("shell", { exit: 1 })] };
    buildStore(path, [
      ...oldRows("ses_1"),
      ...oldRows("ses_2"),
      session("session_v2", "ses_1"),
      { table: "session_message", row: { id: "m", session_id: "ses_1", type: "assistant", seq: 1, data } },
    ]).close();
    expect(counts(await json([path]))).toEqual({ bash: "1/1 +0", shell: "0/1 +0" });
  },
);

test("a baseline from older counting rules cannot fail the gate, unless its logs were native", async () => {
  const calls = (text) =>
    file(
      transcript(
        "s",
        times(40, (n) => [
          ["mcp__a__b", { n }, n % 2 ? "fine" : text],
          ["mcp__a__b", { n }],
        ]).flat(),
      ),
    );
  const { countingRules, ...old } = { ...(await json([calls("fine")])), causeRules: 1 };
  const statusAgainst = async (baseline) =>
    (await json(["compare", file(JSON.stringify(baseline), "base.json"), calls("Error: no"), "--fail-on-regression"]))
      .gate.status;
  expect(await statusAgainst({ ...old, countingRules })).toBe("fail");
  expect(await statusAgainst(old)).toBe("undecided");
  expect(await statusAgainst({ ...old, sources: [{ file: "a", format: "native", retries: "logged" }] })).toBe("fail");
});
