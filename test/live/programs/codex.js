import { readFileSync } from "node:fs";
import { call, lastIn, PROMPTS } from "../scenes.js";

const shell = (cmd) => call("exec_command", { cmd });

export const patchOf = (file, from, to) =>
  `*** Begin Patch\n*** Update File: ${file}\n@@\n-${from}\n+${to}\n*** End Patch`;
export const pollOf = ({ request }) => ({
  session_id: Number(lastIn(request, /session(?: ID |_id\\+":)(\d+)/g)),
  yield_time_ms: 5000,
});

/** The model's name decides whether Codex offers it tools or scripts. */
export async function runCodex(model, { url, key, desk, configure, start }) {
  configure(
    ".codex/config.toml",
    `model = "${model}"
model_provider = "scripted"
chatgpt_base_url = "${url}"
check_for_update_on_startup = false
approval_policy = "never"
sandbox_mode = "danger-full-access"
analytics.enabled = false
features.plugins = false
features.apps = false
model_providers.scripted = { name = "scripted", base_url = "${url}/v1", env_key = "SCRIPTED_KEY" }
mcp_servers.desk = { command = "${desk[0]}", args = ["${desk[1]}"], tool_timeout_sec = 1, required = true }
`,
  );
  configure(".codex/rules/default.rules", 'prefix_rule(pattern = ["touch"], decision = "forbidden")\n');
  const [env, exec] = [{ SCRIPTED_KEY: key }, ["codex", "exec", "--json", "--skip-git-repo-check"]];
  const stream = await start([...exec, PROMPTS.main], env, "stream.jsonl");
  const thread = lastIn(readFileSync(stream, "utf8"), /"thread_id":"(.+?)"/g);
  await start([...exec, "fork", thread, PROMPTS.resumed], env, "stream.jsonl");
}

const mcp = (tool, args) => ({ tool, namespace: "mcp__desk", args, as: `mcp__desk__${tool}` });

const UNSTREAMED = [
  "bad arguments",
  "broken JSON",
  "an unknown tool",
  "a failed edit",
  "a refusal",
  "a failure that a script catches",
];

export default {
  packages: { "@openai/codex": "0.177.3" },
  isAgent: true,
  tools: {
    shell,
    plain: () => shell("true"),
    edit: (...change) => ({ tool: "apply_patch", input: patchOf(...change) }),
    refused: () => shell("touch forbidden"),
    slow: () => mcp("watch_ticket", { id: "T-1" }),
    background: (cmd) => call("exec_command", { cmd, yield_time_ms: 300 }),
    poll: () => call("write_stdin", pollOf),
    mcp,
    forks: true,
  },
  limits: {
    "stream.jsonl": {
      shows: Object.fromEntries(UNSTREAMED.map((scene) => [scene, "nothing"])),
      lacks: ["write_stdin"],
      warning: /rollout/,
    },
  },
  run: (stage) => runCodex("gpt-5.5", stage),
};
