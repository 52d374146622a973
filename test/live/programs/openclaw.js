import { call, lastIn, PROMPTS } from "../scenes.js";

const shell = (command) => call("exec", { command });

export default {
  packages: { openclaw: "2026.9.6" },
  isAgent: true,
  tools: {
    shell,
    plain: () => shell("true"),
    read: (path) => call("read", { path }),
    edit: (path, oldText, newText) => call("edit", { path, edits: [{ oldText, newText }] }),
    slow: () => call("exec", { command: "sleep 9", timeoutSeconds: 1 }),
    background: (command) => call("exec", { command, background: true }),
    poll: () =>
      call("process", ({ request }) => ({
        action: "poll",
        sessionId: lastIn(request, /\(session ([\w-]+)/g),
        timeout: 5000,
      })),
    mcp: (tool, args) => ({ ...call("tool_call", { id: `desk__${tool}`, args }), as: `desk__${tool}` }),
    forks: true,
  },
  skips: { "broken JSON": "it ends the run, and no call is logged" },
  limits: { local: { shows: { "a background command that is left alone": "ok" }, warning: /background/ } },
  async run({ url, key, project, desk, configure, start }) {
    const scripted = {
      baseUrl: `${url}/v1`,
      apiKey: key,
      api: "openai-completions",
      models: [{ id: "scripted", name: "scripted" }],
    };
    configure(".openclaw/openclaw.json", {
      update: { checkOnStart: false },
      models: { catalogRefresh: { enabled: false }, providers: { scripted } },
      agents: { defaults: { model: { primary: "scripted/scripted" }, workspace: project, skipBootstrap: true } },
      mcp: { servers: { desk: { command: desk[0], args: desk.slice(1) } } },
    });
    const quiet = ["OFFLINE", "NO_AUTO_UPDATE", "DISABLE_BONJOUR", "SKIP_CHANNELS", "SKIP_CRON"];
    const env = Object.fromEntries(quiet.map((name) => [`OPENCLAW_${name}`, "1"]));
    const agent = ["openclaw", "agent", "--local", "--agent", "main", "--message"];
    await start([...agent, PROMPTS.main], env);
    await start([...agent, PROMPTS.resumed], env);
  },
};
