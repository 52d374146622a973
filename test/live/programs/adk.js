import { approvals, own } from "../app-tools.js";
import { call } from "../scenes.js";

export default {
  packages: { "@google/adk": "2.0.0", "@modelcontextprotocol/sdk": "1.32.3", zod: "4.6.7" },
  tools: { ...own, ...approvals, mcp: call },
  skips: { "broken JSON": "Gemini's API sends arguments as an object" },
  // An unknown tool is reported in an event that has no content.
  limits: { "contents.json": { shows: { "an unknown tool": "noResult" } } },
  run: ({ app, url }) => app("adk.js", { GOOGLE_GEMINI_BASE_URL: url }),
};
