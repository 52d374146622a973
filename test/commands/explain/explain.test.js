import { expect, test } from "vitest";
import { changesBetween } from "../../../src/text/json-diff.ts";
import { cli, failing, json, jsonl, sessions } from "../../support.js";

const fail = (conversation, retry, field, args) => ({
  tool: "get",
  ok: false,
  retry,
  conversation,
  err: `missing field: ${field}`,
  args,
});
const pass = (conversation, retry, args) => ({ tool: "get", ok: true, retry, conversation, args });

const LOG = jsonl([
  fail("a", 0, "file_path", { files: [{ path: "SECRET" }] }),
  fail("b", 0, "file_path", { files: [{ path: "y" }] }),
  fail("a", 1, "ranges", { files: [{ file_path: "SECRET" }] }),
  { tool: "other", ok: true, retry: 0, conversation: "a" },
  pass("a", 2, { files: [{ file_path: "SECRET", ranges: [{ start: 1 }] }] }),
  pass("a", 3, {}),
  pass("b", 0, {}),
  pass("b", 1, {}),
]);

test("a failed first try is followed to its first success, in its own conversation", async () => {
  const { tools, excluded } = await json(["explain", "get"], { stdin: LOG });
  expect([tools.length, excluded.filtered]).toEqual([1, 1]);
  expect(tools[0].causes).toMatchObject([
    {
      count: 2,
      conversations: 2,
      recovered: 1,
      thenFailedOn: [{ pattern: "ranges: required but missing", count: 1 }],
      changes: [
        { key: "files[].file_path", change: "added", count: 1 },
        { key: "files[].path", change: "removed", count: 1 },
        { key: "files[].ranges", change: "added", count: 1 },
      ],
      examples: [{ line: 1, args: { files: [{ path: "SECRET" }] } }, { line: 2 }],
    },
  ]);
});

test("a retry answers the oldest open failure", async () => {
  const calls = (...ids) => ({ role: "assistant", tool_calls: ids.map((id) => ({ id, name: "get", arguments: {} })) });
  const result = (id, content) => ({ role: "tool", tool_call_id: id, content });
  const stdin = jsonl([
    calls("1", "2"),
    result("1", "Error: first kind"),
    result("2", "Error: second kind"),
    calls("3"),
    result("3", "fine"),
  ]);
  const { tools } = await json(["explain", "get"], { stdin });
  expect(tools[0].causes.map(({ pattern, recovered }) => [pattern, recovered])).toEqual([
    ["first kind", 1],
    ["second kind", 0],
  ]);
});

test.each(["table", "json", "csv", "markdown", "html"])(
  "--examples 0 writes no message or argument value as %s",
  async (format) => {
    const stdin =
      LOG +
      jsonl([{ tool: "get", ok: false, retry: 0, args_ok: false, err: "mode must be one of a, b, got 'SECRET'" }]);
    const { out } = await cli(["explain", "get", "--examples", "0", "--format", format], { stdin });
    expect(out).toContain("ranges");
    expect(out).not.toMatch(/SECRET|missing field/);
  },
);

test("without arguments or conversations it still works, and says what is missing", async () => {
  const args = ["explain", "edit_file", "fixtures/before.jsonl"];
  expect((await json(args)).tools[0].causes[0]).toMatchObject({ conversations: null, changes: [] });
  expect((await cli(args)).out).toContain("Log the arguments");
  expect((await cli(["explain", "get"], { stdin: LOG })).out).not.toContain("Log the arguments");
});

test("a tool that is not in the log is exit 3, with the nearest names", async () => {
  expect(await cli(["explain", "run_tset", "fixtures/before.jsonl"])).toMatchObject({
    code: 3,
    out: "",
    err: expect.stringContaining("are: run_test,"),
  });
});

test.each([
  [{ a: 1, b: { c: 1 } }, { a: 2, d: { e: 1 } }, ["changed a", "removed b", "added d"]],
  [{ a: ["x"] }, { a: "x" }, ["changed a"]],
  [{ a: ["x"] }, { a: ["y", "z"] }, ["changed a"]],
  [{ a: [{ n: 1 }, { n: 2 }] }, { a: [{ n: 3 }, { n: 4 }] }, ["changed a[].n"]],
  [{ a: 1, b: 2 }, { b: 2, a: 1 }, []],
  ['{"a":', { a: 1 }, ["changed (all arguments)"]],
])("from %j to %j", (before, after, expected) => {
  expect(changesBetween(before, after).map(({ change, key }) => `${change} ${key}`)).toEqual(expected);
});

test("where no change of a value recurs, two real ones are shown", async () => {
  const line = { tool: "t", retry: 0, ok: false, args_ok: false, err: "id: must match pattern" };
  const stdin = jsonl(
    ["7", "8", "9"].flatMap((id) => [
      { ...line, args: { id } },
      { tool: "t", retry: 1, ok: true, args: { id: `T-${id}` } },
    ]),
  );
  const pairs = async (...args) => (await json(["explain", "t", ...args], { stdin })).tools[0].causes[0].pairs;
  expect([await pairs(), await pairs("--examples", "0")]).toEqual([['id: "7" → "T-7"', 'id: "8" → "T-8"'], []]);
});

test("a command that was rewritten gives no pair", async () => {
  const retries = ["tar -c src docs old", "tar -z -c src docs new more"];
  const stdin = sessions(2, (index) => [failing("tar -c src docs test", "It broke"), { command: retries[index] }]);
  expect((await json(["explain", "Bash"], { stdin })).tools[0].causes[0]).toMatchObject({
    recovered: 2,
    pairs: ["test → old"],
  });
});

test("a log in place of the tool's name is said to be one", async () => {
  expect(await cli(["explain", "fixtures"])).toMatchObject({
    code: 2,
    err: expect.stringContaining("explain TOOL fixtures"),
  });
});

test("a cause is shown with its suggestion, and a shell tool with its findings", async () => {
  const { tools } = await json(["explain", "edit_file", "fixtures/calls.jsonl"]);
  expect(tools[0].causes.map(({ suggestions }) => suggestions.length)).toEqual([1, 0]);
  expect((await cli(["explain", "Bash", "fixtures/sessions.jsonl"])).out).toContain("1. Run `deno` directly");
});

test("another agent's name for the shell leads to this log's", async () => {
  const { code, err } = await cli(["explain", "exec_command", "fixtures/sessions.jsonl"]);
  expect([code, err]).toEqual([3, 'first-try: this log has no tool "exec_command". Its shell tool is Bash.\n']);
});
