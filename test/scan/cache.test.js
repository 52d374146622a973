import { readdirSync, readFileSync, rmSync, statSync, utimesSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterEach, expect, test, vi } from "vitest";
import { cli, failing, file, folder, jsonl, sessions, tries } from "../support.js";

afterEach(() => vi.unstubAllEnvs());

const LOG = sessions(3, [
  failing("python a.py", "bash: python: command not found", 127),
  { command: "python3 a.py", output: "fine" },
]);

function setting(files = { "a.jsonl": LOG }) {
  const [logs, home] = [folder(files), folder()];
  const entries = () => readdirSync(join(home, "first-try")).map((name) => join(home, "first-try", name));
  const run = (...args) => cli([...args, "--json"], { env: { XDG_CACHE_HOME: home } });
  const expectNoChange = async (...args) => expect(await run(...args, "--cache")).toEqual(await run(...args));
  return { logs, home, entries, run, expectNoChange };
}

test("it changes no output, whatever the command needs, and writes nothing unasked", async () => {
  const { logs, home, entries, run, expectNoChange } = setting({
    "a.jsonl": LOG,
    "b.jsonl": jsonl(tries("t", 1, 1, {}).map((line) => ({ ...line, ts: "2026-11-09 23:30" }))),
  });
  await run(logs);
  expect(readdirSync(home)).toEqual([]);
  const commands = [
    [],
    ["mistakes"],
    ["explain", "Bash"],
    ["--programs"],
    ["--error-pattern", "fine"],
    ["--error-pattern", "other"],
  ];
  for (const command of [...commands, ...commands]) await expectNoChange(...command, logs);
  vi.stubEnv("TZ", "Asia/Tokyo");
  await expectNoChange(logs);
  expect(entries().map((path) => statSync(path).mode & 0o077)).toEqual(entries().map(() => 0));
});

test("a second run uses the entry, and does not write it again", async () => {
  const { logs, entries, run } = setting();
  await run(logs, "--cache");
  const { ino } = statSync(entries()[0]);
  await run(logs, "--cache");
  expect(entries().map((path) => statSync(path).ino)).toEqual([ino]);
});

test("a log that changed, though its size and time did not, is read again; and a damaged entry is ignored", async () => {
  const { logs, entries, expectNoChange } = setting();
  const log = join(logs, "a.jsonl");
  utimesSync(log, 1e9, 1e9);
  await expectNoChange(logs);
  rmSync(log);
  writeFileSync(log, LOG.replaceAll("Bash", "Dash"));
  utimesSync(log, 1e9, 1e9);
  await expectNoChange(logs);
  writeFileSync(entries()[0], readFileSync(entries()[0], "latin1").replaceAll("Dash", "Cash"), "latin1");
  await expectNoChange(logs);
});

test("entries whose log is gone, or that have long been unused, are deleted", async () => {
  const { logs, entries, run } = setting({ "gone.jsonl": LOG, "old.jsonl": LOG, "kept.jsonl": LOG });
  await run(logs, "--cache");
  const entryOf = (name) => entries().find((path) => readFileSync(path, "latin1").includes(name));
  rmSync(join(logs, "gone.jsonl"));
  utimesSync(entryOf("old.jsonl"), 1e9, 1e9);
  await run(join(logs, "kept.jsonl"), "--cache");
  expect(entries()).toEqual([entryOf("kept.jsonl")]);
});

test("a cache folder that cannot be written costs only time", async () => {
  const log = file(LOG);
  expect(await cli([log, "--cache"], { env: { XDG_CACHE_HOME: log } })).toEqual(await cli([log]));
});

test("files in the cache folder that are not entries are never deleted", async () => {
  const { logs, home, run } = setting();
  await run(logs, "--cache");
  const notes = join(home, "first-try", "notes.txt");
  writeFileSync(notes, "mine");
  utimesSync(notes, 1e9, 1e9);
  await run(logs, "--cache");
  expect(readFileSync(notes, "utf8")).toBe("mine");
});
