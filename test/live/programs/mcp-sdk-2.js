import { slow } from "../app-tools.js";
import { call } from "../scenes.js";

export default {
  packages: { "@modelcontextprotocol/server": "2.6.0", "@modelcontextprotocol/client": "2.6.0", zod: "4.6.7" },
  tools: { slow, mcp: call, asks: () => call("purge_tickets", {}) },
  run: ({ app }) => app("mcp-sdk-2.js"),
};
