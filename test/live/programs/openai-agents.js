import { approvals, own, slow } from "../app-tools.js";
import { call } from "../scenes.js";

// It hides the text of its own tools' errors, and drops the flag of an MCP server's.
const LIMITS = { shows: { "bad arguments": "error", "an MCP tool that throws": "ok" }, warning: /isError/ };

export default {
  packages: { "@openai/agents": "0.20.0", zod: "4.6.7" },
  tools: { ...own, ...approvals, slow, mcp: call },
  limits: { "history.json": LIMITS, "new-items.json": LIMITS },
  run: ({ app }) => app("openai-agents.js"),
};
