import { call, PROMPTS } from "../scenes.js";

const shell = (command) => call("run_shell_command", { command });

const LATE_EXIT = { shows: { "a background command that is left alone": "ok" }, warning: /background/ };

export default {
  packages: { "@qwen-code/qwen-code": "0.24.4" },
  isAgent: true,
  tools: {
    shell,
    plain: () => shell("true"),
    read: (file) => call("read_file", ({ project }) => ({ file_path: `${project}/${file}` })),
    edit: (file, old_string, new_string) =>
      call("edit", ({ project }) => ({ file_path: `${project}/${file}`, old_string, new_string })),
    refused: () => shell("touch forbidden"),
    slow: () => call("run_shell_command", { command: "tail -f /dev/null", timeout: 1000 }),
    background: (command) => call("run_shell_command", { command: `sh -c '${command}'`, is_background: true }),
    subagent: (prompt) =>
      call("agent", { description: "Search", prompt, subagent_type: "general-purpose", run_in_background: false }),
    mcp: (tool, args) => ({
      ...call("tool_call", { name: `mcp__desk__${tool}`, arguments: args }),
      as: `mcp__desk__${tool}`,
    }),
    forks: true,
  },
  limits: { local: LATE_EXIT, "stream.jsonl": LATE_EXIT },
  async run({ url, key, desk, configure, start }) {
    configure(".qwen/settings.json", {
      general: { enableAutoUpdate: false },
      privacy: { usageStatisticsEnabled: false },
      security: { auth: { selectedType: "openai" } },
      memory: { enableManagedAutoMemory: false, enableManagedAutoDream: false },
      permissions: { deny: ["Bash(touch *)"] },
      mcpServers: { desk: { command: desk[0], args: desk.slice(1) } },
    });
    const env = {
      OPENAI_BASE_URL: `${url}/v1`,
      OPENAI_API_KEY: key,
      OPENAI_MODEL: "scripted",
      QWEN_TELEMETRY_ENABLED: "false",
      QWEN_CODE_DISABLE_PRECONNECT: "1",
    };
    const qwen = ["qwen", "--yolo", "--output-format", "stream-json"];
    await start([...qwen, "--prompt", PROMPTS.main], env, "stream.jsonl");
    await start([...qwen, "--continue", "--fork-session", "--prompt", PROMPTS.resumed], env, "stream.jsonl");
  },
};
