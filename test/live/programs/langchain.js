import { approvals, own } from "../app-tools.js";
import { call } from "../scenes.js";

export default {
  packages: {
    langchain: "1.6.7",
    "@langchain/openai": "1.8.5",
    "@langchain/core": "1.5.1",
    "@langchain/mcp-adapters": "2.0.3",
    zod: "4.6.7",
  },
  tools: { ...own, ...approvals, mcp: call },
  run: ({ app }) => app("langchain.js"),
};
