import { join } from "node:path";
import { call, PROMPTS } from "../scenes.js";

const shell = (command) => call("Bash", { command });

export default {
  packages: { "@anthropic-ai/claude-code": "2.1.358" },
  isAgent: true,
  tools: {
    shell,
    plain: () => shell("true"),
    read: (file_path) => call("Read", { file_path }),
    edit: (file_path, old_string, new_string) => call("Edit", { file_path, old_string, new_string }),
    refused: () => shell("touch forbidden"),
    // A command that outruns its timeout is moved to the background, so only an MCP call can time out.
    slow: () => call("mcp__desk__watch_ticket", { id: "T-1" }),
    background: (command) => call("Bash", { command, run_in_background: true }),
    subagent: (prompt) =>
      call("Agent", { description: "Search", prompt, subagent_type: "general-purpose", run_in_background: false }),
    mcp: (tool, args) => call(`mcp__desk__${tool}`, args),
    forks: true,
  },
  async run({ url, key, home, desk, configure, start }) {
    configure("mcp.json", { mcpServers: { desk: { command: desk[0], args: desk.slice(1) } } });
    const env = {
      ANTHROPIC_BASE_URL: url,
      ANTHROPIC_API_KEY: key,
      CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
      DISABLE_TELEMETRY: "1",
      DISABLE_AUTOUPDATER: "1",
      MCP_TOOL_TIMEOUT: "1500",
    };
    const flags = [
      ...["--output-format", "stream-json", "--verbose", "--mcp-config", join(home, "mcp.json")],
      ...[
        "--permission-mode",
        "dontAsk",
        "--allowedTools",
        "Bash,Read,Edit,Agent,mcp__desk",
        "--disallowedTools",
        "Bash(touch *)",
      ],
    ];
    await start(["claude", "-p", PROMPTS.main, ...flags], env, "stream.jsonl");
    await start(["claude", "-p", PROMPTS.resumed, "--continue", "--fork-session", ...flags], env, "stream.jsonl");
  },
};
