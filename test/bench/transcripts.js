// A folder of Claude Code transcripts in the proportions of real ones: some 8 kB and 3.6 lines for a call, results over
// half the bytes, a fifth of the lines not ASCII, and two calls in five to the shell. usage: node transcripts.js CALLS OUT
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { below, hex, now, path, pick, random, WORDS } from "./random.js";

const [calls, out] = process.argv.slice(2);

const lines = (count, line) => Array.from({ length: count }, (_, index) => line(index)).join("\n");
const SOURCE = lines(4000, (index) => `${index}→  const ${pick(WORDS)} = load("${pick(WORDS)}", { error: null });`);
const OUTPUT = lines(
  4000,
  (index) => `${index % 60 ? "ok" : "✓"} ${path()}:${below(900)} ${pick(WORDS)} (${below(90)} ms)`,
);
const PROSE = lines(400, (index) => `Now I will look at the ${pick(WORDS)} code${index % 40 ? "." : " — 检查."}`);

/** Mostly short, with a long tail. */
function some(text, least, most) {
  const start = below(text.length - most);
  return text.slice(start, start + least * (most / least) ** (random() ** 1.5));
}

const COMMANDS = [
  () => `cd /srv/app && npm test -- ${pick(WORDS)} 2>&1 | tail -${below(90)}`,
  () => `grep -rn "${pick(WORDS)}" ${path()} | head -${below(90)}`,
  () => `git add ${path()} && git commit -m "$(cat <<'EOF'\n${some(PROSE, 50, 900)}\nEOF\n)"`,
  () => `ls -la ${path()} 2>/dev/null || echo missing; git status --short`,
  () => `go build ./${pick(WORDS)}/...`,
  () => `sed -n '${below(90)},${100 + below(900)}p' ${path()}`,
];
const SHELL_ERRORS = [
  () => `Exit code 1\n${some(OUTPUT, 200, 9000)}\nFAIL ${path()}\nTests: ${1 + below(9)} failed`,
  () => `Exit code 2\n${path()}: No such file or directory`,
  () => `Exit code 127\nbash: ${pick(WORDS)}: command not found`,
];

function shell() {
  const input = { command: pick(COMMANDS)(), description: some(PROSE, 20, 60) };
  const stdout = some(OUTPUT, 100, 12_000);
  return { name: "Bash", input, content: stdout, copy: { stdout, stderr: "" }, error: pick(SHELL_ERRORS) };
}

function read() {
  const content = some(SOURCE, 400, 40_000);
  const error = () => "<tool_use_error>File does not exist.</tool_use_error>";
  return { name: "Read", input: { file_path: path() }, content, copy: { file: { content } }, error };
}

function edit() {
  const input = { file_path: path(), old_string: some(SOURCE, 60, 2000), new_string: some(OUTPUT, 60, 4000) };
  const error = () =>
    `<tool_use_error>String to replace not found in file.\nString: ${input.old_string}</tool_use_error>`;
  return { name: "Edit", input, content: "The file has been updated.", copy: { ...input }, error };
}

function search() {
  const content = some(OUTPUT, 100, 6000);
  const error = () => `<tool_use_error>Path does not exist: ${path()}</tool_use_error>`;
  return { name: "Grep", input: { pattern: pick(WORDS), path: path() }, content, copy: { content }, error };
}

/** The lines of one call: what the model said first, the call, and its result with the agent's own copy. */
function step(session) {
  const entry = (type, rest) => ({ parentUuid: hex(32), ...session, type, ...rest, uuid: hex(32), timestamp: now() });
  const usage = { input_tokens: below(90), cache_read_input_tokens: below(90_000), output_tokens: below(900) };
  const message = { id: `msg_${hex(20)}`, type: "message", role: "assistant", model: "large-2", usage };
  const says = (block) => entry("assistant", { message: { ...message, content: [block] } });
  const { name, input, content, copy, error } = pick([shell, shell, read, edit, search])();
  const id = `toolu_${hex(20)}`;
  const failure = random() < 0.06 ? error() : undefined;
  const result = { type: "tool_result", tool_use_id: id, content: failure ?? content, is_error: failure !== undefined };
  return [
    random() < 0.3 && says({ type: "thinking", thinking: some(PROSE, 100, 4000), signature: hex(600) }),
    random() < 0.6 && says({ type: "text", text: some(PROSE, 40, 2000) }),
    says({ type: "tool_use", id, name, input }),
    random() < 0.7 && entry("progress", { data: { type: "hook_progress", hookName: name }, toolUseID: id }),
    entry("user", { message: { role: "user", content: [result] }, toolUseResult: failure ?? copy }),
  ].filter(Boolean);
}

for (let left = Number(calls); left > 0; ) {
  const project = pick(WORDS);
  const session = {
    isSidechain: false,
    cwd: `/srv/${project}`,
    sessionId: hex(32),
    version: "2.1.0",
    gitBranch: "main",
  };
  const length = Math.min(left, Math.ceil(10 * 40 ** random()));
  const entries = Array.from({ length }, () => step(session)).flat();
  mkdirSync(join(out, project), { recursive: true });
  writeFileSync(
    join(out, project, `${session.sessionId}.jsonl`),
    entries.map((entry) => `${JSON.stringify(entry)}\n`).join(""),
  );
  left -= length;
}
