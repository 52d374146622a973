import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { desk, recorded } from "./app.js";
import { relay } from "./mcp-client.js";

const client = new Client({ name: "clerk", version: "1.0.0" });
await relay(client, new StdioClientTransport(recorded(desk)), (call) =>
  client.callTool(call, undefined, { timeout: 1000 }),
);
