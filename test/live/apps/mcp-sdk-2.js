import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { recorded } from "./app.js";
import { relay } from "./mcp-client.js";

const client = new Client(
  { name: "clerk", version: "1.0.0" },
  { versionNegotiation: { mode: "auto" }, capabilities: { elicitation: { form: {} } } },
);
// Nobody is there to answer, so a call that asks for input is never sent again.
client.setRequestHandler("elicitation/create", () => Promise.reject(new Error("nobody is here")));
const transport = new StdioClientTransport(
  recorded({ command: process.execPath, args: [`${import.meta.dirname}/desk-2.js`] }),
);
await relay(client, transport, (call) => client.callTool(call, { timeout: 1000 }));
