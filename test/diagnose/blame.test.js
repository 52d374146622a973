// The blame of each command and message in the fixtures, and that each listed rule is needed by one of them.
import { readFileSync } from "node:fs";
import { resolve } from "node:path";
import { expect, test, vi } from "vitest";
import { cli, json, jsonl, transcript } from "../support.js";

const parsed = (text) =>
  text
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
const COMMANDS = parsed(readFileSync("fixtures/commands.jsonl", "utf8"));

const MESSAGES = [
  ["Unknown skill: deploy-now, rate limit docs", "mistake"],
  ["No matches found", "expected"],
  ["Request timed out after 30 s", "environment"],
  ["Invalid API key", "environment"],
  ["Output validation error: total must be a number", "unknown"],
  ["Order 7 does not exist", "mistake"],
  ["The query is too long", "mistake"],
  ["Open the session first", "mistake"],
  ["It went sideways", "unknown"],
];

test.each(COMMANDS)("$command: $blame", async (sample) => {
  const [line] = parsed((await cli(["export", "--programs"], { stdin: transcript("s", [sample]) })).out);
  const isHidden = sample.exit === 0 && sample.blame !== "ok";
  expect([line.tool, line.blame ?? "ok", line.hidden ?? false]).toEqual([
    `Bash:${sample.program}`,
    sample.blame,
    isHidden,
  ]);
});

test.each(MESSAGES)("%s: %s", async (err, blame) => {
  const { tools } = await json([], { stdin: jsonl([{ tool: "a", ok: false, retry: 0, args_ok: true, err }]) });
  expect(tools[0].blame[blame]).toBe(1);
});

/** The rules whose removal leaves `verdicts` as it was. */
async function idleRules(file, name, verdicts) {
  const load = async () => (await import(resolve(`src/diagnose/${file}.ts`)))[name];
  const [rules, whole] = [[...(await load())], await verdicts()];
  const idle = [];
  for (const [index, rule] of rules.entries()) {
    vi.resetModules();
    (await load()).splice(index, 1);
    if ((await verdicts()) === whole) idle.push(`${index} ${rule.line ?? rule}`);
  }
  vi.resetModules();
  return idle;
}

async function commandVerdicts() {
  const { diagnoseFailure, diagnoseSuccess } = await import("../../src/diagnose/shell/diagnosis.ts");
  return COMMANDS.map(({ command, exit, output }) => {
    const found = exit ? diagnoseFailure(command, exit, output) : diagnoseSuccess(command, output);
    return `${found?.blame} ${found?.step?.program} ${found?.word}`;
  }).join("\n");
}

test.each([
  ["shell/signs", "SIGNS"],
  ["shell/programs", "KINDS"],
])("each rule of %s.%s has a command that needs it", async (file, name) => {
  expect(await idleRules(file, name, commandVerdicts)).toEqual([]);
});

test("each rule of BLAMES has a message that needs it", async () => {
  const verdicts = async () => {
    const { blameOfPattern } = await import("../../src/diagnose/blame.ts");
    return MESSAGES.map(([message]) => blameOfPattern("error", message)).join();
  };
  expect(await idleRules("blame", "BLAMES", verdicts)).toEqual([]);
});

test("a long quotation hides nothing, unless the viewer itself complains", async () => {
  const quoted = "Tests: 2 failed\nsrc/a.ts(1,1): error TS2304: Cannot find name 'x'.\n".repeat(20);
  const command = "cat ci.log old.log | head -99";
  const steps = [
    { command, output: quoted },
    { command, output: `${quoted}cat: old.log: No such file or directory` },
  ];
  const lines = parsed((await cli(["export"], { stdin: transcript("s", steps) })).out);
  expect(lines.map(({ blame }) => blame)).toEqual([undefined, "mistake"]);
});

const SESSION = transcript("s", [
  { command: "npm test", exit: 1, output: "Tests: 1 failed" },
  { command: "ls" },
  { command: "lint .", exit: 127, output: "bash: lint: command not found" },
  { command: "ls" },
  { command: "npm test | tail", output: "Tests: 1 failed" },
]);

test("a hidden failure stays a success, and the table gives the split", async () => {
  const [row] = (await json([], { stdin: SESSION })).tools;
  expect(row).toMatchObject({ firstTries: 3, successes: 1, hidden: 1, blame: { mistake: 1, expected: 1 } });
  const { out } = await cli([], { stdin: SESSION });
  expect(out).toContain("blame: 1 mistake, 1 expected");
  expect(out).toContain("forgiving 1 mistake");
});

test("blames and hidden failures survive an export", async () => {
  const split = ({ tools }) => tools.map(({ blame, hidden }) => ({ blame, hidden }));
  const { out } = await cli(["export"], { stdin: SESSION });
  expect(split(await json([], { stdin: out }))).toEqual(split(await json([], { stdin: SESSION })));
});

test("under --programs, only the same program is a retry", async () => {
  const { tools } = await json(["--programs", "--sort", "name"], { stdin: SESSION });
  expect(tools.map(({ tool, firstTries, retries }) => [tool, firstTries, retries])).toEqual([
    ["Bash:lint", 1, 0],
    ["Bash:ls", 2, 0],
    ["Bash:npm test", 1, 1],
  ]);
});
