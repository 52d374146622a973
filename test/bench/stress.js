// Gives the program extreme inputs under a small heap and a time limit, and checks each answer. usage: npm run stress
import assert from "node:assert/strict";
import { appendFileSync, mkdirSync, mkdtempSync, readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { word } from "../word.js";
import { BIN, measure } from "./peers.js";

const LIMITED = ["timeout", "60", process.execPath, "--max-old-space-size=512", BIN];
const MILLION = 1e6;

const line = (fields) => `${JSON.stringify({ tool: "a", ok: true, retry: 0, ...fields })}\n`;

function writeLines(path, count, lineAt) {
  for (let start = 0; start < count; start += 10_000) {
    const length = Math.min(10_000, count - start);
    appendFileSync(path, Array.from({ length }, (_, index) => lineAt(start + index)).join(""));
  }
}

function span(index) {
  const nanoseconds = (seconds) => `${1794218400 + seconds}000000000`;
  const attributes = Object.entries({ "gen_ai.operation.name": "execute_tool", "gen_ai.tool.name": "a" });
  return {
    traceId: "t",
    spanId: `s${index}`,
    startTimeUnixNano: nanoseconds(2 * index),
    endTimeUnixNano: nanoseconds(2 * index + 1),
    attributes: attributes.map(([key, stringValue]) => ({ key, value: { stringValue } })),
  };
}

/** Two transcript lines: a call that writes 10 kB, and its result. */
function writing(index) {
  const entry = (type, block) => `${JSON.stringify({ type, sessionId: "s", message: { content: [block] } })}\n`;
  const input = { file_path: `${index}.txt`, content: word(index).padEnd(10_000, " é") };
  return (
    entry("assistant", { type: "tool_use", id: `c${index}`, name: "Write", input }) +
    entry("user", { type: "tool_result", tool_use_id: `c${index}`, content: "done" })
  );
}

/** An answer is successes/first tries, what `read` makes of the output, or the message of exit 2. */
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
    args: (path) => ["--json", "--retries", "after-failure", path],
    answer: "0/1000000",
    write: (path) => writeLines(path, MILLION, (index) => line({ ok: false, conversation: `c${index}` })),
  },
  {
    input: "600 lines with 300 null keys",
    answer: "600/600",
    write: (path) =>
      writeLines(path, 600, () => line(Object.fromEntries(Array.from({ length: 300 }, (_, key) => [`k${key}`, null])))),
  },
  {
    input: "one trace of 40,000 calls",
    answer: "40000/40000",
    write(path) {
      const spans = Array.from({ length: 40_000 }, (_, index) => span(index));
      writeFileSync(path, JSON.stringify({ resourceSpans: [{ scopeSpans: [{ spans }] }] }));
    },
  },
  {
    input: "20 messages with 7,000 blank lines each",
    answer: "0/20",
    write: (path) =>
      writeLines(path, 20, (index) => line({ ok: false, err: `${word(index)}${"\n".repeat(7000)}broke` })),
  },
  {
    input: "a tool's name of 500,000 characters, as a table",
    args: (path) => [path],
    read: (out) => /\d+\/\d+/.exec(out)[0],
    answer: "0/1",
    write: (path) => writeFileSync(path, line({ tool: "a_".repeat(250_000), ok: false, err: "no" })),
  },
  {
    input: "`compare` on counts of 10¹²",
    args: (path) => ["compare", "--json", path, path],
    read: (out) => JSON.parse(out).tools[0].change,
    answer: "unclear",
    write(path) {
      const report = JSON.parse(readFileSync("fixtures/reports/version-1.json", "utf8"));
      Object.assign(report.tools[0], { firstTries: 1e12, successes: 5e11 });
      writeFileSync(path, JSON.stringify(report));
    },
  },
  {
    input: "`export` of a 150 MB transcript",
    args: (path) => ["export", path],
    read: (out) => `${out.split("\n").length - 1} lines`,
    answer: "10000 lines",
    write: (path) => writeLines(path, 10_000, writing),
  },
  {
    input: "`--retries turn` on 400 MB, with 100,000 conversations",
    args: (path) => ["--json", "--retries", "turn", path],
    answer: "100000/100000",
    write: (path) =>
      writeLines(path, 100_000, (index) =>
        line({ conversation: `conversation-${index}`, turn: `a-long-turn-id-${index}`, note: "x".repeat(4000) }),
      ),
  },
  {
    input: "`mistakes` on 200,000 distinct failures",
    args: (path) => ["mistakes", "--json", path],
    read: (out) => `${JSON.parse(out).totals.calls} calls`,
    answer: "200000 calls",
    write: (path) =>
      writeLines(path, 200_000, (index) =>
        line({ ok: false, err: `went ${word(index)} wrong`, conversation: `c${index}`, args: { index } }),
      ),
  },
  {
    input: "`suggest` on 300,000 calls whose keys are all different",
    args: (path) => ["suggest", "--json", path],
    read: (out) => `${JSON.parse(out).suggestions.length} suggestions`,
    answer: "0 suggestions",
    write: (path) =>
      writeLines(path, 300_000, (index) => {
        const rows = Object.fromEntries(Array.from({ length: 10 }, (_, key) => [`k${index}x${key}`, word(index)]));
        return line({
          tool: `tool_${index % 500}`,
          ok: index % 3 > 0,
          err: index % 3 > 0 ? null : "no",
          args: { rows },
        });
      }),
  },
  {
    input: "`suggest` on 20,000 failures with 150 arguments each",
    args: (path) => ["suggest", "--json", path],
    read: (out) => JSON.parse(out).suggestions[0].argument,
    answer: "extra",
    write: (path) =>
      writeLines(path, 40_000, (index) => {
        const args = Object.fromEntries(
          Array.from({ length: 90 }, (_, key) => [`k${key}`, key < 30 ? { a: word(key), b: index } : "same"]),
        );
        return line(
          index % 2
            ? { args, retry: 1 }
            : { ok: false, err: `went ${word(index % 20)} wrong`, args: { extra: index, ...args } },
        );
      }),
  },
  {
    input: "`replay` of a million distinct values",
    args: (path) => ["replay", "--json", "--schema", "fixtures/tools.json", path],
    read: (out) => `${JSON.parse(out).tools[0].broken} broken`,
    answer: "1000000 broken",
    write: (path) => writeLines(path, MILLION, (index) => line({ tool: "edit_file", args: { path: index } })),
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

function rateIn(out) {
  const { totals, unreadable } = JSON.parse(out);
  return `${totals.successes}/${totals.firstTries}${unreadable > 0 ? `, ${unreadable} unreadable` : ""}`;
}

function answerOf({ status, out, err }, read) {
  return status === 0 ? read(out) : `exit ${status}: ${/^first-try: \S+ ([^(\n]*) /.exec(err)?.[1] ?? err}`;
}

const root = mkdtempSync(join(tmpdir(), "first-try-stress-"));
process.on("exit", () => rmSync(root, { recursive: true }));
process.on("SIGINT", () => process.exit(130));

console.log("| input | time | peak memory | answer |\n| --- | --- | --- | --- |");
for (const { input, args = (path) => ["--json", path], read = rateIn, answer, write } of CASES) {
  const path = join(root, "log");
  write(path);
  const result = measure([...LIMITED, ...args(path)]);
  assert.equal(answerOf(result, read), answer, `${input}: ${answerOf(result, read)}`);
  console.log(`| ${input} | ${result.seconds.toFixed(1)} s | ${Math.round(result.mebibytes)} MiB | ${answer} |`);
  rmSync(path, { recursive: true });
}
