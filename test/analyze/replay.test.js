import { describe, expect, test } from "vitest";
import { cli, file, json, jsonl, times, transcript } from "../support.js";

const object = (properties, more) => ({ type: "object", properties, ...more });
const listOf = (schemas) => Object.entries(schemas).map(([name, inputSchema]) => ({ name, inputSchema }));
const schemaFile = (content) => ["--schema", file(JSON.stringify(content), "tools.json")];
const given = (schemas) => schemaFile({ tools: listOf(schemas) });
const worked = (args, tool = "a") => ({ tool, ok: true, retry: 0, args });
const rejected = (args, err = "bad arguments") => ({ tool: "a", ok: false, retry: 0, args_ok: false, err, args });
const replay = (lines, ...args) => json(["replay", ...args], { stdin: jsonl(lines) });
const first = async (lines, ...args) => (await replay(lines, ...args)).tools[0];

let id = 0;
const exchange = (method, params, result) => [
  { jsonrpc: "2.0", id: ++id, method, params },
  { jsonrpc: "2.0", id, result },
];
const listing = (schemas, params, more) => exchange("tools/list", params, { tools: listOf(schemas), ...more });
const calling = (name, args, error) =>
  exchange(
    "tools/call",
    { name, arguments: args },
    { content: [{ type: "text", text: error ?? "ok" }], isError: !!error },
  );
const INVALID = "Input validation error: n: expected number, received string";
const NUMBER = object({ n: { type: "number" } });
const EITHER = object({ n: { type: ["number", "string"] } });

describe("schemas as tools really list them", () => {
  test.each([
    ["a pattern that is no Unicode expression", { type: "string", pattern: "^[\\w-.]+$" }, "a-b.c", "a b"],
    ["a pattern that is one", { type: "string", pattern: "^\\p{L}+$" }, "é", "1"],
    ["a tuple under items", { type: "array", items: [{ type: "number" }, { type: "string" }] }, [1, "a"], ["a", 1]],
    ["prefixItems", { type: "array", prefixItems: [{ type: "number" }] }, [1], ["a"]],
    ["an unknown format and keyword", { type: "string", format: "ticket", "x-order": 1 }, "a", 1],
    ["a known format", { type: "string", format: "date" }, "2026-11-09", "Monday"],
    ["nullable", { enum: ["a"], nullable: true }, null, "b"],
    ["a local $ref", { $ref: "#/$defs/count" }, 1, "1"],
    ["no coercion", { type: "boolean" }, true, "true"],
  ])("%s", async (_, n, good, bad) => {
    const schema = object({ n }, { $defs: { count: { type: "number" } } });
    expect(
      await first([worked({ n: good }), worked({ n: good }), worked({ n: bad })], ...given({ a: schema })),
    ).toMatchObject({
      broken: 1,
      predicted: 2,
    });
  });

  test.each(["http://json-schema.org/draft-07/schema#", "https://json-schema.org/draft/2019-09/schema"])(
    "%s, and a default is not filled in",
    async ($schema) => {
      const schema = object({ n: { default: 1 } }, { $schema, required: ["n"] });
      expect(await first([worked({}), worked({ n: 2 })], ...given({ a: schema }))).toMatchObject({ broken: 1 });
    },
  );

  test.each([
    ["an envelope", { jsonrpc: "2.0", id: 1, result: { tools: listOf({ a: NUMBER }) } }],
    ["OpenAI Chat", [{ type: "function", function: { name: "a", parameters: NUMBER } }]],
    ["OpenAI Responses", [{ type: "function", name: "a", parameters: NUMBER }]],
    ["Anthropic", [{ name: "a", input_schema: NUMBER }]],
  ])("the list of %s", async (_, content) => {
    expect(await first([worked({ n: "1" })], ...schemaFile(content))).toMatchObject({ broken: 1 });
  });

  test.each([
    [{ $ref: "https://example.com/n.json" }, /schema of a .*nothing is fetched/],
    [{ type: "string", pattern: "(" }, /schema of a does not compile/],
  ])("%j is exit 2", async (n, message) => {
    const result = await cli(["replay", ...given({ a: object({ n }) })], { stdin: jsonl([worked({})]) });
    expect(result).toEqual({ code: 2, out: "", err: expect.stringMatching(message) });
  });
});

describe("the old schemas", () => {
  test("without any, a warning says that fixed may be too high; without a new one too, it is exit 2", async () => {
    const forecast = await replay([rejected({ n: "1" })], ...given({ a: EITHER }));
    expect(forecast).toMatchObject({ tools: [{ fixed: 1 }], warnings: [expect.stringContaining("may be too high")] });
    expect((await cli(["replay"], { stdin: jsonl([rejected({})]) })).code).toBe(2);
  });

  test("they come in pages, and can change", async () => {
    const log = [
      ...listing({ b: NUMBER }, {}, { nextCursor: "2" }),
      ...listing({ a: NUMBER }, { cursor: "2" }),
      ...calling("a", { n: "1" }, INVALID),
      ...listing({ a: EITHER }),
      // The schema in force accepted this call, so something else rejected it.
      ...calling("a", { n: "2" }, INVALID),
    ];
    const forecast = await replay(log, "--retries", "none", ...given({ a: EITHER, b: NUMBER }));
    expect(forecast).toMatchObject({ tools: [{ firstTries: 2, fixed: 1 }], neverCalled: ["b"], warnings: [] });
  });

  test("a request log has them", async () => {
    const call = { id: "c1", type: "function", function: { name: "a", arguments: '{"n":"1"}' } };
    const request = {
      tools: [{ type: "function", function: { name: "a", parameters: NUMBER } }],
      messages: [
        { role: "assistant", tool_calls: [call] },
        { role: "tool", tool_call_id: "c1", content: `Error: ${INVALID}` },
      ],
    };
    expect((await first([request])).rejected).toMatchObject([{ pattern: "n: expected number, got string", count: 1 }]);
  });

  test("one that does not compile only warns", async () => {
    const log = [...listing({ a: object({ n: { pattern: "(" } }) }), ...calling("a", { n: "1" }, INVALID)];
    const { tools, warnings } = await replay(log, ...given({ a: EITHER }));
    expect(tools[0].fixed).toBe(1);
    expect(warnings[0]).toContain("schema of a does not compile");
  });

  test("what the old server let pass counts for nothing", async () => {
    const log = [...listing({ a: NUMBER }), ...calling("a", { n: "1" })];
    expect(await first(log, ...given({ a: NUMBER }))).toMatchObject({ broken: 0, rejected: [] });
  });
});

test("an extra key prevents a fix only if the message names it", async () => {
  const args = { n: "1", extra: 1 };
  const lines = [rejected(args, INVALID), rejected(args, "Unrecognized key: 'extra'")];
  expect((await first(lines, ...given({ a: { ...EITHER, additionalProperties: false } }))).fixed).toBe(1);
});

test("arguments are checked whole; those that the log lacks or cut are unchecked", async () => {
  const lines = [worked({ n: `${"a".repeat(50_000)}!` }), worked(undefined), worked('{"n":"aa'), worked({ n: "a…" })];
  expect(await first(lines, ...given({ a: object({ n: { pattern: "^a+$" } }) }))).toMatchObject({
    broken: 1,
    unchecked: 3,
  });
});

test("a server's tool is matched in a transcript, and one that never worked is invented", async () => {
  const stdin = transcript("s", [
    ["mcp__shop__a", { n: "1" }],
    ["mcp__shop__get", {}, "No such tool available: mcp__shop__get", true],
    ["Read", {}],
  ]);
  expect(await json(["replay", "--where", "server=shop", ...given({ a: NUMBER })], { stdin })).toMatchObject({
    tools: [{ broken: 1 }],
    notInSchema: [{ tool: "mcp__shop__get", calls: 1, invented: true }],
  });
});

test("the counts of calls stay right past the values that are kept", async () => {
  const lines = times(1500, (index) => worked({ n: `v${index}` }));
  expect(await first(lines, ...given({ a: NUMBER }))).toMatchObject({ broken: 1500, rejected: [{ count: 1500 }] });
});

test.each([
  ["nothing breaks", [worked({ n: 1 })], 0],
  ["a call breaks", [worked({ n: "1" })], 1],
  ["a tool that worked is gone", [worked({ n: 1 }), worked({}, "b")], 1],
  ["nothing could be checked", [worked(undefined)], 3],
])("--fail-on-regression when %s", async (_, lines, code) => {
  const result = await cli(["replay", "--fail-on-regression", ...given({ a: NUMBER })], { stdin: jsonl(lines) });
  expect(result.code).toBe(code);
});

test("the table offers a replay only for a schema fault whose arguments are logged", async () => {
  const screen = async (args) => (await cli([], { stdin: jsonl(times(9, rejected(args, INVALID))), columns: 80 })).out;
  expect(await screen({ n: "1" })).toContain("first-try replay");
  expect(await screen(undefined)).not.toContain("first-try replay");
});
