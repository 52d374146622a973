// A gate must not pass while calls that it could not count might have failed it.
import fc from "fast-check";
import { expect, test } from "vitest";
import { cli, counts, file, folder, json, jsonl, times, tries } from "../support.js";

const codeOf = async (records, ...args) => (await cli(args, { stdin: jsonl(records) })).code;
const TS = "2026-11-21T10:00:00Z";

const ask = (id, name = "search") => ({ jsonrpc: "2.0", id, method: "tools/call", params: { name, arguments: {} } });
const answer = (id, isError = false) => ({
  jsonrpc: "2.0",
  id,
  result: { content: [{ type: "text", text: "said" }], isError },
});
const hello = (name) => [
  { jsonrpc: "2.0", id: 0, method: "initialize" },
  { jsonrpc: "2.0", id: 0, result: { serverInfo: { name } } },
];
const exchanges = (count, isError) => times(count, (n) => [ask(n + 1), answer(n + 1, isError)]).flat();

test.each([
  [
    "its result",
    (id, isLost) => (isLost ? [ask(id)] : [ask(id), answer(id, true)]),
    (id) => [ask(id), answer(id)],
    ["--retries", "none"],
  ],
  [
    "retry",
    (_, isLost) => [{ tool: "search", ok: false, retry: isLost ? undefined : 0 }],
    () => [{ tool: "search", ok: true, retry: 0 }],
    [],
  ],
  [
    "its time",
    (_, isLost) => [{ tool: "search", ok: false, retry: 0, ts: isLost ? undefined : TS }],
    () => [{ tool: "search", ok: true, retry: 0, ts: TS }],
    ["--since", "2026-01-01"],
  ],
])("a failed gate does not pass when each of two or more failures loses %s", (_, failure, success, options) =>
  fc.assert(
    fc.asyncProperty(
      fc.integer({ min: 1, max: 40 }),
      fc.integer({ min: 2, max: 30 }),
      fc.nat(5),
      fc.boolean(),
      async (good, lost, kept, confident) => {
        const log = (isLost) =>
          [
            ...times(good, (n) => success(n)),
            ...times(kept, (n) => failure(100 + n, false)),
            ...times(lost, (n) => failure(200 + n, isLost)),
          ].flat();
        const args = ["--min-rate", "80", ...options, ...(confident ? ["--confident"] : [])];
        fc.pre((await codeOf(log(false), ...args)) === 1);
        expect([1, 3]).toContain(await codeOf(log(true), ...args));
      },
    ),
    { numRuns: 30, seed: 27 },
  ),
);

test("an undecided gate says what it doubts and how to settle it, and TOOL=0 exempts the tool", async () => {
  const records = [...tries("search", 12, 12), ...times(9, { tool: "search", ok: true, retry: 0, err: "timed out" })];
  const { code, err } = await cli(["--min-rate", "80"], { stdin: jsonl(records) });
  expect(code).toBe(3);
  expect(err).toContain('search has 9 lines with "ok": true and also an error');
  expect(await codeOf(records, "--min-rate", "80", "--min-rate", "search=0")).toBe(0);
  expect((await json([], { stdin: jsonl(records) })).doubtful).toMatchObject([
    { tool: "search", count: 9, okWithError: 9 },
  ]);
});

test.each([
  ["one call is still open", [...exchanges(12), ask(99)], "100"],
  ["a tool never gets a result", [...exchanges(12), ...times(20, (n) => ask(100 + n, "finish"))], "80"],
  ["the doubtful calls could not fail it", [...exchanges(30), ask(98), ask(99)], "80"],
  [
    "successes lack retry too",
    [...times(40, (n) => ({ tool: "a", ok: n > 0 && n % 9 === 0 })), ...tries("a", 12, 12)],
    "80",
  ],
])("a gate passes if %s", async (_, records, rate) => {
  expect(await codeOf(records, "--min-rate", rate)).toBe(0);
});

const compared = async (before, after, ...args) =>
  (await cli(["compare", file(jsonl(before)), file(jsonl(after)), "--fail-on-regression", ...args])).code;
const STEADY = tries("steady", 30, 30);
const failures = (count, conversationOf = () => undefined) =>
  times(count, (n) => ({ tool: "send", ok: false, retry: 0, conversation: conversationOf(n) }));

test.each([
  ["five failures and no success", failures(5), 1],
  ["four", failures(4), 0],
  ["five in three conversations", failures(5, (n) => n % 3), 1],
  ["five in two", failures(5, (n) => n % 2), 0],
  ["failures without retry", [...tries("send", 12, 12), ...times(30, { tool: "send", ok: false })], 3],
])("a tool that worked, and now has %s", async (_, after, code) => {
  expect(await compared([...STEADY, ...tries("send", 30, 30)], [...STEADY, ...after])).toBe(code);
});

test("a new tool that is dead fails the comparison", async () => {
  expect(await compared(STEADY, [...STEADY, ...failures(10)])).toBe(1);
});

test("with --at, failures without a time are doubtful", async () => {
  const on = (day) => times(30, { tool: "a", ok: true, retry: 0, ts: `2026-11-${day}` });
  const records = [...on(10), ...on(20), ...times(30, { tool: "a", ok: false, retry: 0 })];
  expect(await codeOf(records, "compare", "--at", "2026-11-15", "--fail-on-regression")).toBe(3);
});

test("two servers' tools of one name are two rows, and either name selects them", async () => {
  const docs = [...hello("docs"), ...exchanges(50)];
  const logs = folder({ "a.jsonl": jsonl(docs), "b.jsonl": jsonl([...hello("desk"), ...exchanges(12, true)]) });
  const both = { mcp__docs__search: "50/50 +0", mcp__desk__search: "0/1 +11" };
  expect(counts(await json([logs]))).toEqual(both);
  expect(counts(await json([], { stdin: (await cli(["export", logs])).out }))).toEqual(both);
  expect(counts(await json(["explain", "search", logs]))).toEqual(both);
  expect(counts(await json([logs, "--by", "server"]))).toEqual({ "search docs": "50/50 +0", "search desk": "0/1 +11" });
  expect((await json([logs, "--tool", "mcp__desk__*"])).totals.retries).toBe(11);
  expect((await cli([logs, "--min-rate", "search=90"])).code).toBe(1);
  const { tools } = await json(["compare", file(jsonl(docs)), logs]);
  expect(tools.map(({ tool, change }) => `${tool} ${change}`)).toEqual([
    "mcp__docs__search unclear",
    "mcp__desk__search added",
  ]);
});

test("the retry of a stateless server's call comes in another connection", async () => {
  const connections = times(12, (n) => [...hello("desk"), ask(1), answer(1, n % 2 === 0)]);
  expect(counts(await json([], { stdin: jsonl(connections.flat()) }))).toEqual({ search: "0/6 +6" });
});

test("two open calls with one id show that two connections share a file", async () => {
  const report = await json([], { stdin: jsonl([ask(1, "a"), ask(1, "b"), answer(1), answer(1, true)]) });
  expect(report.damaged).toBe(1);
});

test("replay does not pass a tool that it could not check", async () => {
  const schema = file(
    JSON.stringify(["a", "b"].map((name) => ({ name, inputSchema: { type: "object" } }))),
    "tools.json",
  );
  const records = [...times(30, { tool: "a", ok: true, retry: 0, args: {} }), ...tries("b", 12, 12)];
  expect(await codeOf(records, "replay", "--schema", schema, "--fail-on-regression")).toBe(3);
});

test.each([
  ["ok=status!=eror", 2],
  ["ok=status!=errors", 2],
  ["ok=failrue==", 2],
  ["ok=status!=invalid", 0],
  ["ok=status!=http500", 0],
])("--map %s exits with %i", async (mapping, code) => {
  const records = ["valid", "error", "http200"].map((status) => ({ tool: "a", retry: 0, status, failure: "" }));
  expect(await codeOf(records, "--map", mapping)).toBe(code);
});
