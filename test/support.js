import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { Readable, Writable } from "node:stream";
import fc from "fast-check";
import { onTestFinished } from "vitest";
import { main } from "../src/cli/main.ts";

fc.configureGlobal({ seed: 20261109 });

export const BIN = resolve("bin/first-try.js");

function recorder(columns) {
  const stream = new Writable({
    write(chunk, _, done) {
      stream.text += chunk;
      done();
    },
  });
  return Object.assign(stream, { text: "", isTTY: columns !== undefined, columns });
}

/** Runs the command in this process. `columns` makes stdout a terminal; `stdin` is text, bytes, or chunks of them. */
export async function cli(args, { stdin, columns, env = {} } = {}) {
  const chunks = typeof stdin === "string" || Buffer.isBuffer(stdin) ? [Buffer.from(stdin)] : (stdin ?? []);
  const input = Object.assign(Readable.from(chunks), { isTTY: stdin === undefined });
  const host = { stdin: input, stdout: recorder(columns), stderr: recorder(), env };
  const code = await main(args, host);
  return { code, out: host.stdout.text, err: host.stderr.text };
}

export async function json(args, setting) {
  const { out, err } = await cli([...args, "--json"], setting);
  if (!out) throw new Error(err);
  return JSON.parse(out);
}

export const jsonl = (records) => records.map((record) => `${JSON.stringify(record)}\n`).join("");

export const times = (count, record) =>
  Array.from({ length: count }, (_, i) => (typeof record === "function" ? record(i) : record));

/** First tries of one tool, as native records. */
export function tries(tool, successes, firstTries, failure = {}) {
  return times(firstTries, (index) => ({
    tool,
    retry: 0,
    ...(index < successes ? { ok: true } : { ok: false, ...failure }),
  }));
}

/** Each tool as "successes/first tries +retries". */
export function counts(report) {
  const name = ({ tool, group }) => (group === null ? tool : `${tool} ${group}`);
  return Object.fromEntries(
    report.tools.map((row) => [name(row), `${row.successes}/${row.firstTries} +${row.retries}`]),
  );
}

/** The `counts` of a log with these records. */
export const rowsOf = async (records, ...args) => counts(await json(args, { stdin: jsonl(records) }));

/** A folder with these files, removed when the test ends. */
export function folder(files = {}) {
  const root = mkdtempSync(join(tmpdir(), "first-try-"));
  onTestFinished(() => rmSync(root, { recursive: true, force: true }));
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(root, name)), { recursive: true });
    writeFileSync(join(root, name), content);
  }
  return root;
}

export const file = (content, name = "calls.jsonl") => join(folder({ [name]: content }), name);

/** Numbers in [0, 1) from a seed (mulberry32). */
export function seeded(seed) {
  let state = seed;
  return () => {
    state = (state + 0x6d2b79f5) | 0;
    let mixed = Math.imul(state ^ (state >>> 15), 1 | state);
    mixed = (mixed + Math.imul(mixed ^ (mixed >>> 7), 61 | mixed)) ^ mixed;
    return ((mixed ^ (mixed >>> 14)) >>> 0) / 2 ** 32;
  };
}

/**
 * A Claude Code transcript. A step is `[tool, arguments, result, failed]`, or `{ command, exit, output }` for a shell.
 */
export function transcript(sessionId, steps, { cwd = "/home/me/shop", timestamp = "2026-11-09T10:00:00Z" } = {}) {
  const entry = (role, message) => ({ type: role, sessionId, cwd, timestamp, message: { role, ...message } });
  const asCall = ({ tool = "Bash", command, exit = 0, output = "" }) => [
    tool,
    { command },
    exit ? `Exit code ${exit}\n${output}` : output,
    exit !== 0,
  ];
  return jsonl(
    steps.flatMap((step, index) => {
      const [name, input, content = "done", failed = false] = Array.isArray(step) ? step : asCall(step);
      const id = `toolu_${sessionId}_${index}`;
      return [
        entry("assistant", { id: `msg_${id}`, content: [{ type: "tool_use", id, name, input }] }),
        entry("user", { content: [{ type: "tool_result", tool_use_id: id, content, is_error: failed }] }),
      ];
    }),
  );
}

/** The same steps, or `steps(index)`, in each of so many sessions. `name` tells one set of sessions from another. */
export const sessions = (count, steps, { name = "s", ...setting } = {}) =>
  times(count, (index) =>
    transcript(`${name}${index}`, typeof steps === "function" ? steps(index) : steps, setting),
  ).join("");

export const findings = async (stdin, ...args) => (await json(["mistakes", ...args], { stdin })).mistakes;

/** Steps of a transcript that failed. */
export const failed = (tool, args, message) => [tool, args, message, true];
export const failing = (command, output, exit = 1) => ({ command, exit, output });
