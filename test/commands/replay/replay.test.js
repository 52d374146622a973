import { describe, expect, test } from "vitest";
import { cli, file, json, jsonl, times, transcript } from "../../support.js";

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
    [{ type: "STRING" }, /schema of a does not compile/],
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
    const log = [...listing({ a: object({ n: { type: "STRING" } }) }), ...calling("a", { n: "1" }, INVALID)];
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

describe("a gate that can be trusted", () => {
  const TEXT = { type: "string" };
  const gated = async (lines, schemas, ...more) => {
    const { code, out, err } = await cli(["replay", "--fail-on-regression", "--json", ...given(schemas), ...more], {
      stdin: jsonl(lines),
    });
    return { code, err, ...JSON.parse(out || "{}") };
  };
  const after = (old, ...calls) => [...listing({ a: old }), ...calls.flatMap((call) => calling("a", ...[call].flat()))];

  test("a retry that worked is checked too, and is not in the prediction", async () => {
    const lines = after(object({ n: { enum: [1, 2] } }), [{ n: 3 }, INVALID], { n: 2 });
    expect(await gated(lines, { a: object({ n: { enum: [1] } }) })).toMatchObject({
      code: 1,
      tools: [{ broken: 0, brokenRetries: 1, predicted: 0 }],
    });
  });

  test("a coerced value is tolerated in its own call alone", async () => {
    const { tools } = await gated(after(NUMBER, { n: "5" }, { n: 7 }), { a: object({ n: { type: "boolean" } }) });
    expect(tools[0].broken).toBe(1);
  });

  test("a fault that the server let pass elsewhere is still fixed where the message names it", async () => {
    const { tools } = await gated(after(NUMBER, { n: "5" }, [{ n: "many" }, INVALID]), { a: EITHER });
    expect(tools[0].fixed).toBe(1);
  });

  test.each([
    ["renamed", object({ m: TEXT }), [{ key: "e", count: 1 }]],
    [
      "renamed in an open object",
      object({ e: object({ m: TEXT }, { additionalProperties: true }) }),
      [{ key: "e.n", count: 1 }],
    ],
    ["now one key of a map", object({ e: { additionalProperties: TEXT } }), []],
  ])("a key that is %s", async (_, schema, dropped) => {
    const lines = after(object({ e: object({ n: TEXT }) }), { e: { n: "x", never: "y" } });
    const { code, tools } = await gated(lines, { a: schema });
    expect([code, tools[0].dropped]).toEqual([dropped.length, dropped]);
  });

  test("a key that one branch of a union has lost is dropped, though another branch has it", async () => {
    const branch = (kind, key) => object({ kind: { const: kind }, [key]: TEXT });
    const union = (key) => object({ e: { oneOf: [branch("file", "name"), branch("link", key)] } });
    const dropped = async (kind) =>
      (await gated(after(union("name"), { e: { kind, name: "x" } }), { a: union("url") })).tools[0].dropped;
    expect([await dropped("link"), await dropped("file")]).toEqual([[{ key: "e.name", count: 1 }], []]);
  });

  test.each([
    [{ multipleOf: 0.01 }, 19.99, 19.995],
    [{ format: "uri" }, "https://example.com/Zürich?a[]=1", "example"],
    [{ format: "time" }, "10:30:00", "half past ten"],
    [{ format: "date-time", pattern: "^\\d{4}-" }, "2026-11-09T10:00", "Monday"],
  ])("%j is no stricter than zod", async (n, good, bad) => {
    const codes = [good, bad].map(async (value) => (await gated([worked({ n: value })], { a: object({ n }) })).code);
    expect(await Promise.all(codes)).toEqual([0, 1]);
  });

  test("a value that the log cut hides no other fault", async () => {
    const schema = (more) => ({ a: object({ n: { maxLength: 3 } }, more) });
    expect((await gated([worked({ n: "loading…" })], schema())).code).toBe(3);
    expect((await gated([worked({ n: "loading…" })], schema({ required: ["m"] }))).code).toBe(1);
  });

  test("with over half unchecked, it is undecided", async () => {
    const code = async (blind) => (await gated([worked({}), ...times(blind, worked(undefined))], { a: NUMBER })).code;
    expect([await code(1), await code(2)]).toEqual([0, 3]);
  });

  test("an odd schema or pattern stops no other", async () => {
    const { code, warnings } = await gated([worked({ n: "x" })], {
      a: object({ n: { pattern: "(?i)x" } }),
      idle: { type: "OBJECT" },
    });
    expect([code, warnings.join(" ")]).toEqual([
      0,
      expect.stringMatching(/a has a pattern.*idle, which was never called/),
    ]);
  });

  test("a check that would never end leaves its call unchecked", async () => {
    const { tools } = await gated([worked({ n: `${"a".repeat(80)}!` })], {
      a: object({ n: { pattern: "^(a+\\s?)*$" } }),
    });
    expect(tools[0].unchecked).toBe(1);
  });

  test("SERVER_x is x, unless the log has x itself", async () => {
    const lines = [worked({}, "desk_find"), worked({}, "find")];
    expect((await gated(lines, { find: NUMBER })).notInSchema).toMatchObject([{ tool: "desk_find" }]);
    expect(await gated(lines, { find: NUMBER, add: NUMBER }, "--tool", "desk_*")).toMatchObject({
      code: 0,
      neverCalled: ["add"],
    });
  });

  test("of a hundred tools, the one that breaks is the first row, and the rest are folded", async () => {
    const names = times(100, (index) => `t${index}`);
    const schemas = { ...Object.fromEntries(names.map((name) => [name, NUMBER])), t56: object({ n: TEXT }) };
    const { out } = await cli(["replay", ...given(schemas)], {
      stdin: jsonl(names.map((name) => worked({ n: 1 }, name))),
    });
    expect(out.split("\n")[2]).toMatch(/^t56 /);
    expect(out).toContain("and 91 more");
  });

  test("a list of tools that is given as a log is taken for a forgotten flag", async () => {
    const { code, err } = await cli(["replay", "fixtures/calls.jsonl", "fixtures/tools.json"]);
    expect([code, err]).toEqual([
      2,
      expect.stringContaining("replay fixtures/calls.jsonl --schema fixtures/tools.json"),
    ]);
  });
});
