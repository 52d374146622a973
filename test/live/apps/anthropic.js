import Anthropic from "@anthropic-ai/sdk";
import { mcpTools } from "@anthropic-ai/sdk/helpers/beta/mcp";
import { betaZodTool } from "@anthropic-ai/sdk/helpers/beta/zod";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { desk, key, loggingFetch, prompt, save, TOOLS, url } from "./app.js";

const mcp = new Client({ name: "clerk", version: "1.0.0" });
await mcp.connect(new StdioClientTransport(desk));
const own = TOOLS.map(({ name, description, schema, run }) =>
  betaZodTool({ name, description, inputSchema: schema, run }),
);
const runner = new Anthropic({ baseURL: url, apiKey: key, fetch: loggingFetch }).beta.messages.toolRunner({
  model: "scripted",
  max_tokens: 99,
  messages: [{ role: "user", content: prompt }],
  tools: [...own, ...mcpTools((await mcp.listTools()).tools, mcp)],
});
await runner.runUntilDone();
await save("messages.json", runner.params.messages);
await mcp.close();
