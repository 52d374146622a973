// A forecast from an old server's traffic, against what a new server then does. Both are the real MCP SDK.
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { InMemoryTransport } from "@modelcontextprotocol/sdk/inMemory.js";
import { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";
import { expect, test } from "vitest";
import * as zod3 from "zod/v3";
import * as zod4 from "zod/v4";
import { file, json, jsonl, times } from "../../support.js";

const oldTools = (z) => ({
  ticket: { priority: z.enum(["low", "high"]) },
  read: { path: z.string() },
  user: { id: z.string() },
  search: { query: z.string() },
});
const newTools = (z) => ({
  ticket: { priority: z.enum(["low", "high", "urgent"]) },
  read: { path: z.union([z.string(), z.array(z.string())]) },
  user: { id: z.string().uuid() },
  search: { query: z.string() },
});

/** What the model sends in each of twelve sessions, whichever server it meets. */
const sent = (session) => ({
  ticket: { priority: ["low", "urgent", "urgent", "medium"][session % 4] },
  read: { path: session % 3 ? "a.ts" : ["a.ts", "b.ts"] },
  user: { id: session % 2 ? "u7" : "0b9f3c1e-5d2a-4c7b-8e6f-1a2b3c4d5e6f" },
  search: { query: "cart", ...(session < 5 && { max_results: 3 }) },
});

async function traffic(tools, session) {
  const server = new McpServer({ name: "shop", version: "1" });
  for (const [name, inputSchema] of Object.entries(tools)) {
    server.registerTool(name, { inputSchema }, () => ({ content: [{ type: "text", text: "done" }] }));
  }
  const [ends, log] = [InMemoryTransport.createLinkedPair(), []];
  for (const end of ends) end.onmessage = (message) => log.push(message);
  const client = new Client({ name: "agent", version: "1" });
  await Promise.all([server.connect(ends[0]), client.connect(ends[1])]);
  const list = await client.listTools();
  for (const [name, args] of Object.entries(sent(session))) await client.callTool({ name, arguments: args });
  await client.close();
  return { list, log };
}

async function run(tools) {
  const sessions = await Promise.all(times(12, (session) => traffic(tools, session)));
  return {
    list: file(JSON.stringify(sessions[0].list), "tools.json"),
    stdin: jsonl(sessions.flatMap(({ log }) => log)),
  };
}

const column = ({ tools }, key) => Object.fromEntries(tools.map((row) => [row.tool, row[key]]));

test.each([
  ["zod 3", zod3],
  ["zod 4", zod4],
])("with %s, the forecast is what the new server does", async (_, z) => {
  const [before, after] = [await run(oldTools(z)), await run(newTools(z))];
  const forecast = await json(["replay", "--schema", after.list], before);
  expect(column(forecast, "successes")).toEqual({ ticket: 3, read: 8, user: 12, search: 12 });
  expect(column(forecast, "predicted")).toEqual({ ticket: 9, read: 12, user: 6, search: 12 });
  expect(column(await json([], after), "successes")).toEqual(column(forecast, "predicted"));
  expect(column(forecast, "undeclared").search).toEqual([{ key: "max_results", count: 5 }]);
  expect(column(forecast, "rejected").ticket).toMatchObject([{ values: [{ value: "medium", count: 3, wouldFix: 3 }] }]);
  expect(forecast.warnings).toEqual([]);
});
