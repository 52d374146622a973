import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { projectOf } from "../../src/core/labels.ts";
import { analyze, compare } from "../../src/index.ts";
import { cli, counts, folder, json, jsonl, rowsOf, tries } from "../support.js";

const labelled = (calls, labels) => calls.map((call) => ({ ...call, ...labels }));
const LOG = [
  ...labelled(tries("a", 4, 40), { prompt: { version: 1 }, team: "red" }),
  ...labelled(tries("a", 36, 40), { prompt: { version: 2 }, team: "blue" }),
  ...tries("a", 1, 1),
];

test("--by groups by a key of one's own, nested or not", async () => {
  expect(await rowsOf(LOG, "--by", "team")).toEqual({ "a red": "4/40 +0", "a blue": "36/40 +0", a: "1/1 +0" });
  expect(counts(await analyze(LOG, { by: "prompt.version" }))).toEqual({
    "a 1": "4/40 +0",
    "a 2": "36/40 +0",
    a: "1/1 +0",
  });
});

test("every --where must hold, and the other calls are filtered", async () => {
  const report = await analyze(LOG, { where: ["team=*e*", "prompt.version=2"] });
  expect([counts(report), report.excluded.filtered, report.rule.where]).toEqual([
    { a: "36/40 +0" },
    41,
    ["team=*e*", "prompt.version=2"],
  ]);
});

test("--split compares two values", async () => {
  const { tools } = await json(["compare", "--split", "team=red,blue"], { stdin: jsonl(LOG) });
  expect(tools).toMatchObject([
    { before: { successes: 4, firstTries: 40 }, after: { successes: 36, firstTries: 40 }, change: "better" },
  ]);
  expect(await cli(["compare", "--split", "team=red,bleu"], { stdin: jsonl(LOG) })).toMatchObject({
    code: 3,
    err: expect.stringContaining("team=bleu"),
  });
});

test.each([[["--by", "taem"]], [["--where", "taem=red"]], [["compare", "--split", "taem=red,blue"]]])(
  "%j is exit 2, with the nearest keys",
  async (args) => {
    expect(await cli(args, { stdin: jsonl(LOG) })).toMatchObject({
      code: 2,
      err: expect.stringContaining("are: team"),
    });
  },
);

test("a built-in label that no call has is no error", async () => {
  expect(await rowsOf(LOG, "--by", "project")).toEqual({ a: "41/81 +0" });
});

test.each([
  ["/srv/shop", "shop"],
  ["/srv/shop/", "shop"],
  ["/srv/shop/.worktrees/2/web", "shop"],
  ["/srv/shop/.claude/worktrees/fix", "shop"],
  ["/srv/shop.worktrees/fix", "shop"],
  ["/srv/shop-worktrees/fix", "shop"],
  ["/home/me/.codex/worktrees/7f3a/shop", "shop"],
  ["/srv/worktrees/shop/feat/login", "shop"],
  ["C:\\worktrees\\shop\\fix", "shop"],
  ["/srv/worktrees/shop", "shop"],
  ["C:\\code\\shop", "shop"],
  ["/", undefined],
])("the project of %s is %s", (directory, project) => {
  expect(projectOf(directory)).toBe(project);
});

test("a transcript gives its project, agent and server, and export keeps them", async () => {
  const entry = (type, cwd, block) => ({ type, sessionId: "s", cwd, message: { content: [block] } });
  const stdin = jsonl([
    entry("user", "/srv/shop", { type: "text", text: "Go." }),
    entry("assistant", "/srv/shop/web", { type: "tool_use", id: "1", name: "mcp__stock__find", input: {} }),
    entry("user", "/srv/shop/web", { type: "tool_result", tool_use_id: "1", content: "" }),
  ]);
  const exported = (await cli(["export"], { stdin })).out;
  for (const [by, group] of Object.entries({ project: "shop", agent: "claude", server: "stock" })) {
    for (const log of [stdin, exported]) expect((await json(["--by", by], { stdin: log })).tools[0].group).toBe(group);
  }
});

test("Gemini's project is its folder, MCP traffic names its server, and a span has its resource's attributes", async () => {
  const group = async (args, stdin) => (await json(args, { stdin })).tools[0].group;
  const chat = readFileSync("fixtures/formats/gemini/chat.json");
  expect(await group([folder({ "shop/chats/a.json": chat }), "--by", "project"])).toBe("shop");
  expect(await group([folder({ [`${"0f".repeat(32)}/chats/a.json`]: chat }), "--by", "project"])).toBe(null);
  const traffic = [
    { id: 0, method: "initialize" },
    { id: 0, result: { serverInfo: { name: "stock" } } },
    { id: 1, method: "tools/call", params: { name: "find" } },
    { id: 1, result: { content: [] } },
  ];
  expect(await group(["--by", "server"], jsonl(traffic.map((message) => ({ jsonrpc: "2.0", ...message }))))).toBe(
    "stock",
  );
  const attributes = (key, stringValue) => [{ key, value: { stringValue } }];
  const spans = [{ traceId: "t", spanId: "s", attributes: attributes("ai.toolCall.name", "find") }];
  const trace = {
    resourceSpans: [{ resource: { attributes: attributes("service.version", "1.2") }, scopeSpans: [{ spans }] }],
  };
  expect(await group(["--by", "service.version"], jsonl([trace]))).toBe("1.2");
});

test("a saved report that names an unknown format opens", async () => {
  const report = await analyze(LOG);
  const later = {
    ...report,
    rule: { ...report.rule, from: "acme" },
    sources: [{ file: "a", format: "acme", retries: "logged" }],
  };
  expect(compare(later, report).tools[0].change).toBe("unclear");
});
