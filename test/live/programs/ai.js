import { approvals, own } from "../app-tools.js";
import { call } from "../scenes.js";

export default {
  packages: { ai: "7.1.5", "@ai-sdk/openai-compatible": "3.0.103", "@ai-sdk/mcp": "2.0.108", zod: "4.6.7" },
  tools: { ...own, ...approvals, mcp: call },
  limits: { "requests.jsonl": { shows: { "an MCP tool that throws": "ok" }, warning: /isError/ } },
  run: ({ app }) => app("ai.js"),
};
