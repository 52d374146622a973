// A log of native lines. usage: node native.js CALLS OUT lean|spaced|rich|shuffled
import { closeSync, openSync, writeSync } from "node:fs";
import { below, hex, now, path, pick, random, WORDS } from "./random.js";

const [calls, out, kind] = process.argv.slice(2);

const TOOLS =
  "search_code run_test read_log edit_file query_db read_file write_file list_dir bash web_fetch git_diff git_commit lint grep mcp__jira__create_issue".split(
    " ",
  );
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
}[kind];

const file = openSync(out, "w");
for (let left = Number(calls); left > 0; left -= 500) {
  writeSync(file, Array.from({ length: Math.min(left, 500) }, () => `${render(nextCall())}\n`).join(""));
}
closeSync(file);
