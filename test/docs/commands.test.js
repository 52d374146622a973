// The manual's commands and examples, run as it shows them.
import { execFileSync, spawnSync } from "node:child_process";
import { cpSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { expect, test } from "vitest";
import { analyze } from "../../src/index.ts";
import { counts, failing, file, folder, json, jsonl, sessions, tries } from "../support.js";
import { blocks, installed, PAGES, shell, text } from "./manual.js";

/** Three dots stand for any lines or, at the end of a line, for the rest of it. After a slash, they stand for a file's name. */
function asShown(output) {
  const literal = output.replace(/[$()*+.?[\\\]^{|}]/g, "\\$&");
  return new RegExp(
    `^${literal.replaceAll(/^(\\\.){3}\n/gm, "(?:.*\n)*").replaceAll(/ (\\.){3}$|(?<=\/)(\\.){3}/gm, ".*")}$`,
  );
}

// The commands of one page run in order, in one folder, as a reader would type them.
test.each(PAGES.filter((page) => blocks(page, "console").length > 0))("the commands in %s", (page) => {
  const type = shell(folder());
  const steps = blocks(page, "console").flatMap((block) => [
    ...block.matchAll(/^\$ (.*)\n((?:(?!\$ ).*\n)*)(?:\$ echo \$\?\n(\d)\n)?/gm),
  ]);
  expect.hasAssertions();
  for (const [, command, output, code = "0"] of steps) {
    const result = type(`set -o pipefail; ${command}`);
    expect(result, command).toEqual({
      code: Number(code),
      screen: expect.stringMatching(output ? asShown(output) : ""),
    });
  }
});

test.each(["README.md", "docs/own-logs.md"])(
  "the lines in %s give the cause that the README's table shows",
  async (page) => {
    const { tools } = await json([], { stdin: blocks(page, "json")[0] });
    expect(tools[0].causes[0].pattern).toBe("path: expected string, got array");
  },
);

test("each message in causes.md gives the cause beside it", async () => {
  const [table] = text("docs/causes.md").match(/^\| message \| cause \|\n(\|.*\n)+/m);
  expect.hasAssertions();
  for (const [, err, pattern] of table.matchAll(/^\| `(.*)` \| `(.*)` \|$/gm)) {
    expect((await analyze(tries("a", 0, 1, { err }))).tools[0].causes[0].pattern).toBe(pattern);
  }
});

test("the library's example compiles under --strict, and prints what its comments say", () => {
  const [code] = blocks("docs/library.md", "ts");
  const said = [...code.matchAll(/; \/\/ (\w+\n)/g)].map(([, line]) => line).join("");
  const compile = `${resolve("node_modules/.bin/tsc")} example.mts --strict --module nodenext --target es2022`;
  expect(shell(folder({ "example.mts": code }))(`${compile} && node example.mjs`)).toEqual({ code: 0, screen: said });
});

const [WORKFLOW] = blocks("docs/ci.md", "yaml");

test.runIf(installed("actionlint"))("actionlint accepts the workflow", () => {
  expect(spawnSync("actionlint", ["-"], { input: WORKFLOW, encoding: "utf8" })).toMatchObject({
    status: 0,
    stdout: "",
  });
});

test.each([
  ["a good run", tries("edit_file", 38, 40), [0, 0]],
  ["a tool that broke", tries("edit_file", 4, 40), [1, 1]],
  ["too few calls", tries("edit_file", 3, 3), [3, 3]],
])("the workflow's gates on %s", async (_, calls, codes) => {
  const baseline = JSON.stringify(await json(["fixtures/after.jsonl", "--examples", "0"]));
  const cwd = folder({ "calls.jsonl": jsonl(calls), "baseline.json": baseline });
  const type = shell(cwd, { GITHUB_STEP_SUMMARY: "summary.md" });
  expect([...WORKFLOW.matchAll(/run: (first-try .*)/g)].map(([, command]) => type(command).code)).toEqual(codes);
  expect(readFileSync(join(cwd, "summary.md"), "utf8").match(/^\| tool /gm)).toHaveLength(2);
});

test.each([
  ["z.union([z.string(), z.array(z.string())])", 0],
  ["z.array(z.string())", 1],
])("the recipe for a schema change, where path is %s", (path, code) => {
  const server = `
    import { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";
    import { StdioServerTransport } from "@modelcontextprotocol/sdk/server/stdio.js";
    import * as z from "zod";
    const server = new McpServer({ name: "files", version: "1" });
    server.registerTool("read", { inputSchema: { path: ${path} } }, () => ({ content: [] }));
    await server.connect(new StdioServerTransport());`;
  const cwd = folder({
    "package.json": '{ "type": "module" }',
    "server.js": server,
    "list-tools.mjs": text("fixtures/tickets/list-tools.mjs"),
    "mcp-logs/1.jsonl": jsonl([{ tool: "read", ok: true, retry: 0, args: { path: "a" } }]),
  });
  const type = shell(cwd, { NODE_OPTIONS: "" });
  for (const name of ["@modelcontextprotocol", "zod"]) {
    symlinkSync(resolve("node_modules", name), join(cwd, "node_modules", name));
  }
  expect(type(blocks("docs/ci.md", "sh")[0])).toEqual({ code, screen: expect.stringMatching(/^Checked 1 first try/) });
});

const SQLITE = `
import json, sqlite3, sys
db = sqlite3.connect(":memory:")
db.execute("CREATE TABLE calls (tool, ok, retry, args_ok)")
rows = [json.loads(line) for line in open(sys.argv[1], encoding="utf8")]
db.executemany("INSERT INTO calls VALUES (?, ?, ?, ?)", [list(map(row.get, ["tool", "ok", "retry", "args_ok"])) for row in rows])
print(json.dumps(db.execute(sys.argv[2]).fetchall()))`;

test.runIf(installed("python3"))("the SQL query gives the worked example's rates, in SQLite", () => {
  const [query] = blocks("docs/performance.md", "sql");
  expect(JSON.parse(execFileSync("python3", ["-c", SQLITE, "fixtures/before.jsonl", query]))).toEqual([
    ["search_code", 48, 52, 48 / 52],
    ["run_test", 31, 47, 31 / 47],
    ["read_log", 19, 41, 19 / 41],
    ["edit_file", 12, 38, 12 / 38],
    ["query_db", 3, 4, 3 / 4],
  ]);
});

/** A copy of the source with one of architecture.md's recipes followed, as a library. */
async function extendedBy(recipe, base, list, name) {
  const cwd = folder();
  for (const entry of ["src", "package.json", "tsconfig.json"]) cpSync(entry, join(cwd, entry), { recursive: true });
  symlinkSync(resolve("node_modules"), join(cwd, "node_modules"));
  writeFileSync(join(cwd, dirname(list), `${base}.ts`), blocks("docs/architecture.md", "ts")[recipe]);
  const listed = readFileSync(list, "utf8").replace("= [", `= [${name}, `);
  writeFileSync(join(cwd, list), `import { ${name} } from "./${base}.js";\n${listed}`);
  expect(spawnSync("node_modules/.bin/tsc", { cwd, encoding: "utf8" })).toMatchObject({ status: 0, stdout: "" });
  return import(join(cwd, "src/index.ts"));
}

test("a kind of failure added as architecture.md says is found and advised on", async () => {
  const { mistakes } = await extendedBy(1, "retired-image", "src/diagnose/rules/index.ts", "retiredImage");
  const log = file(sessions(3, [failing("box start old-base", "image old-base has been retired")]));
  expect((await mistakes(log)).mistakes).toMatchObject([{ blame: "mistake", advice: "There is no image `old-base`." }]);
});

test("a format added as architecture.md says is recognised and counted", async () => {
  const { analyze } = await extendedBy(2, "acme", "src/read/formats/index.ts", "acme");
  const line = { acme: 1, name: "grep", run: "r1", status: "ok" };
  expect(counts(await analyze(file(jsonl([{ ...line, status: "failed" }, line, line]))))).toEqual({ grep: "1/2 +1" });
});
