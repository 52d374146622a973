// Gives the program extreme inputs under a small heap and a time limit, and checks each answer. usage: npm run stress
import assert from "node:assert/strict";
import { appendFileSync, mkdirSync, mkdtempSync, readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { word } from "../word.js";
import { BIN, measure } from "./peers.js";

const LIMITED = ["timeout", "60", process.execPath, "--max-old-space-size=512", BIN, "--json"];
const MILLION = 1e6;

const line = (fields) => `${JSON.stringify({ tool: "a", ok: true, retry: 0, ...fields })}\n`;

function writeLines(path, count, lineAt) {
  for (let start = 0; start < count; start += 10_000) {
    const length = Math.min(10_000, count - start);
    appendFileSync(path, Array.from({ length }, (_, index) => lineAt(start + index)).join(""));
  }
}

/** An answer is successes/first tries, or the message of exit 2. */
const CASES = [
  {
    input: "a 900 MB line without a newline",
    answer: "1/1, 1 unreadable",
    write(path) {
      writeFileSync(path, `${line()}{"tool":"a","ok":false,"retry":0,"err":"`);
      for (let megabyte = 0; megabyte < 900; megabyte++) appendFileSync(path, Buffer.alloc(MILLION, "x"));
    },
  },
  {
    input: "a 15 MB message",
    answer: "0/1",
    write: (path) => writeFileSync(path, line({ ok: false, err: "'a/( ".repeat(3 * MILLION) })),
  },
  {
    input: "100,000 levels of nesting",
    answer: "0/1",
    write: (path) =>
      writeFileSync(path, line({ ok: false, err: "?" }).replace('"?"', "[".repeat(1e5) + "]".repeat(1e5))),
  },
  {
    input: "50,000 tools",
    answer: "50000/50000",
    write: (path) => writeLines(path, 50_000, (index) => line({ tool: `tool_${index}` })),
  },
  {
    input: "a million distinct messages",
    answer: "0/1000000",
    write: (path) => writeLines(path, MILLION, (index) => line({ ok: false, err: `went ${word(index)} wrong` })),
  },
  {
    input: "a million conversations, each with an open failure",
    options: ["--retries", "after-failure"],
    answer: "0/1000000",
    write: (path) => writeLines(path, MILLION, (index) => line({ ok: false, conversation: `c${index}` })),
  },
  {
    input: "10,000 small files",
    answer: "10000/10000",
    write(path) {
      mkdirSync(path);
      for (let index = 0; index < 10_000; index++) writeFileSync(join(path, `${index}.jsonl`), line());
    },
  },
  {
    input: "a folder with a link loop",
    answer: "1/1",
    write(path) {
      mkdirSync(path);
      writeFileSync(join(path, "calls.jsonl"), line());
      symlinkSync(path, join(path, "loop"));
    },
  },
  {
    input: "a cut gzip file",
    answer: "exit 2: the gzip data is cut off or damaged",
    write: (path) => writeFileSync(path, gzipSync(readFileSync("fixtures/before.jsonl")).subarray(0, 1000)),
  },
];

function answerOf({ status, out, err }) {
  if (status !== 0) return `exit ${status}: ${/^first-try: \S+ ([^(\n]*) /.exec(err)?.[1] ?? err}`;
  const { totals, unreadable } = JSON.parse(out);
  return `${totals.successes}/${totals.firstTries}${unreadable > 0 ? `, ${unreadable} unreadable` : ""}`;
}

const root = mkdtempSync(join(tmpdir(), "first-try-stress-"));
process.on("exit", () => rmSync(root, { recursive: true }));
process.on("SIGINT", () => process.exit(130));

console.log("| input | time | peak memory | answer |\n| --- | --- | --- | --- |");
for (const { input, options = [], answer, write } of CASES) {
  const path = join(root, "log");
  write(path);
  const result = measure([...LIMITED, ...options, path]);
  assert.equal(answerOf(result), answer, `${input}: ${answerOf(result)}`);
  console.log(`| ${input} | ${result.seconds.toFixed(1)} s | ${Math.round(result.mebibytes)} MiB | ${answer} |`);
  rmSync(path, { recursive: true });
}
