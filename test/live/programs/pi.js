import { call, PROMPTS } from "../scenes.js";

const shell = (command) => call("bash", { command });

export default {
  packages: { "@earendil-works/pi-coding-agent": "1.10.0" },
  isAgent: true,
  tools: {
    shell,
    plain: () => shell("true"),
    read: (path) => call("read", { path }),
    edit: (path, oldText, newText) => call("edit", { path, edits: [{ oldText, newText }] }),
    slow: () => call("bash", { command: "sleep 9", timeout: 1 }),
    mcp: (tool, args) => ({
      ...call("codemode", { code: `try { return await tools.mcp__desk__${tool}(${JSON.stringify(args)}) } catch {}` }),
      as: `mcp__desk__${tool}`,
      within: "codemode",
    }),
    forks: true,
  },
  async run({ url, key, desk, configure, start }) {
    const scripted = { baseUrl: `${url}/v1`, api: "openai-completions", apiKey: key, models: [{ id: "scripted" }] };
    configure(".pi/agent/models.json", { providers: { scripted } });
    configure(".pi/agent/mcp.json", { mcpServers: { desk: { command: desk[0], args: desk.slice(1) } } });
    const env = { PI_OFFLINE: "1", PI_SKIP_VERSION_CHECK: "1", PI_TELEMETRY: "0" };
    const pi = ["pi", "--print", "--provider", "scripted", "--model", "scripted"];
    await start([...pi, "--session-id", "first", PROMPTS.main], env);
    await start([...pi, "--fork", "first", PROMPTS.resumed], env);
  },
};
