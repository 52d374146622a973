// Seeded benchmark logs. usage: node generate.js lean|spaced|rich|shuffled|claude CALLS OUT [SEED]
import { closeSync, openSync, writeSync } from "node:fs";

const [kind, calls, out, seed = "1"] = process.argv.slice(2);

let state = Number(seed);
function random() {
  state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
  return state / 2 ** 32;
}
const below = (n) => Math.floor(random() * n);
const pick = (items) => items[below(items.length)];
const hex = (length) => Array.from({ length }, () => below(16).toString(16)).join("");

const TOOLS =
  "search_code run_test read_log edit_file query_db read_file write_file list_dir bash web_fetch git_diff git_commit lint grep mcp__jira__create_issue".split(
    " ",
  );
const WORDS = "auth user api core util db cache index router model view parser config server client worker".split(" ");
const path = () => `/srv/app/src/${pick(WORDS)}/${pick(WORDS)}_${below(500)}.${pick(["ts", "py", "go"])}`;
const BAD_ARGUMENTS = [
  () => `missing field: ${pick(["cwd", "path", "query", "pattern"])}`,
  () => 'invalid type for "path": expected string, got array',
  () => `unknown argument '${pick(WORDS)}'`,
  () => `limit must be <= 100, got ${101 + below(9000)}`,
  () => `缺少必填字段: ${pick(["cwd", "path"])}`,
];
const ERRORS = [
  () => `ENOENT: no such file or directory, open '${path()}'`,
  () => `timeout after ${below(60000)}ms`,
  () => `exit code ${1 + below(3)}\n  at ${path()}:${below(900)}:${below(80)}`,
  () => `文件不存在: ${path()}`,
  () => `HTTP ${pick([429, 500, 503])} (request ${hex(12)})`,
  () => `cannot open C:\\app\\${pick(WORDS)}\\${pick(WORDS)}.txt`,
  () => "permission denied",
];

let last = { turn: 0, ok: true };
let conversation = hex(12);
let clock = Date.UTC(2026, 10, 1);
function now() {
  clock += below(4000);
  return new Date(clock).toISOString();
}
const args = () => ({ path: path(), range: { start: below(500), end: 500 + below(500) }, globs: ["*.ts"] });

function nextCall() {
  const again = !last.ok && random() < 0.7;
  const tool = again ? last.tool : TOOLS[Math.floor(random() ** 1.8 * TOOLS.length)];
  const turn = again ? last.turn : (last.turn % 200) + 1;
  if (turn < last.turn) conversation = hex(12);
  const ok = random() > 0.1 + ((TOOLS.indexOf(tool) * 7) % 15) * 0.027;
  last = { turn, tool, ok, retry: again ? last.retry + 1 : 0, args_ok: ok || random() < 0.55 };
  if (!ok) last.err = pick(last.args_ok ? ERRORS : BAD_ARGUMENTS)();
  return last;
}

const escaped = (value) =>
  JSON.stringify(value).replace(/[^\0-~]/g, (c) => `\\u${c.charCodeAt(0).toString(16).padStart(4, "0")}`);
const source = Array.from(
  { length: 8000 },
  (_, line) => `${line}\tconst ${pick(WORDS)} = load("${pick(WORDS)}");${line % 250 ? "" : " // 检查"}\n`,
).join("");
const entry = (type, message) =>
  JSON.stringify({
    sessionId: conversation,
    type,
    message: { role: type, ...message },
    uuid: hex(32),
    timestamp: now(),
  });

const render = {
  lean: JSON.stringify,
  spaced: (call) =>
    `{${Object.entries(call)
      .map(([key, value]) => `"${key}": ${escaped(value)}`)
      .join(", ")}}`,
  rich: (call) =>
    JSON.stringify({
      ts: now(),
      conversation,
      model: pick(["large-2", "small-1"]),
      ...call,
      duration_ms: below(9000),
      args: args(),
    }),
  shuffled: (call) => JSON.stringify(Object.fromEntries(Object.entries(call).sort(() => random() - 0.5))),
  claude(call) {
    const id = `toolu_${hex(20)}`;
    const content = call.err ?? source.slice(0, Math.floor(1000 * 200 ** (random() ** 1.5)));
    return [
      entry("assistant", {
        id: `msg_${hex(20)}`,
        model: "large-2",
        content: [{ type: "tool_use", id, name: call.tool, input: args() }],
      }),
      entry("user", { content: [{ type: "tool_result", tool_use_id: id, content, is_error: !call.ok }] }),
    ].join("\n");
  },
}[kind];

const file = openSync(out, "w");
for (let left = Number(calls); left > 0; left -= 500) {
  writeSync(file, Array.from({ length: Math.min(left, 500) }, () => `${render(nextCall())}\n`).join(""));
}
closeSync(file);
