// One rule of one format at a time, each in the smallest log that shows it.
import { describe, expect, test } from "vitest";
import { counts, folder, json, jsonl, rowsOf } from "../../support.js";

describe("claude", () => {
  const entry = (type, block) => ({ type, sessionId: "s", message: { id: "m", content: [block] } });
  const call = (id, name, error) => [
    entry("assistant", { type: "tool_use", id, name, input: {} }),
    entry("user", { type: "tool_result", tool_use_id: id, content: error ?? "", is_error: error !== undefined }),
  ];

  test("lines that share a message id are one response, so none retries another", async () => {
    const log = [...call("1", "Read", "File does not exist."), ...call("2", "Read")];
    expect(await rowsOf(log)).toEqual({ Read: "1/2 +0" });
  });

  test("a validator's wording rejects the arguments of an MCP tool, but may be a command's output", async () => {
    const error = "Input validation error: 'title' is a required property";
    const { tools } = await json([], {
      stdin: jsonl([...call("1", "Bash", error), ...call("2", "mcp__a__add", error)]),
    });
    expect(tools).toMatchObject([
      { tool: "Bash", failures: { args: 0, error: 1 } },
      { tool: "mcp__a__add", failures: { args: 1, error: 0 } },
    ]);
  });
});

describe("messages", () => {
  const history = (calls, results) => [
    { role: "user", content: "Go." },
    { role: "assistant", tool_calls: calls.map(([name, id]) => ({ id, function: { name, arguments: "{}" } })) },
    ...results.map(([content, id]) => ({ role: "tool", tool_call_id: id, content })),
  ];

  test("results without ids answer their calls in order", async () => {
    const log = history([["a"], ["b"]], [["Error: offline"], ["done"]]);
    expect(await rowsOf(log)).toEqual({ a: "0/1 +0", b: "1/1 +0" });
  });

  test("two runs of one prompt in a file are two calls, even with the same call id", async () => {
    const run = (result) => ({ request: { messages: history([["a", "call_0"]], [[result, "call_0"]]) } });
    expect(await rowsOf([run("Error: offline"), run("done")])).toEqual({ a: "1/2 +0" });
  });

  const step = (id) => history([["a", id]], [["done", id]]).slice(1);
  const request = (messages, id) => ({
    request: { messages },
    response: id ? step(id)[0] : { role: "assistant", content: "Bye." },
  });
  const [go, summary] = ["Go.", "So far: a was called."].map((content) => ({ role: "user", content }));

  test.each([
    ["cut", [go, ...step("2"), ...step("3")]],
    ["summarised", [summary, ...step("3")]],
    ["summarised, with its last steps kept", [summary, ...step("2"), ...step("3")]],
  ])("a request log whose history was %s counts each call once", async (_, last) => {
    const log = [
      request([go], "1"),
      request([go, ...step("1")], "2"),
      request([go, ...step("1"), ...step("2")], "3"),
      request(last),
    ];
    for (const records of [
      log,
      [...log.slice(0, 3), request([go, ...step("1"), ...step("2"), ...step("3")]), request([...last, go])],
    ]) {
      const report = await json([], { stdin: jsonl(records) });
      expect([counts(report), report.totals.calls]).toEqual([{ a: "3/3 +0" }, 3]);
    }
  });

  test("trials that are alike in everything are calls of their own, if each file saw its call made", async () => {
    const trial = jsonl([request([go], "call_0"), request([go, ...step("call_0")])]);
    expect(counts(await json([folder({ "1.jsonl": trial, "2.jsonl": trial })]))).toEqual({ a: "2/2 +0" });
  });

  test.each([
    ["under any key", (list) => [{ state: { values: { chat: list } } }], "1/1 +0"],
    ["beside a copy", (list) => [{ newItems: list.slice(1), history: list }], "1/1 +0"],
    ["in a list of runs", (list) => [{ runs: [{ out: list }, { out: list }] }], "2/2 +0"],
    ["in a map of runs", (list) => [{ first: { messages: list }, second: { messages: list } }], "2/2 +0"],
    [
      "as a stream of updates",
      (list) => [{ agent: { messages: [list[1]] } }, { tools: { messages: [list[2]] } }],
      "1/1 +0",
    ],
    ["a message a line, with a time", (list) => list.map((message) => ({ at: 1, message })), "1/1 +0"],
  ])("a history is found %s", async (_, wrap, row) => {
    const report = await json([], { stdin: jsonl(wrap([go, ...step("1")])) });
    expect([counts(report), report.unread, report.excluded.noResult]).toEqual([{ a: row }, 0, 0]);
  });

  test.each([
    [
      "a failure that only a status shows",
      { tool_calls: [{ id: "1", name: "a", args: {} }] },
      { role: "tool", tool_call_id: "1", content: "offline", status: "error" },
      { a: "0/1 +0" },
    ],
    [
      "a call whose arguments LangChain could not parse",
      { tool_calls: [], invalid_tool_calls: [{ id: "1", name: "a", args: "{" }] },
      { role: "tool", tool_call_id: "1", content: "Error: not JSON" },
      { a: "0/1 +0" },
    ],
    [
      "the older function_call",
      { function_call: { name: "a", arguments: "{}" } },
      { role: "function", name: "a", content: "done" },
      { a: "1/1 +0" },
    ],
    [
      "one result for a list of calls",
      { tool_calls: ["a", "b"].map((name) => ({ id: name, name })) },
      { role: "tool", tool_call_ids: ["a", "b"], content: "done" },
      { a: "1/1 +0", b: "1/1 +0" },
    ],
  ])("%s", async (_, reply, result, rows) => {
    expect(await rowsOf([{ role: "assistant", content: "", ...reply }, result])).toEqual(rows);
  });
});

describe("gemini", () => {
  const call = (id, name, status, output) => ({
    id,
    name,
    status,
    result: [{ functionResponse: { id, response: { output } } }],
  });
  const chat = (...toolCalls) => [
    { sessionId: "s", projectHash: "00ff" },
    { id: "m", type: "gemini", toolCalls },
  ];

  test("an exit code in a command's output is not the command's own", async () => {
    const log = chat(call("1", "run_shell_command", "success", "Output: last build\nExit Code: 1\nExit Code: 0"));
    expect(await rowsOf(log)).toEqual({ run_shell_command: "1/1 +0" });
  });

  test("only the shell has an exit code", async () => {
    const log = chat(call("1", "read_file", "success", "last build\nExit Code: 1"));
    expect(await rowsOf(log)).toEqual({ read_file: "1/1 +0" });
  });

  test("calls of one message do not retry each other", async () => {
    const log = chat(call("1", "glob", "error", "offline"), call("2", "glob", "success", "a.txt"));
    expect(await rowsOf(log)).toEqual({ glob: "1/2 +0" });
  });
});

describe("codex", () => {
  const meta = (id) => ({ type: "session_meta", payload: { id } });
  const item = (payload) => ({ type: "response_item", payload });
  const shell = (id, code) => [
    item({ type: "function_call", call_id: id, name: "shell", arguments: "{}" }),
    item({ type: "function_call_output", call_id: id, output: `Exit code: ${code}\nOutput:\n` }),
  ];

  test("a parent's header in a fork does not start another conversation, and a stranger's ids repeat nothing", async () => {
    const log = [meta("fork"), meta("parent"), ...shell("1", 1), ...shell("2", 0), meta("other"), ...shell("1", 1)];
    expect(await rowsOf(log, "--by", "conversation")).toEqual({ "shell fork": "0/1 +1", "shell other": "0/1 +0" });
  });

  test("a script's command that the person declined is left out", async () => {
    const command = (id, status) => ({
      type: "event_msg",
      payload: { type: "item_completed", item: { type: "CommandExecution", id, status } },
    });
    const script = item({ type: "custom_tool_call", call_id: "s", name: "exec", input: "" });
    const report = await json([], { stdin: jsonl([script, command("1", "declined"), command("2", "completed")]) });
    expect([counts(report), report.excluded.denied]).toEqual([{ exec_command: "1/1 +0" }, 1]);
  });
});

describe("otlp", () => {
  const span = (second, attributes, rest) => ({
    traceId: "t",
    spanId: `s${second}`,
    startTimeUnixNano: second * 1e9,
    endTimeUnixNano: (second + 0.5) * 1e9,
    attributes: Object.entries(attributes).map(([key, value]) => ({ key, value: { stringValue: value } })),
    ...rest,
  });
  const tool = (second, name, id, rest) =>
    span(
      second,
      { "gen_ai.operation.name": "execute_tool", "gen_ai.tool.name": name, "gen_ai.tool.call.id": id },
      rest,
    );
  const model = (second, history) => span(second, { "ai.prompt.messages": JSON.stringify(history) });
  const trace = (...spans) => [{ resourceSpans: [{ scopeSpans: [{ spans }] }] }];
  const exchange = (id, content) => [
    { role: "assistant", tool_calls: [{ id, name: "find" }] },
    { role: "tool", tool_call_id: id, content },
  ];
  const failed = { status: { code: 2, message: "offline" } };

  test("a subagent does not retry its parent's call", async () => {
    const log = trace(tool(1, "find", "1", failed), tool(2, "task", "2"), tool(3, "find", "3", { parentSpanId: "s2" }));
    expect(await rowsOf(log)).toEqual({ find: "1/2 +0", task: "1/1 +0" });
  });

  test("calls from before the person last spoke belong to another trace", async () => {
    const history = [...exchange("1", "Error: offline"), { role: "user", content: "Again." }, ...exchange("2", "a")];
    expect(await rowsOf(trace(model(1, history)))).toEqual({ find: "1/1 +0" });
  });

  test("calls of one reply do not retry each other, even if they ran in turn", async () => {
    const runs = [tool(2, "find", "1", failed), tool(3, "find", "2")];
    const asked = ["1", "2"].map((toolCallId) => ({ toolCallId, toolName: "find" }));
    const reply = span(1, { "ai.response.toolCalls": JSON.stringify(asked) });
    expect(await rowsOf(trace(reply, ...runs))).toEqual({ find: "1/2 +0" });
    expect(await rowsOf(trace(...runs))).toEqual({ find: "0/1 +1" });
  });

  test("where spans have no call id, a history adds only the calls that validation rejected", async () => {
    const history = [...exchange("1", "a"), ...exchange("2", "Invalid input for tool find")];
    expect(await rowsOf(trace(tool(1, "find", ""), model(2, history)))).toEqual({ find: "1/2 +0" });
  });
});
