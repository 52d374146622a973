import { call, lastIn, PROMPTS } from "../scenes.js";

const shell = (command) => call("bash", { command, description: "Run it" });

export default {
  packages: { "@github/copilot": "1.0.102" },
  isAgent: true,
  tools: {
    shell,
    plain: () => shell("true"),
    read: (file) => call("view", ({ project }) => ({ path: `${project}/${file}` })),
    edit: (file, old_str, new_str) => call("edit", ({ project }) => ({ path: `${project}/${file}`, old_str, new_str })),
    refused: () => shell("touch forbidden"),
    slow: () => call("desk-watch_ticket", { id: "T-1" }),
    background: (command) => call("bash", { command, description: "Run it", mode: "async" }),
    poll: () =>
      call("read_bash", ({ request }) => ({ shellId: lastIn(request, /background with shellId: (\w+)/g), delay: 4 })),
    subagent: (prompt) =>
      call("task", { description: "Search", prompt, agent_type: "general-purpose", name: "searcher", mode: "sync" }),
    mcp: (tool, args) => call(`desk-${tool}`, args),
    forks: true,
  },
  async run({ url, key, desk, configure, start }) {
    configure(".copilot/mcp-config.json", {
      mcpServers: { desk: { command: desk[0], args: desk.slice(1), tools: ["*"], timeout: 2000 } },
    });
    const env = {
      COPILOT_PROVIDER_BASE_URL: `${url}/v1`,
      COPILOT_PROVIDER_API_KEY: key,
      COPILOT_MODEL: "scripted",
      COPILOT_OFFLINE: "true",
      COPILOT_AUTO_UPDATE: "false",
    };
    const copilot = [
      "copilot",
      "--disable-builtin-mcps",
      "--disable-client-telemetry",
      "--allow-all-tools",
      "--deny-tool=shell(touch)",
    ];
    await start([...copilot, "--prompt", PROMPTS.main], env);
    await start([...copilot, "--continue", "--prompt", PROMPTS.resumed], env);
  },
};
