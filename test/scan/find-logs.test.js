// No log in a folder is lost, and none is counted twice.
import { spawnSync } from "node:child_process";
import { openSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { expect, test } from "vitest";
import { BIN, cli, counts, folder, json, jsonl, times, tries } from "../support.js";

const GOOD = jsonl(tries("a", 20, 20));
const BAD = jsonl(tries("a", 0, 7));
const firstTriesIn = async (...paths) => (await json(paths)).totals.firstTries;

test.each([
  ["calls.jsonl.1", BAD, 27],
  ["calls.jsonl.2.gz", gzipSync(BAD), 27],
  ["calls.jsonl-2026-11-21", BAD, 27],
  ["calls.jsonl.gz", gzipSync(BAD), 27],
  ["calls.jsonl.gz", gzipSync(GOOD), 20],
  ["calls.jsonl.gz", gzipSync(jsonl(tries("a", 5, 5))), 20],
])("beside calls.jsonl, %s (case %#)", async (name, content, expected) => {
  expect(await firstTriesIn(folder({ "calls.jsonl": GOOD, [name]: content }))).toBe(expected);
});

test("a file that two paths lead to is read once", async () => {
  const logs = folder({ "calls.jsonl": GOOD });
  expect(await firstTriesIn(logs, join(logs, "calls.jsonl"))).toBe(20);
});

test.each([
  ["more.csv", "tool,ok,retry\na,false,0\n"],
  ["error.log", BAD],
  ["error.log.1.gz", gzipSync(BAD)],
  ["other.jsonl", jsonl(times(9, { ToolName: "a", Success: false }))],
])("calls in %s keep a gate from passing", async (name, content) => {
  const files = { "calls.jsonl": GOOD, "prices.csv": "item,price\nnail,3\n", "server.log": "listening\n" };
  expect(await cli([folder(files), "--min-rate", "80"])).toMatchObject({
    code: 0,
    err: expect.not.stringContaining(".csv"),
  });
  expect(await cli([folder({ ...files, [name]: content }), "--min-rate", "80"])).toMatchObject({
    code: 3,
    err: expect.stringContaining(name),
  });
});

test("naming such a file counts it", async () => {
  const logs = folder({ "calls.jsonl": GOOD, "error.log": BAD });
  expect(await json([logs, join(logs, "error.log")])).toMatchObject({ totals: { firstTries: 27 }, uncounted: [] });
});

test("export does not read the file that it writes to", () => {
  const logs = folder({ "a.jsonl": GOOD });
  const stdio = ["ignore", openSync(join(logs, "out.jsonl"), "w"), "pipe"];
  expect(spawnSync(process.execPath, [BIN, "export", logs], { stdio, timeout: 20_000 }).status).toBe(0);
  expect(readFileSync(join(logs, "out.jsonl"), "utf8").trim().split("\n")).toHaveLength(20);
});

test("a name is the same in either Unicode form", async () => {
  const stdin = jsonl([...tries("caf\u00e9", 9, 9), ...tries("cafe\u0301", 9, 9)]);
  expect(counts(await json(["--tool", "cafe\u0301"], { stdin }))).toEqual({ "caf\u00e9": "18/18 +0" });
});

test.each([
  ["2026/11/21 10:00 UTC", "2026-11-21T10:00:00.000Z"],
  ["2026/1/2 9:05:07Z", "2026-01-02T09:05:07.000Z"],
  ["Sat, 21 Nov 2026 10:00:00 GMT", "2026-11-21T10:00:00.000Z"],
  ["21/Nov/2026:10:00:00 +0100", "2026-11-21T09:00:00.000Z"],
  ["November 21, 2026, 12:30 AM UTC", "2026-11-21T00:30:00.000Z"],
  ["21 Nov 2026 10:00", new Date(2026, 10, 21, 10).toISOString()],
  ["11/12/2026 10:00", null],
  ["31 Nov 2026", null],
])("the time %j", async (ts, expected) => {
  expect((await json([], { stdin: jsonl([{ tool: "a", ok: true, retry: 0, ts }]) })).totals.from).toBe(expected);
});

test("a stateless server's files are read in the order of their times, whatever their random names", async () => {
  // Each of the five failures is followed by its retry, but by name all the successes come first.
  const files = times(10, (n) => {
    const ts = `2026-11-09T10:00:0${n}.000Z`;
    const isError = n % 2 === 0;
    const messages = [
      { jsonrpc: "2.0", id: 1, method: "tools/call", params: { name: "a", arguments: {} }, ts },
      { jsonrpc: "2.0", id: 1, result: { isError, content: [] }, ts },
    ];
    return [`${isError ? "f" : "0"}000000${n}-0000-4000-8000-000000000000.jsonl`, jsonl(messages)];
  });
  expect(counts(await json([folder(Object.fromEntries(files))]))).toEqual({ a: "0/5 +5" });
});
