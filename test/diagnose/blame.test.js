// The blame of each command and message in the fixtures, and that each listed rule is needed by one of them.
import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { causeOf } from "../../src/diagnose/causes/cause.ts";
import { diagnose } from "../../src/diagnose/diagnose.ts";
import { RULES } from "../../src/diagnose/rules/index.ts";
import { KINDS } from "../../src/diagnose/shell/programs.ts";
import { cli, json, jsonl, transcript } from "../support.js";

const parsed = (text) =>
  text
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
const COMMANDS = parsed(readFileSync("fixtures/commands.jsonl", "utf8"));
const MESSAGES = parsed(readFileSync("fixtures/messages.jsonl", "utf8"));

test.each(COMMANDS)("$command, $output: $blame", async (sample) => {
  const [line] = parsed((await cli(["export", "--programs"], { stdin: transcript("s", [sample]) })).out);
  const isHidden = sample.exit === 0 && sample.blame !== "ok";
  expect([line.tool, line.blame ?? "ok", line.hidden ?? false]).toEqual([
    [sample.tool ?? "Bash", sample.program ?? []].flat().join(":"),
    sample.blame,
    isHidden,
  ]);
});

test.each(MESSAGES)("$message: $blame", async ({ message: err, blame, command }) => {
  const call = command ? { tool: "Bash", args: { command } } : { tool: "a" };
  const { tools } = await json([], { stdin: jsonl([{ ...call, ok: false, retry: 0, args_ok: true, err }]) });
  expect(tools[0].blame[blame]).toBe(1);
});

test("each sample is recognised by the rule that it names", () => {
  const ruleOfMessage = ({ message, command }) =>
    diagnose({
      tool: "a",
      command: command && { line: command, shell: "posix" },
      result: { outcome: "error", message },
    }).rule;
  expect(COMMANDS.filter((sample) => verdictOf(sample).rule !== sample.rule)).toEqual([]);
  expect(MESSAGES.filter((sample) => ruleOfMessage(sample) !== sample.rule)).toEqual([]);
});

function verdictOf({ tool, command, exit, output }) {
  const { rule, blame, step, subject } =
    diagnose({
      tool: "Bash",
      command: { line: command, shell: tool ? "powershell" : "posix" },
      result: exit ? { outcome: "useful", exit, message: output } : { outcome: "ok", message: output },
    }) ?? {};
  return { rule, said: `${rule} ${blame} ${step?.program} ${subject}` };
}

/** The alternatives of a regular expression, at its top level. */
function alternativesOf(source) {
  const parts = [""];
  let depth = 0;
  for (const token of source.match(/\\.|\[(?:\\.|[^\]])*\]|./g)) {
    depth += token === "(" ? 1 : token === ")" ? -1 : 0;
    if (token === "|" && depth === 0) parts.push("");
    else parts[parts.length - 1] += token;
  }
  return parts;
}

/** Where two rules share an expression, the later takes what the earlier leaves. */
const rulesWith = (key) =>
  RULES.filter((rule) => rule[key] && RULES.findLast((one) => one[key] === rule[key]) === rule);

test.each(rulesWith("messagePattern"))(
  "each alternative of the message pattern of $id has a message that needs it",
  (rule) => {
    const patterns = MESSAGES.filter((sample) => sample.rule === rule.id).map(
      ({ message }) => causeOf("error", message).pattern,
    );
    const alternatives = alternativesOf(rule.messagePattern.source);
    const idle = alternatives.filter((_, index) => {
      const without = new RegExp(alternatives.toSpliced(index, 1, "(?!)").join("|"), rule.messagePattern.flags);
      return patterns.every((pattern) => without.test(pattern));
    });
    expect(idle).toEqual([]);
  },
);

test.each(rulesWith("outputPattern"))(
  "each alternative of the output pattern of $id has a command that needs it",
  (rule) => {
    const { outputPattern } = rule;
    const samples = COMMANDS.filter((sample) => sample.rule === rule.id);
    const verdicts = () => samples.map((sample) => verdictOf(sample).said).join("\n");
    const [whole, alternatives] = [verdicts(), alternativesOf(outputPattern.source)];
    const idle = alternatives.filter((_, index) => {
      rule.outputPattern = new RegExp(alternatives.toSpliced(index, 1, "(?!)").join("|"), outputPattern.flags);
      return verdicts() === whole;
    });
    rule.outputPattern = outputPattern;
    expect(idle).toEqual([]);
  },
);

test.each([...KINDS.keys()])("kind %i of programs has a command that needs it", (index) => {
  const verdicts = () => COMMANDS.map((sample) => verdictOf(sample).said).join("\n");
  const whole = verdicts();
  const [kind] = KINDS.splice(index, 1);
  const without = verdicts();
  KINDS.splice(index, 0, kind);
  expect(without).not.toBe(whole);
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
  expect(out).toContain("which hides 1 mistake");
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
