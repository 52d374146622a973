import { readFileSync } from "node:fs";
import { call, lastIn, PROMPTS } from "../scenes.js";

const shell = (command) => call("shell", { command });

const NO_SUBAGENT = { threads: ["main"], warning: /subagents/ };

export default {
  packages: { "@opencode/cli": "2.2.5" },
  isAgent: true,
  tools: {
    shell,
    plain: () => shell("true"),
    read: (path) => call("read", { path }),
    edit: (path, oldString, newString) => call("edit", { path, oldString, newString }),
    refused: () => shell("touch forbidden"),
    slow: () => call("shell", { command: "sleep 9", timeout: 1000 }),
    subagent: (prompt) => call("subagent", { description: "Search", prompt, agent: "general" }),
    // MCP tools can be called only from a script.
    mcp: (tool, args) => ({
      ...call("execute", { code: `return await tools.desk.${tool}(${JSON.stringify(args)})` }),
      as: `desk_${tool}`,
    }),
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
    const quiet = ["AUTOUPDATE", "MODELS_FETCH", "FREE_MODELS"].map((name) => [`OPENCODE_DISABLE_${name}`, "1"]);
    const env = {
      ...Object.fromEntries(quiet),
      npm_config_offline: "true",
      OPENCODE_CONFIG_CONTENT: JSON.stringify(config),
      // A name of its own lets this database share a home folder with that of version 1.
      OPENCODE_DB: "opencode-2.db",
    };
    // Without --standalone, it would leave a background service running.
    const run = ["opencode", "run", "--standalone", "--format", "json"];
    const stream = await start([...run, PROMPTS.main], env, "stream.jsonl");
    const session = lastIn(readFileSync(stream, "utf8").split("\n")[0], /"sessionID":"(\w+)"/g);
    await start([...run, "--session", session, "--fork", PROMPTS.resumed], env, "stream.jsonl");
    const fork = lastIn(readFileSync(stream, "utf8"), /"sessionID":"(\w+)"/g);
    for (const id of [session, fork])
      await start(["opencode", "session", "export", "--standalone", id], env, "exports.json");
  },
};
