import { readFileSync, symlinkSync } from "node:fs";
import { basename, join } from "node:path";
import { gzipSync } from "node:zlib";
import { stringify } from "csv-stringify/sync";
import { describe, expect, test } from "vitest";
import { toReadError } from "../../../../src/read/input/paths.ts";
import { cli, counts, file, folder, json, jsonl, times } from "../../../support.js";

const clean = readFileSync("fixtures/before.jsonl", "utf8");
const records = clean.trim().split("\n").map(JSON.parse);
const WORKED = {
  search_code: "48/52 +3",
  run_test: "31/47 +12",
  read_log: "19/41 +14",
  edit_file: "12/38 +18",
  query_db: "3/4 +0",
};
const respelled = (spell) => jsonl(records.map((record) => ({ ...record, ...spell(record) })));
const table = (delimiter) =>
  stringify(records, {
    delimiter,
    header: true,
    columns: ["tool", "ok", "retry", "args_ok", "err"],
    cast: { boolean: String },
  });
const GOOD = '{"tool":"a","ok":true,"retry":0}\n';

test.each(
  Object.entries({
    clean,
    "with a byte-order mark": `\ufeff${clean}`,
    "joined from files with byte-order marks": clean.replace(/^/gm, "\ufeff"),
    "with CRLF": clean.replaceAll("\n", "\r\n"),
    "with CR": clean.replaceAll("\n", "\r"),
    "with blank lines": clean.replaceAll("\n", "\n \n\n"),
    "without a final newline": clean.trim(),
    "with commas between lines": clean.replaceAll("\n", ",\n"),
    "with NUL padding": clean.replaceAll("\n", "\n\0\0"),
    gzipped: gzipSync(clean),
    "as one array": JSON.stringify(records),
    "as a pretty array": JSON.stringify(records, null, 2),
    "as pretty objects": records.map((record) => JSON.stringify(record, null, "\t")).join("\n"),
    "with Python's NaN": clean.replaceAll('"turn"', '"cost":NaN,"note":"NaN\\"","turn"'),
    "with values as text": respelled(({ ok, retry, args_ok }) => ({
      ok: ok ? "True" : "false",
      retry: retry?.toFixed(1),
      args_ok: `${args_ok}`,
    })),
    "with a spreadsheet's exponents": respelled(({ retry }) => ({ retry: retry?.toExponential(2).toUpperCase() })),
    "with flags as numbers": respelled(({ ok, retry, args_ok }) => ({
      ok: +ok,
      retry: retry === undefined ? null : retry > 0,
      args_ok: +args_ok,
    })),
    "after Docker's prefix": clean.replace(/^(?=.)/gm, "agent-1  | "),
    "after a prefix in brackets": clean.replace(/^(?=.)/gm, "[2026-11-09 10:00:00] [INFO] "),
    "among other events": clean.replaceAll("\n", '\n[warn: disk full\n{"level":30,"msg":"tick"}\n'),
    "as CSV": table(","),
    "as TSV": table("\t"),
    "as a spreadsheet saves it": `\ufeffCalls;;\r\n;;\r\n${table(";").replace(/true|false|^.*/g, (text) => text.toUpperCase())};;\r\n`,
    "as Postgres saves it": table(",").replace(/,(t)rue|,(f)alse/g, ",$1$2"),
    "with bad optional values": respelled(() => ({ turn: {}, conversation: [], ts: "soon", model: false })),
  }),
)("the worked example, %s", async (_, content) => {
  const report = await json([file(content)]);
  expect(counts(report)).toEqual(WORKED);
  expect([report.totals.calls, report.excluded.noRetry, report.unreadable]).toEqual([259, 30, 0]);
});

test("stdin, a byte at a time, gzipped and with Chinese names", async () => {
  const bytes = Buffer.from('{"tool":"查询","ok":true,"retry":0}\n');
  for (const whole of [bytes, gzipSync(bytes)]) {
    expect(counts(await json([], { stdin: [...whole].map((byte) => Buffer.from([byte])) }))).toEqual({
      查询: "1/1 +0",
    });
  }
});

test.each([
  [{ ok: true, args_ok: false }, "args"],
  [{ ok: false, args_ok: false, useful: true }, "args"],
  [{ ok: false, useful: true, err: "missing field: a" }, "useful"],
  [{ ok: false, err: "missing field: a" }, "args"],
  [{ ok: false, err: { message: '"a" is required' } }, "args"],
  [{ ok: false, args_ok: true, err: "missing field: a" }, "error"],
  [{ ok: false, err: "Output validation error: missing field: a" }, "error"],
  [{ ok: false, err: "Exit code 1\n2 validation errors for Settings" }, "error"],
  [{ ok: false, err: "Authentication is required" }, "error"],
])("%j is %s", async (fields, outcome) => {
  const { tools } = await json([], { stdin: jsonl([{ tool: "a", retry: 0, ...fields }]) });
  expect(tools[0].failures).toEqual({ args: 0, error: 0, useful: 0, [outcome]: 1 });
});

describe("unreadable lines", () => {
  test.each([
    ['{"ok":true}', '"tool" is missing'],
    ['{"tool":" ","ok":true}', '"tool" must be a name'],
    ['{"tool":"a","ok":null}', '"ok" is missing'],
    ['{"tool":"a","ok":"maybe"}', '"ok" must be true or false'],
    ['{"tool":"a","ok":true,"retry":-1}', '"retry" must be a number'],
    ['{"tool":"a","ok":true,"retry":""}', '"retry" must be a number'],
    ['{"tool":"a","ok":true,"args_ok":2}', '"args_ok" must be true or false'],
    ['{"tool":"a","o', "not valid JSON"],
    ['{"tool":"a","args":[', "not valid JSON"],
    ['{"tool":"a","args":', "not valid JSON"],
    ['{"tool":"a",', "not valid JSON"],
    ['ol":"a","args":{"b":1}}', "not a JSON object"],
    ["ue}", "not a JSON object"],
    ['INFO {"tool":"a","o', "not a JSON object"],
    ["[1,2,3]", "not a JSON object"],
    ["null", "not a JSON object"],
  ])("%s costs that line alone", async (line, reason) => {
    const report = await json([], { stdin: `${GOOD}${line}\n${GOOD}${GOOD}` });
    expect([counts(report), report.unreadable]).toEqual([{ a: "3/3 +0" }, 1]);
    expect(report.warnings).toEqual([expect.stringContaining(`<stdin>:2: ${reason}`)]);
  });

  test("the first five are placed, and --strict refuses them", async () => {
    const stdin = `${"ue}\n".repeat(7)}${GOOD}`;
    const { code, err } = await cli([], { stdin });
    expect(code).toBe(0);
    expect(err).toBe(
      `${times(5, (i) => `<stdin>:${i + 1}: not a JSON object\n`).join("")}first-try: and 2 more unreadable lines\n`,
    );
    expect(await cli(["--strict"], { stdin })).toMatchObject({ code: 2, out: "" });
  });

  test("an array that is cut between two elements is noticed", async () => {
    const report = await json([], { stdin: `[\n${GOOD},${GOOD}` });
    expect([counts(report), report.warnings]).toEqual([{ a: "2/2 +0" }, [expect.stringContaining("not closed")]]);
  });

  test("names that are not UTF-8 are warned of", async () => {
    expect((await cli([], { stdin: Buffer.from(GOOD.replace("a", "é"), "latin1") })).err).toContain("not UTF-8");
  });
});

test.each([
  ["CSV", "city,size\nOslo,3\n"],
  ["SQLite", "SQLite format 3\0"],
  ["inspect log convert", "PK\x03\x04"],
  ["UTF-16", Buffer.from(`\ufeff${clean}`, "utf16le")],
  ["UTF-16", Buffer.from(clean, "utf16le")],
  ["zstd", Buffer.from([0x28, 0xb5, 0x2f, 0xfd, 0, 1])],
  ["keys are city, size", '{"city":"a","size":3}\n'],
  ["Python dicts", "{'tool': 'a', 'ok': True}\n"],
])("a file that is not a log is refused, naming %s", async (cause, content) => {
  const { code, err } = await cli([file(content)]);
  expect(code).toBe(2);
  expect(err).toContain(cause);
  expect(err).toContain('{"tool":"run_test"');
});

test("a cut gzip file is refused, with a way to read what is there", async () => {
  const { code, err } = await cli([file(gzipSync(clean).subarray(0, 500))]);
  expect([code, err]).toEqual([2, expect.stringMatching(/cut off[\s\S]*gzip -dc/)]);
});

test("a folder is read in path order, through link loops, passing over what is not a log", async () => {
  const root = folder({
    "b/2.ndjson": GOOD,
    "a.JSONL.gz": gzipSync(GOOD),
    "notes.txt": "Nothing here is a call.",
    "package.json": "{}",
    "report.json": readFileSync("fixtures/reports/version-1.json"),
  });
  symlinkSync("..", join(root, "b/up"));
  symlinkSync("b/2.ndjson", join(root, "latest.jsonl"));
  symlinkSync("gone", join(root, "dangling.jsonl"));
  const report = await json([root]);
  expect(report.sources.map((source) => basename(source.file))).toEqual(["a.JSONL.gz", "2.ndjson"]);
  expect([counts(report), report.passedOver]).toEqual([{ a: "2/2 +0" }, 3]);
  expect(report.warnings).toEqual([expect.stringMatching(/dangling.jsonl: it cannot be opened/)]);
});

test("a file given twice is read once", async () => {
  const path = file(GOOD);
  const report = await json([path, path]);
  expect([counts(report), report.warnings]).toEqual([{ a: "1/1 +0" }, []]);
});

test("a file that may not be read is named", () => {
  const denied = Object.assign(new Error("EACCES"), { code: "EACCES", syscall: "open", path: "logs/a.jsonl" });
  expect(toReadError("logs", denied).lines[0]).toBe("logs/a.jsonl: permission denied.");
});
