import { Agent } from "@mastra/core/agent";
import { createTool } from "@mastra/core/tools";
import { MCPClient } from "@mastra/mcp";
import { append, desk, key, prompt, save, TOOLS, url } from "./app.js";

const mcp = new MCPClient({ servers: { desk } });
const own = TOOLS.map(({ name, description, schema, run }) => [
  name,
  createTool({ id: name, description, inputSchema: schema, execute: run }),
]);
const agent = new Agent({
  id: "clerk",
  name: "Clerk",
  instructions: "Help.",
  model: { id: "scripted/scripted", url: `${url}/v1`, apiKey: key },
  tools: { ...Object.fromEntries(own), ...(await mcp.listTools()) },
});

const stream = await agent.stream(prompt, { maxSteps: 99 });
const parts = await Array.fromAsync(stream.fullStream);
for (const part of parts) append("stream.jsonl", part);
await save("stream.json", parts);
const result = await stream.getFullOutput();
await save("result.json", result);
await save("steps.json", result.steps);
await save("messages.json", result.messages);
await mcp.disconnect();
