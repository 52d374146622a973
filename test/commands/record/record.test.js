// `record` as a real process, between a client and a server that this file plays.
import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { BIN, counts, file, folder, json } from "../../support.js";

const CALL = '{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"t"}}\n';
const ECHO = "process.stdin.pipe(process.stdout); console.error('up'); process.exitCode = 7";
const words = (to, script) => [BIN, "record", "--to", to, "--", process.execPath, "-e", script];

/** Sends one call, and keeps the connection open. */
function connect(to, script) {
  const child = spawn(process.execPath, words(to, script));
  child.stdin.write(CALL);
  return child;
}

test("bytes, stderr and the exit code pass through, and only messages are logged", () => {
  const to = folder();
  const input = Buffer.concat([Buffer.from(`not JSON\r\n{"a":1}\n${CALL}`), Buffer.alloc(300_000, 0xff)]);
  const { status, stdout, stderr } = spawnSync(process.execPath, words(to, ECHO), { input });
  expect([status, stdout.equals(input), `${stderr}`]).toEqual([7, true, "up\n"]);
  const [log] = readdirSync(to).map((name) => join(to, name));
  const message = { ...JSON.parse(CALL), ts: expect.any(String) };
  expect(readFileSync(log, "utf8").trim().split("\n").map(JSON.parse)).toEqual([message, message]);
  expect(statSync(log).mode & 0o777).toBe(0o600);
});

test("a log that cannot be written is said once, and the server goes on", () => {
  const { status, stdout, stderr } = spawnSync(process.execPath, words(join(file(""), "logs"), ECHO), {
    input: CALL + CALL,
  });
  expect([status, `${stdout}`, `${stderr}`.match(/cannot write/g)]).toEqual([7, CALL + CALL, ["cannot write"]]);
});

test("a crash fails the call that it left unanswered, in the log alone", async () => {
  const to = folder();
  const child = connect(to, "process.stdin.on('data', () => process.kill(process.pid, 'SIGKILL'))");
  const [sent, ended] = await Promise.all([child.stdout.toArray(), once(child, "exit")]);
  expect([sent, ended]).toEqual([[], [null, "SIGKILL"]]);
  expect(counts(await json([to]))).toEqual({ t: "0/1 +0" });
});

test("a signal reaches the server, and is no crash", async () => {
  const to = folder();
  const child = connect(
    to,
    "process.on('SIGTERM', () => process.exit(9)); process.stdin.on('data', () => console.log('up'))",
  );
  await once(child.stdout, "data");
  child.kill();
  expect(await once(child, "exit")).toEqual([9, null]);
  expect((await json([to])).excluded.noResult).toBe(1);
});

test("it ends with its server, though a process that the server started still holds the pipe", async () => {
  const heir =
    "require('child_process').spawn(process.execPath, ['-e', 'setInterval(() => {}, 999)'], { stdio: ['ignore', 1, 'ignore'] })";
  const child = connect(folder(), `console.log(${heir}.pid); process.exit(5)`);
  const [pid, ended] = await Promise.all([child.stdout.toArray(), once(child, "exit")]);
  process.kill(Number(pid.join("")));
  expect(ended).toEqual([5, null]);
});

test("a command that cannot be started is exit 2, and leaves no log", () => {
  const to = folder();
  const { status, stderr } = spawnSync(process.execPath, [BIN, "record", "--to", to, "--", "./no-such-server"]);
  expect([status, `${stderr}`, readdirSync(to)]).toEqual([2, expect.stringContaining("no-such-server"), []]);
});

test("~ means the home folder, and a new folder keeps its logs out of git", () => {
  const [home, cwd] = [folder(), folder()];
  spawnSync(process.execPath, words("~/logs", ECHO), { input: CALL, cwd, env: { HOME: home, USERPROFILE: home } });
  expect([readdirSync(cwd), readFileSync(join(home, "logs/.gitignore"), "utf8")]).toEqual([[], "*\n"]);
});

test("a stray print does not cost the answer that follows it", async () => {
  const to = folder();
  const answer = '{"jsonrpc":"2.0","id":1,"result":{"content":[]}}';
  const script = `process.stdin.once("data", () => console.log('[1/3] loading {\\n${answer}'))`;
  spawnSync(process.execPath, words(to, script), { input: CALL });
  expect(counts(await json([to]))).toEqual({ t: "1/1 +0" });
});

test("a program under a path that is not a folder is named, without a stack trace", () => {
  const { status, stderr } = spawnSync(process.execPath, [BIN, "record", "--to", folder(), "--", join(file(""), "x")]);
  expect([status, `${stderr}`]).toEqual([2, expect.stringMatching(/^first-try: cannot start .*no such program\.\n$/)]);
});
