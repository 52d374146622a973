import { own } from "../app-tools.js";
import { call } from "../scenes.js";

// The stream holds this error as an Error, whose message JSON leaves out.
const NO_MESSAGE = { shows: { "broken JSON": "error" } };

export default {
  packages: { "@mastra/core": "1.85.0", "@mastra/mcp": "2.11.0", zod: "4.6.7" },
  tools: { ...own, mcp: (tool, args) => call(`desk_${tool}`, args) },
  limits: { "stream.json": NO_MESSAGE, "stream.jsonl": NO_MESSAGE },
  run: ({ app }) => app("mastra.js", { MASTRA_TELEMETRY_DISABLED: "1" }),
};
