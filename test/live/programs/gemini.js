import { call, PROMPTS } from "../scenes.js";

const shell = (command) => call("run_shell_command", { command });

export default {
  packages: { "@google/gemini-cli": "0.72.0" },
  isAgent: true,
  tools: {
    shell,
    plain: () => shell("true"),
    read: (file_path) => call("read_file", { file_path }),
    edit: (file_path, old_string, new_string) =>
      call("replace", { file_path, instruction: "Edit", old_string, new_string }),
    refused: () => shell("touch forbidden"),
    slow: () => shell("sleep 9"),
    background: (command) => call("run_shell_command", { command, is_background: true }),
    poll: () => [shell("sleep 2"), call("list_background_processes", {})],
    subagent: (prompt) => call("invoke_agent", { agent_name: "generalist", prompt }),
    finish: () => call("complete_task", { result: { response: "Found them." } }),
    blocked: () => shell('echo "$(date)"'),
    mcp: (tool, args) => call(`mcp_desk_${tool}`, args),
    forks: true,
  },
  skips: { "broken JSON": "Gemini's API sends arguments as an object" },
  limits: { local: { shows: { "a background command that is left alone": "ok" }, warning: /background/ } },
  async run({ url, key, desk, configure, start }) {
    configure(".gemini/settings.json", {
      general: { enableAutoUpdate: false },
      model: { disableLoopDetection: true },
      privacy: { usageStatisticsEnabled: false },
      security: { auth: { selectedType: "gemini-api-key" }, folderTrust: { enabled: false } },
      tools: { shell: { inactivityTimeout: 4 } },
      mcpServers: { desk: { command: desk[0], args: desk.slice(1) } },
    });
    configure(
      ".gemini/policies/deny.toml",
      '[[rule]]\ntoolName = "run_shell_command"\ncommandPrefix = "touch"\ndecision = "deny"\npriority = 999\n',
    );
    // With --yolo it would not block a command substitution.
    configure(".gemini/policies/allow.toml", '[[rule]]\ntoolName = "*"\ndecision = "allow"\npriority = 500\n');
    const env = { GOOGLE_GEMINI_BASE_URL: url, GEMINI_API_KEY: key };
    const gemini = ["gemini", "--model", "gemini-2.5-pro"];
    await start([...gemini, "--prompt", PROMPTS.main], env);
    await start([...gemini, "--resume", "latest", "--prompt", PROMPTS.resumed], env);
  },
};
