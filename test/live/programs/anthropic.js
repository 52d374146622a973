import { own } from "../app-tools.js";
import { call } from "../scenes.js";

export default {
  packages: { "@anthropic-ai/sdk": "1.25.0", "@modelcontextprotocol/sdk": "1.32.3", zod: "4.6.7" },
  tools: { ...own, mcp: call },
  skips: { "broken JSON": "a whole response has its arguments as an object" },
  run: ({ app }) => app("anthropic.js"),
};
