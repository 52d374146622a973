// The recording recipes, pasted from the manual into a program, and the report on what they log.
import { execFileSync, spawnSync } from "node:child_process";
import { symlinkSync } from "node:fs";
import { join, resolve } from "node:path";
import { expect, test } from "vitest";
import { BIN, counts, folder, json } from "../support.js";
import { blocks, installed } from "./manual.js";

const [HTTP, AGENT] = blocks("docs/recording.md", "ts");
const [PYTHON] = blocks("docs/recording.md", "python");

/** The model's responses, each a batch of calls. Reading "gone" fails. */
const RESPONSES = [
  [["read", {}]], // a first try, rejected
  [["read", { path: "gone" }]], // a retry, which fails
  [
    ["read", { path: "a" }], // a retry
    ["read", { path: "b" }], // only one failure was open, so a first try
  ],
  [
    ["read", { path: "gone" }], // a first try, which fails
    ["read", { path: "c" }], // in the same batch, so a first try too
  ],
  [["raed", { path: "d" }]],
];

async function expectTheReport(log) {
  const report = await json(["explain", "read", log]);
  expect(report.tools[0]).toMatchObject({ failedRetries: 1, failures: { args: 1, error: 1 } });
  expect(report.tools[0].causes.find(({ kind }) => kind === "args")).toMatchObject({
    pattern: "path: required but missing",
    conversations: 1,
    recovered: 1,
    changes: expect.arrayContaining([{ key: "path", change: "added", count: 1 }]),
  });
  const all = await json([log, "--since", "2020-01-01"]);
  expect(counts(all)).toEqual({ read: "2/4 +2", raed: "0/1 +0" });
  expect(all.tools[1].failures).toEqual({ args: 0, error: 1, useful: 0 });
}

/** Compiles the recipe under --strict, and runs main.js beside it. */
function runWith(recipe, files) {
  const cwd = folder({ "recipe.ts": recipe, "package.json": '{ "type": "module" }', ...files });
  symlinkSync(resolve("node_modules"), join(cwd, "node_modules"));
  const flags = "recipe.ts --strict --skipLibCheck --module nodenext --target es2022 --types node".split(" ");
  expect(spawnSync("node_modules/.bin/tsc", flags, { cwd, encoding: "utf8" })).toMatchObject({ status: 0, stdout: "" });
  execFileSync(process.execPath, ["main.js", JSON.stringify(RESPONSES)], { cwd });
  return cwd;
}

test("each recipe is under 30 lines", () => {
  for (const recipe of [AGENT, PYTHON, SERVER]) expect(recipe.match(/\n/g).length).toBeLessThan(30);
});

test("a TypeScript agent", async () => {
  const cwd = runWith(AGENT, {
    "main.js": `
      import * as z from "zod";
      import { toolRunner } from "./recipe.js";
      const run = ({ path }) => { if (path === "gone") throw new Error("no such file"); return path; };
      const runTools = toolRunner(new Map([["read", { schema: z.object({ path: z.string() }), run }]]), "c1");
      for (const calls of JSON.parse(process.argv[2]))
        await runTools(calls.map(([name, args]) => ({ name, arguments: JSON.stringify(args) })));`,
  });
  await expectTheReport(join(cwd, "calls.jsonl"));
});

test.runIf(installed("python3")).each(["def", "async def"])("a Python agent, whose tool is a %s", async (keyword) => {
  const main = `
import asyncio, sys
${keyword} read(path):
    if path == "gone":
        raise OSError("no such file")
    return path
open_failures = []
for calls in json.loads(sys.argv[1]):
    asyncio.run(run_tools({"read": read}, [(name, json.dumps(args)) for name, args in calls], "c1", open_failures))`;
  const cwd = folder({ "main.py": PYTHON + main });
  execFileSync("python3", ["main.py", JSON.stringify(RESPONSES)], { cwd });
  await expectTheReport(join(cwd, "calls.jsonl"));
});

/** An MCP server with the tool `read`. It answers only once the whole batch has come, so that its calls overlap on any machine. */
const SERVER = `
  import { McpServer } from "@modelcontextprotocol/server";
  import * as z from "zod";
  const waiting = [];
  export function makeServer() {
    const server = new McpServer({ name: "files", version: "1" });
    server.registerTool("read", { inputSchema: z.object({ path: z.string(), batch: z.number() }) }, async ({ path, batch }) => {
      await new Promise((go) => waiting.push(go) === batch && waiting.splice(0).forEach((one) => one()));
      if (path === "gone") throw new Error("no such file");
      return { content: [{ type: "text", text: path }] };
    });
    return server;
  }`;

const client = (imports, transport) => `
  import { Client } from "@modelcontextprotocol/client";
  ${imports}
  const client = new Client({ name: "agent", version: "1" });
  await client.connect(${transport});
  for (const calls of JSON.parse(process.argv[2]))
    await Promise.allSettled(calls.map(([name, args]) => client.callTool({ name, arguments: { ...args, batch: calls.length } })));
  await client.close();`;

test("an MCP server behind record, started by the manual's settings", async () => {
  const { args } = JSON.parse(blocks("docs/recording.md", "json")[0]).mcpServers.shop;
  const words = args.map(
    (word) => ({ "/srv/mcp-logs": "logs", python: process.execPath, "server.py": "stdio.js" })[word] ?? word,
  );
  const cwd = runWith("", {
    "server.js": SERVER,
    "stdio.js": `
      import { serveStdio } from "@modelcontextprotocol/server/stdio";
      import { makeServer } from "./server.js";
      serveStdio(makeServer);`,
    "main.js": client(
      'import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";',
      `new StdioClientTransport(${JSON.stringify({ command: process.execPath, args: [BIN, ...words] })})`,
    ),
  });
  await expectTheReport(join(cwd, "logs"));
});

test("a stateless MCP server over HTTP, whose calls each have a file of their own", async () => {
  const cwd = runWith(HTTP, {
    "server.js": SERVER,
    "main.js": client(
      `import { StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
      import { createMcpHandler } from "@modelcontextprotocol/server";
      import { recorded } from "./recipe.js";
      import { makeServer } from "./server.js";
      const serve = recorded(createMcpHandler(makeServer).fetch);`,
      'new StreamableHTTPClientTransport(new URL("http://localhost/mcp"), { fetch: (url, init) => serve(new Request(url, init)) })',
    ),
  });
  const report = await json([join(cwd, "mcp-logs")]);
  // Calls that are sent together arrive in any order, so the exact number of retries varies.
  expect([report.totals.calls, report.totals.retries > 0, counts(report).raed]).toEqual([7, true, "0/1 +0"]);
});
