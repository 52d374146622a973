import { readFileSync } from "node:fs";
import { call, lastIn, PROMPTS } from "../scenes.js";

const shell = (command) => call("bash", { command });

const NO_SUBAGENT = { threads: ["main"], warning: /subagents/ };

export default {
  packages: { "opencode-ai": "1.19.5" },
  isAgent: true,
  tools: {
    shell,
    plain: () => shell("true"),
    read: (filePath) => call("read", { filePath }),
    edit: (filePath, oldString, newString) => call("edit", { filePath, oldString, newString }),
    refused: () => shell("touch forbidden"),
    slow: () => call("bash", { command: "sleep 9", timeout: 1000 }),
    subagent: (prompt) => call("task", { description: "Search", prompt, subagent_type: "general" }),
    mcp: (tool, args) => call(`desk_${tool}`, args),
    forks: true,
  },
  limits: { "stream.jsonl": NO_SUBAGENT, "exports.json": NO_SUBAGENT },
  async run({ url, key, desk, start }) {
    const options = { baseURL: `${url}/v1`, apiKey: key };
    const config = {
      provider: { scripted: { npm: "@ai-sdk/openai-compatible", options, models: { scripted: {} } } },
      model: "scripted/scripted",
      share: "disabled",
      permission: { bash: { "*": "allow", "touch *": "deny" } },
      mcp: { desk: { type: "local", command: desk } },
    };
    const quiet = ["AUTOUPDATE", "MODELS_FETCH", "LSP_DOWNLOAD", "DEFAULT_PLUGINS"].map((name) => [
      `OPENCODE_DISABLE_${name}`,
      "1",
    ]);
    const env = {
      ...Object.fromEntries(quiet),
      npm_config_offline: "true",
      OPENCODE_CONFIG_CONTENT: JSON.stringify(config),
    };
    const run = ["opencode", "run", "--format", "json"];
    const stream = await start([...run, PROMPTS.main], env, "stream.jsonl");
    const session = lastIn(readFileSync(stream, "utf8").split("\n")[0], /"sessionID":"(\w+)"/g);
    await start([...run, "--session", session, "--fork", PROMPTS.resumed], env, "stream.jsonl");
    const fork = lastIn(readFileSync(stream, "utf8"), /"sessionID":"(\w+)"/g);
    for (const id of [session, fork]) await start(["opencode", "export", id], env, "exports.json");
  },
};
