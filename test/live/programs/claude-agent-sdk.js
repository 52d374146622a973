import { call } from "../scenes.js";

const write = (file) => call("Write", ({ project }) => ({ file_path: `${project}/${file}`, content: "new" }));

export default {
  packages: { "@anthropic-ai/claude-agent-sdk": "0.3.358", zod: "4.6.7" },
  tools: { refused: () => write("precious.txt"), approved: () => write("new.txt") },
  run: ({ app, url, key }) =>
    app("claude-agent-sdk.js", {
      ANTHROPIC_BASE_URL: url,
      ANTHROPIC_API_KEY: key,
      CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
      DISABLE_TELEMETRY: "1",
      DISABLE_AUTOUPDATER: "1",
    }),
};
