import { readdirSync, readFileSync } from "node:fs";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { parseJson } from "../../../src/text/json.ts";
import { cli, counts, folder, json, jsonl } from "../../support.js";

const at = (path) => `fixtures/formats/${path}`;

const RETRY_EXIT_REFUSAL = [{ read: "0/1 +1", bash: "0/1 +0" }, [1, 0, 1], { denied: 1 }];

// Worked out from the files: rows, failed first tries as [args, error, useful], and exclusions that are not 0.
const CASES = {
  "claude/outcomes.jsonl": [
    { Edit: "0/1 +1", Bash: "0/1 +1", mcp__notes__add: "0/1 +0", mcp__notes__find: "0/1 +0" },
    [2, 1, 1],
    { denied: 1, cancelled: 1, noResult: 1 },
  ],
  "claude/order.jsonl": [{ Read: "3/4 +1" }, [0, 1, 0], { noResult: 1, unreadable: 2 }],
  "claude/resumed": [{ Grep: "0/1 +1", Read: "1/1 +0" }, [0, 1, 0], {}],
  "claude/stream.jsonl": [{ Read: "1/2 +0" }, [0, 1, 0], {}],
  "codex/outcomes.jsonl": [
    {
      shell: "0/1 +0",
      shell_command: "1/1 +0",
      exec_command: "0/1 +0",
      write_stdin: "1/1 +0",
      update_plan: "0/1 +0",
      notes__add: "0/1 +0",
    },
    [1, 1, 2],
    { denied: 1, cancelled: 1 },
  ],
  "codex/scripts.jsonl": [{ exec_command: "2/3 +0", apply_patch: "0/1 +0", exec: "0/1 +0" }, [0, 2, 1], {}],
  "codex/forks": [{ shell: "0/1 +1" }, [0, 0, 1], {}],
  "gemini/chat.json": [{ glob: "0/1 +0", run_shell_command: "0/1 +0" }, [1, 0, 1], { denied: 1, cancelled: 1 }],
  gemini: [{ glob: "0/1 +1", run_shell_command: "0/1 +0" }, [1, 0, 1], { denied: 1, cancelled: 1 }],
  "mcp/traffic.jsonl": [
    { add: "1/2 +1", ad: "0/1 +0", count: "1/2 +0", ask: "0/1 +0" },
    [1, 3, 0],
    { cancelled: 1, noResult: 2 },
  ],
  "messages/trajectories.json": [{ book: "0/2 +2", find: "0/1 +0" }, [0, 3, 0], {}],
  "messages/requests.jsonl": [{ quote: "0/1 +1" }, [1, 0, 0], { noResult: 1 }],
  "messages/one-request-a-file": [{ quote: "0/1 +1" }, [1, 0, 0], {}],
  "messages/responses.jsonl": [{ sh: "2/3 +1" }, [0, 0, 1], {}],
  "messages/ai-sdk.jsonl": [{ run: "1/2 +0" }, [1, 0, 0], { denied: 1 }],
  "pi/session.jsonl": RETRY_EXIT_REFUSAL,
  "opencode/export.json": RETRY_EXIT_REFUSAL,
  "opencode/run.jsonl": [{ glob: "1/1 +0", serach: "0/1 +0" }, [0, 1, 0], {}],
  "copilot/events.jsonl": RETRY_EXIT_REFUSAL,
  "qwen/chat.jsonl": [{ read: "0/1 +1", run_shell_command: "0/1 +0" }, [1, 0, 1], { denied: 1 }],
  "codex/exec.jsonl": [{ mcp__shop__find: "0/1 +1", exec_command: "0/1 +0" }, [1, 0, 1], { denied: 1 }],
  "atif/trajectory.json": RETRY_EXIT_REFUSAL,
  "langfuse/trace.json": RETRY_EXIT_REFUSAL,
  "messages/bedrock.json": [{ read: "0/1 +1", bash: "0/1 +0" }, [1, 0, 1], {}],
  "messages/pydantic.json": RETRY_EXIT_REFUSAL,
  "messages/inspect.json": RETRY_EXIT_REFUSAL,
  "otlp/genai.jsonl": [{ find: "1/2 +1" }, [0, 1, 0], {}],
  "otlp/openinference.json": [{ fetch: "0/1 +0", parse: "0/1 +0" }, [0, 2, 0], {}],
  "otlp/ai-sdk.jsonl": [{ run: "0/1 +1" }, [1, 0, 0], {}],
};

test.each(Object.entries(CASES))("%s", async (path, [rows, failures, leftOut]) => {
  const report = await json([at(path)]);
  const total = (kind) => report.tools.reduce((sum, row) => sum + row.failures[kind], 0);
  const notZero = Object.entries({ ...report.excluded, unreadable: report.unreadable, unread: report.unread }).filter(
    ([, count]) => count > 0,
  );
  expect(new Set(report.sources.map(({ format }) => format))).toEqual(new Set([path.split("/")[0]]));
  expect(counts(report)).toEqual(rows);
  expect(["args", "error", "useful"].map(total)).toEqual(failures);
  expect(Object.fromEntries(notZero)).toEqual(leftOut);
});

describe("every format carries what explain needs", () => {
  test.each([
    [
      "claude/outcomes.jsonl",
      "Edit",
      "file_path: required but missing",
      3,
      "model-a",
      ["removed file", "added file_path"],
    ],
    ["claude/resumed", "Grep", "regex parse error: unclosed group", 1, "model-a", ["changed pattern"]],
    ["codex/forks", "shell", "not found", 4, "model-b", ["changed command"]],
    ["gemini", "glob", "pattern: expected string", 1, "model-c", ["changed n"]],
    ["mcp/traffic.jsonl", "add", "title: required but missing", 4, null, ["added title"]],
    [
      "messages/requests.jsonl",
      "quote",
      "symbol: required but missing",
      2,
      "model-d",
      ["added symbol", "removed ticker"],
    ],
    ["otlp/genai.jsonl", "find", "index is offline", 1, "model-e", ["changed q"]],
    ["otlp/ai-sdk.jsonl", "run", "cwd: required but missing", 1, "model-f", ["added cwd"]],
  ])("%s", async (path, tool, pattern, line, model, changes) => {
    const report = await json(["explain", tool, at(path), "--by", "model"]);
    const [cause] = report.tools[0].causes;
    expect(report.tools[0].group).toBe(model);
    expect(cause).toMatchObject({ pattern, conversations: 1, recovered: 1, examples: [{ line }] });
    expect(cause.changes.map(({ change, key }) => `${change} ${key}`)).toEqual(changes);
    expect(report.totals.from?.slice(0, 16) ?? null).toBe(model && "2026-11-09T10:00");
  });
});

test("a command's cause is its output, and a late exit belongs to the call that started it", async () => {
  const { tools } = await json([at("codex/outcomes.jsonl"), "--tool", "exec_command"]);
  expect(tools[0].causes[0].pattern).toBe("No rule to make target '…'. Stop");
});

test("only a person starts a turn", async () => {
  // t2 and t4 share the first turn with t1; t3 is the subagent's; t5 follows the second prompt.
  expect(counts(await json([at("claude/order.jsonl"), "--retries", "turn"]))).toEqual({ Read: "2/3 +2" });
  expect(counts(await json([at("messages/trajectories.json"), "--retries", "turn"])).book).toBe("2/4 +0");
  expect(counts(await json([at("messages/requests.jsonl"), "--retries", "turn"])).quote).toBe("0/1 +1");
});

test("--tool-from and --error-pattern", async () => {
  const report = await json([at("messages/ai-sdk.jsonl"), "--tool-from", "tool_name", "--error-pattern", "^BROKEN"]);
  expect(counts(report)).toEqual({ lint: "0/1 +0", build: "0/1 +0" });
  expect(report.rule).toMatchObject({ toolFrom: "tool_name", errorPattern: ["^BROKEN"] });
});

describe("a false 100% is warned of", () => {
  test("a recognised file without a call", async () => {
    const { code, err } = await cli([], { stdin: jsonl([{ role: "user", content: "Hello" }]) });
    expect([code, err]).toEqual([3, expect.stringMatching(/no tool call in 1 file: <stdin> \(messages\).*--from/)]);
  });

  test("a result without its call", async () => {
    expect((await cli([], { stdin: jsonl([{ role: "tool", tool_call_id: "x", content: "" }]) })).err).toContain(
      "left out 1 result",
    );
  });
});

test("--from overrides recognition", async () => {
  const stdin = readFileSync(at("claude/stream.jsonl"), "utf8").replaceAll("session_id", "run");
  expect((await cli([], { stdin })).code).toBe(2);
  expect(counts(await json(["--from", "claude"], { stdin }))).toEqual({ Read: "1/2 +0" });
});

test("--local reads each agent's folders, and nothing does without it", async () => {
  const read = (path) => readFileSync(at(path));
  const home = folder({
    "config/projects/app/s.jsonl": read("claude/stream.jsonl"),
    ".codex/archived_sessions/rollout-1.jsonl": read("codex/forks/1.jsonl"),
    ".codex/sessions/rollout-2.jsonl.zst": Buffer.from([0x28, 0xb5, 0x2f, 0xfd, 1]),
    ".gemini/tmp/00ff/chats/s.json": read("gemini/chat.json"),
    ".gemini/tmp/00ff/logs.json": "[1]",
    "config/projects/app/s/subagents/agent-1.meta.json": '{"agentType":"Explore"}',
    ".cache/.gemini/tmp/shop/chats/s.jsonl": read("gemini/chat.jsonl"),
    ".qwen/projects/shop/chats/s.jsonl": read("qwen/chat.jsonl"),
    ".pi/agent/sessions/shop/s.jsonl": read("pi/session.jsonl"),
    ".openclaw/agents/main/sessions/sessions.json": "{}",
    ".copilot/session-state/s/events.jsonl": read("copilot/events.jsonl"),
  });
  const env = { HOME: home, CLAUDE_CONFIG_DIR: `${home}/config` };
  const report = await json(["--local"], { env });
  expect(report.sources.map(({ format }) => format)).toEqual([
    "qwen",
    "claude",
    "codex",
    "gemini",
    "gemini",
    "pi",
    "copilot",
  ]);
  expect(report.warnings).toEqual([expect.stringMatching(/1 log is damaged.*zstd/)]);
  expect((await json(["fixtures/calls.jsonl"], { env })).sources).toHaveLength(1);
});

test("--local without any log says where it looked", async () => {
  const { code, err } = await cli(["--local", "--verbose"], { env: { HOME: folder() } });
  expect([code, err]).toEqual([
    3,
    expect.stringMatching(/looked in: .*\.claude.projects.*\.codex.sessions.*\.cache.\.gemini/),
  ]);
});

test.each(["pi", "opencode/export.json", "copilot", "qwen", "atif"])(
  "%s gives its project, model and time",
  async (path) => {
    const { tools, totals } = await json([at(path), "--by", "project", "--where", "model=model-a"]);
    expect([tools.map(({ group }) => group), totals.from]).toEqual([["shop", "shop"], "2026-11-09T10:00:00.000Z"]);
  },
);

test("no format claims another's fixtures", async () => {
  for (const name of readdirSync("fixtures/formats")) {
    expect(new Set((await json([at(name)])).sources.map(({ format }) => format))).toEqual(new Set([name]));
  }
});

test("logs that name their sessions give the same rows in one stream, in any order and with copies", async () => {
  const named = [
    "claude/resumed/1.jsonl",
    "claude/resumed/2.jsonl",
    "codex/forks/1.jsonl",
    "codex/forks/2.jsonl",
    "codex/scripts.jsonl",
    "gemini/chat.json",
    "gemini/chat.jsonl",
    "pi/session.jsonl",
    "otlp/genai.jsonl",
  ];
  const paths = fc.array(fc.constantFrom("fixtures/after.jsonl", ...named.map(at)), { minLength: 2, maxLength: 5 });
  await fc.assert(
    fc.asyncProperty(paths, async (files) => {
      const piped = await json(["--strict"], { stdin: files.map((path) => readFileSync(path)) });
      expect(counts(piped)).toEqual(counts(await json(files)));
    }),
    { numRuns: 60 },
  );
});

test("a file that is named twice is read once", async () => {
  const report = await json([at("claude/outcomes.jsonl"), at("claude/outcomes.jsonl")]);
  expect([report.totals.calls, report.excluded.noResult, report.repeats]).toEqual([9, 1, 0]);
});

const JSON_LINES = readdirSync("fixtures/formats", { recursive: true })
  .filter((path) => path.endsWith(".jsonl"))
  .map((path) => [path, readFileSync(at(path), "utf8").split("\n").map(parseJson).filter(Boolean)]);

test.each(JSON_LINES)("%s gives the same rows with all its records on one line", async (_, records) => {
  const rows = async (stdin) => counts(await json([], { stdin }));
  expect(await rows(records.map((record) => JSON.stringify(record)).join("\r"))).toEqual(await rows(jsonl(records)));
});

test.each([
  "opencode/export.json",
  "langfuse/trace.json",
  "messages/pydantic.json",
  "codex/exec.jsonl",
  "codex/outcomes.jsonl",
])("%s fails a command whose exit code is written as text", async (path) => {
  const text = readFileSync(at(path), "utf8");
  const stdin = text.replace(/(\\?")(exit|exit_code|returncode)\1: ?(\d+)/g, "$1$2$1:$1$3$1");
  expect(stdin).not.toBe(text);
  const failures = ({ tools }) => tools.map(({ tool, failures }) => [tool, failures]);
  expect(failures(await json([], { stdin }))).toEqual(failures(await json([at(path)])));
});

test.each([-1, "-1"])("a cancelled process that Codex kills as it shuts down (%j) is no success", async (code) => {
  const response = (payload) => ({ type: "response_item", payload: { call_id: "a", ...payload } });
  const item = { type: "CommandExecution", id: "a", command: ["make"], status: "failed", exit_code: code };
  const stdin = jsonl([
    { type: "session_meta", payload: { id: "c1" } },
    response({ type: "function_call", name: "exec_command", arguments: '{"cmd":"make"}' }),
    response({ type: "function_call_output", output: "aborted by user after 2.0s" }),
    { type: "event_msg", payload: { type: "item_completed", item } },
  ]);
  const { excluded, totals } = await json([], { stdin });
  expect([excluded.cancelled, totals.successes]).toEqual([1, 0]);
});
