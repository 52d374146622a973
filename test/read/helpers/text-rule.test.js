import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { applyTextRule } from "../../../src/read/helpers/text-rule.ts";
import { counts, json, jsonl, transcript } from "../../support.js";

const outcomeOf = (text) => applyTextRule(text, []).outcome;

test("each example in the manual's table has the outcome that it shows", () => {
  const [table] = readFileSync("docs/formats.md", "utf8").match(/^\| a result that.*\n(\|.*\n)+/m);
  const rows = table
    .trim()
    .split("\n")
    .slice(2)
    .map((row) => row.split(" | "));
  expect(rows.length).toBeGreaterThan(8);
  for (const [, examples, outcome] of rows) {
    for (const [, text] of examples.matchAll(/`([^`]+)`/g)) {
      expect([text, outcomeOf(text)]).toEqual([text, /`(\w+)`/.exec(outcome)[1]]);
    }
  }
});

const printed = (text, flag) =>
  `meta=None content=[TextContent(type='text', text='${text}', annotations=None)] isError=${flag}`;

test.each([
  ["\n  Error: disk full", "error"],
  [`Error: ${"long ".repeat(500)}`, "error"],
  ["The city is not known.\n\nFix the errors and try again.", "error"],
  ["An error occurred while parsing tool arguments.", "args"],
  ['{"success":false}', "error"],
  ['{"ok":false}', "error"],
  ['{"status":"error"}', "error"],
  ['{"isError":true}', "error"],
  ['{"statusCode":"503","message":"try later"}', "error"],
  ['{"api_response":{"error":"no such user"}}', "error"],
  ['{"returncode":1}', "useful"],
  ['{"exitCode":1}', "useful"],
  ["no\n[Command finished with exit code 2]", "useful"],
  ["no\n[The command completed with exit code 2.]\n[Current working directory: /a]", "useful"],
  ["Return code: 2\nno", "useful"],
  ["no\n== Status ==\nReturn code: 2\n== Time ==\n1s", "useful"],
  ...[
    "failure in step 2",
    "UNABLE TO connect",
    "Could not open it",
    "Couldn't open it",
    "Cannot open it",
    "Can’t open it",
    "Permission denied",
    "Failed: 503",
    "Error code: 7",
  ].map((text) => [text, "error"]),
  ['"Failed to open it"', "error"],
  ['[{"type":"text","text":"Failed to open it"}]', "error"],
  ["<tool_error>the disk is full</tool_error>", "error"],
  [printed("The room is taken", "True"), "error"],
  [printed("Failed to book", "False"), "error"],
  [printed("Invalid arguments: a", "True"), "args"],
])("%j is a failure", (text, outcome) => {
  expect(outcomeOf(text)).toBe(outcome);
});

test.each([
  "app.log, line 9: Error: disk full",
  "app.log:\nError: disk full",
  "Errors found: 0",
  "error.log\nmain.log",
  "Failure rate: 2%",
  "Invalid rows:\nnone",
  "No requests timed out",
  "We saw that the request timed out",
  `Error handling\n${"Each entry is checked. ".repeat(100)}`,
  "Error: only a warning\n[Command finished with exit code 0]",
  '{"output":"Failed to find it","exit_code":0}',
  "notes\nReturn code: 2\nmore notes",
  '{"error":null}',
  '{"error":{}}',
  '{"success":true,"status":"ok","isError":false,"exit_code":0}',
  '{"job":{"status":"error"}}',
  printed("Servers set isError=True", "False"),
])("%j only speaks of errors", (text) => {
  expect(applyTextRule(text, [])).toMatchObject({ outcome: "ok", looksFailed: false });
});

test.each([
  '{"status":"failed"}',
  '{"errors":["no"]}',
  '{"status":404}',
  "HTTP 503 Service Unavailable",
  "Traceback (most recent call last):",
  "KeyError: 'a'",
  "Room 4 not found",
  "Lookup failed. Try again.",
  '{"detail":"Not Found"}',
])("%j is a success that we warn of", (text) => {
  expect(applyTextRule(text, [])).toMatchObject({ outcome: "ok", looksFailed: true });
});

test("--ok-pattern takes back a failure that rests on the text, but not a flag or --error-pattern", async () => {
  const traffic = [
    ["text", { content: [{ type: "text", text: "Error: a" }] }],
    ["flag", { content: [{ type: "text", text: "Error: b" }], isError: true }],
    ["printed", { content: [{ type: "text", text: printed("Error: b", "True") }] }],
    ["own", { content: [{ type: "text", text: "Error: c" }] }],
  ].flatMap(([name, result], id) => [
    { jsonrpc: "2.0", id, method: "tools/call", params: { name } },
    { jsonrpc: "2.0", id, result },
  ]);
  const stdin = jsonl(traffic);
  expect((await json([], { stdin })).failedByText).toBe(2);
  const report = await json(["--ok-pattern", "^Error", "--error-pattern", ": c"], { stdin });
  expect(counts(report)).toEqual({ text: "1/1 +0", flag: "0/1 +0", printed: "0/1 +0", own: "0/1 +0" });
});

test("in a transcript the rule judges MCP tools, and not the agent's own", async () => {
  const stdin = transcript("s", [
    ["Read", { file_path: "a.log" }, "Error: disk full"],
    ["mcp__disk__write", {}, "Error: disk full"],
  ]);
  expect(counts(await json([], { stdin }))).toEqual({ Read: "1/1 +0", mcp__disk__write: "0/1 +0" });
});
