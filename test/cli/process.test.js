// The built program, in real processes and pipes.
import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { existsSync, readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { BIN, file, jsonl, times, tries } from "../support.js";

const EXAMPLE = "fixtures/before.jsonl";
const manyTools = () =>
  file(jsonl(times(3000, (index) => tries(`tool_${index}`, 9, 10, { err: "missing field: a" })).flat()));

/** The exit code is that of the first command in the pipe. */
function sh(command) {
  const script = `first-try() { "${process.execPath}" "${BIN}" "$@"; }; ${command}; exit \${PIPESTATUS[0]}`;
  const { status, stdout, stderr } = spawnSync("bash", ["--norc", "-c", script], {
    encoding: "utf8",
    env: { PATH: process.env.PATH, CI: "true" },
  });
  return { code: status, out: stdout, err: stderr };
}

test("| head -1 is no error, and does not change the exit code", () => {
  const log = manyTools();
  expect(sh(`first-try ${log} | head -1`)).toEqual({ code: 0, out: expect.stringMatching(/^tool .*\n$/), err: "" });
  expect(sh(`first-try export ${log} | head -1`)).toMatchObject({ code: 0, err: "" });
  expect(sh(`first-try ${log} --min-rate 95 2>&1 | head -1`).code).toBe(1);
});

test("a slow reader gets every row", () => {
  expect(sh(`first-try ${manyTools()} | { sleep 1.5; grep -c '^tool_'; }`)).toEqual({
    code: 0,
    out: "3000\n",
    err: "",
  });
});

test("| grep finds one line", () => {
  expect(sh(`first-try < ${EXAMPLE} | grep edit_file`).out).toMatch(/^edit_file +12\/38 +31\.6%.*21 of 26: path.*\n$/);
});

test.each([
  [`${EXAMPLE} --min-rate 30`, 0],
  [`<(cat ${EXAMPLE})`, 0],
  [`${EXAMPLE} --min-rate 80`, 1],
  [`${EXAMPLE} --no-such-option`, 2],
  ["no-such-file.jsonl", 2],
  ["< /dev/null", 3],
])("first-try %s exits %i, without a stack", (args, code) => {
  const result = sh(`first-try ${args}`);
  expect(result.code).toBe(code);
  expect(result.err).not.toMatch(/^\s+at /m);
});

test.runIf(existsSync("/dev/full")).each([`${EXAMPLE} --min-rate 80`, `export ${EXAMPLE}`, "--help"])(
  "a failed write is exit 2: %s",
  (args) => {
    expect(sh(`first-try ${args} > /dev/full`)).toMatchObject({
      code: 2,
      err: expect.stringContaining("could not be written"),
    });
  },
);

test("--version is the package's", () => {
  expect(sh("first-try --version").out).toBe(`${JSON.parse(readFileSync("package.json", "utf8")).version}\n`);
});

test("Ctrl-C ends a run that is waiting for input", async () => {
  const child = spawn(process.execPath, [BIN, "export"]);
  child.stdin.write(jsonl(tries("a", 1, 1)));
  await once(child.stdout, "data");
  child.kill("SIGINT");
  expect(await once(child, "exit")).toEqual([null, "SIGINT"]);
});
