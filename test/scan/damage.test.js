// Logs whose loss cannot be counted, and the files beside a log that must not be taken for one.
import { join } from "node:path";
import { expect, test } from "vitest";
import { cli, file, folder, json, jsonl, times, tries } from "../support.js";

const GOOD = jsonl(tries("search", 20, 20));
const utf16 = (text) => Buffer.from(`\ufeff${text}`, "utf16le");
const HISTORY = JSON.stringify(
  { messages: [{ role: "assistant", content: [{ type: "tool_use", id: "1", name: "search" }] }] },
  null,
  1,
);

async function codes(path) {
  const run = async (...args) => (await cli([path, ...args])).code;
  return { damaged: (await json([path])).damaged, gate: await run("--min-rate", "90"), strict: await run("--strict") };
}

test.each([
  ["cut.json", HISTORY.slice(0, -9)],
  ["wide.jsonl", utf16(GOOD)],
  ["old.jsonl.zst", Buffer.from([0x28, 0xb5, 0x2f, 0xfd, 0, 0])],
])("%s in a folder keeps a gate from passing", async (name, content) => {
  const logs = folder({ "a.jsonl": GOOD, [name]: content });
  expect(await codes(logs)).toEqual({ damaged: 1, gate: 3, strict: 2 });
  const saved = file(JSON.stringify(await json([logs])), "report.json");
  expect((await cli(["compare", saved, join(logs, "a.jsonl"), "--fail-on-regression"])).code).toBe(3);
});

test.each([
  ["state.json", '{"step": 3, "tools": ["a", "b'],
  ["settings.json", utf16('{"theme": "dark"}')],
  ["running.jsonl", `${GOOD}{"tool":"sea`],
])("%s does not", async (name, content) => {
  expect(await codes(folder({ "a.jsonl": GOOD, [name]: content }))).toMatchObject({ damaged: 0, gate: 0 });
});

test.each([
  ["is never closed", 'search,false,0,"cut\nsearch,false,0,boom\n', 1],
  ["is closed by a later row's", 'search,false,0,"cut\nsearch,false,0,boom\nread,false,0,a 5"\n', 1],
  ["holds a message of several lines", 'search,false,0,"one\ntwo, three, four, five"\n', 0],
  ["is in a last row that is still being written", 'search,false,0,"cu', 0],
])("a quote in a table that %s", async (_, rows, damaged) => {
  const table = file(`tool,ok,retry,err\n${times(99, "search,true,0,\n").join("")}${rows}`, "calls.csv");
  expect(await codes(table)).toMatchObject({ damaged, gate: damaged ? 3 : 0 });
});
