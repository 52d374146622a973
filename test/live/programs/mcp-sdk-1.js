import { slow } from "../app-tools.js";
import { call } from "../scenes.js";

export default {
  packages: { "@modelcontextprotocol/sdk": "1.32.3", zod: "4.6.7" },
  tools: { slow, mcp: call },
  run: ({ app }) => app("mcp-sdk-1.js"),
};
