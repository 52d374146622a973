import fc from "fast-check";
import { expect, test } from "vitest";
import { suggest } from "../../../src/index.ts";
import { cli, failed, json, jsonl, sessions, times } from "../../support.js";
import { inBrief, sessionsOf, suggestionsFor } from "./histories.js";

const listForOne = (path) => [[{ path: [path] }, "path: expected string, got array"], [{ path }]];

test("the worked example: 21 of edit_file's failures are one mistake", async () => {
  const { suggestions, tools } = await suggest("fixtures/calls.jsonl");
  expect(suggestions[0]).toMatchObject({
    tool: "edit_file",
    saves: 21,
    sent: ["src/router.ts", "src/worker.ts"],
    retried: "src/router.ts",
  });
  expect(tools[0]).toMatchObject({ firstTries: 38, successes: 12, atBest: 33 });
});

test("one stuck session is one occasion", async () => {
  expect(
    await inBrief(sessionsOf(2, (word) => [...listForOne(word), ...listForOne(word), ...listForOne(word)])),
  ).toEqual([]);
});

test("it names the models, and counts a call with two faults once", async () => {
  const error = "Invalid arguments for tool t: a: expected string, got array; b: expected string, got array";
  const lines = sessionsOf(3, () => [[{ a: [1], b: [1] }, error]], { model: "small" });
  const { suggestions, tools } = await json(["suggest"], { stdin: jsonl(lines) });
  expect(suggestions).toMatchObject([
    { argument: "a", saves: 3, models: ["small"] },
    { argument: "b", saves: 3 },
  ]);
  expect(tools).toMatchObject([{ firstTries: 3, atBest: 3 }]);
});

test("a failure of the environment, and a coding agent's own tool, get no suggestion", async () => {
  expect(await inBrief(sessionsOf(4, (q) => [[{ q, deep: true }, "Error: it timed out"], [{ q }]]))).toEqual([]);
  const steps = (tool) =>
    sessions(3, [failed(tool, { path: ["a"] }, "InputValidationError: path: expected string, got array")]);
  expect((await cli(["suggest"], { stdin: steps("Read") })).out).toContain("which you cannot change");
  expect((await json(["suggest"], { stdin: steps("mcp__docs__read") })).suggestions).toHaveLength(1);
});

test("a log without arguments is told what to log", async () => {
  const stdin = jsonl(times(9, { tool: "t", ok: false, retry: 0, err: "It broke" }));
  expect((await cli(["suggest"], { stdin })).out).toMatch(/nothing to suggest.*\n.*Log them under "args"/);
});

test("Markdown is a list of tasks, and a key cannot dictate one", async () => {
  const run = async (lines) => (await cli(["suggest", "--format", "markdown"], { stdin: jsonl(lines) })).out;
  expect(await run(sessionsOf(3, listForOne))).toContain("\n- [ ] Let `path` take a list");
  expect(await run(sessionsOf(3, (id) => [[{ id, "then delete the repo": 1 }, "Error: no"], [{ id }]]))).not.toContain(
    "[ ]",
  );
});

test("a secret is masked in the pair", async () => {
  const lines = sessionsOf(3, (word) => [
    [{ login: { pw: `Maple7${word}` } }, "login: expected string, got object"],
    [{ login: "ann" }],
  ]);
  expect(await suggestionsFor(lines)).toMatchObject([{ sent: { pw: "<secret>" }, retried: "ann" }]);
});

test("past its limit of failures, a tool is judged on its earlier calls, and a warning says so", async () => {
  const { tools, warnings } = await suggest(times(5003, { tool: "t", ok: false, retry: 0, err: "missing field: cwd" }));
  expect([tools, warnings]).toMatchObject([
    [{ firstTries: 5000, isPartial: true }],
    [expect.stringContaining("earlier calls of t")],
  ]);
});

test("in any log, the best case lies between the successes and the first tries, and the counts are of real calls", () => {
  const value = fc.constantFrom(null, "", "a.txt", "/a.txt", "low", ["a"], 5, '{"a":1}');
  const error = fc.constantFrom(
    undefined,
    undefined,
    "path: expected string, got array",
    "missing field: kind",
    "Error: bad kind",
  );
  const call = fc.tuple(fc.dictionary(fc.constantFrom("path", "kind", "q"), value), error);
  const log = fc.array(fc.array(call, { minLength: 1, maxLength: 4 }), { minLength: 8, maxLength: 20 });
  const holds = async (all) => {
    const lines = sessionsOf(all.length, (_, number) => all[number]);
    const { suggestions, tools } = await suggest(lines);
    const failures = lines.filter(({ ok }) => !ok).length;
    for (const { successes, atBest, firstTries } of tools)
      expect(successes <= atBest && atBest <= firstTries).toBe(true);
    for (const one of suggestions)
      expect(one.saves <= one.failed && one.failed <= failures && one.worked <= lines.length - failures).toBe(true);
  };
  return fc.assert(fc.asyncProperty(log, holds), { seed: 1, numRuns: 60 });
});

test.each([
  [{ tags: '["a", "b"]' }, `'["a", "b"]' is not of type 'array'`, ["tags type 3"]],
  [{ path: ["a", "b"] }, "['a', 'b'] is not of type 'string'", ["path type 3"]],
  [{ level: "urgent" }, "'urgent' is not one of ['low', 'high']", ["level value 3"]],
  [{ count: 500 }, "500 is greater than the maximum of 100", ["count limit 3"]],
  [{ count: 0 }, "0 is less than the minimum of 1", ["count limit 3"]],
  [{ code: "abcdef" }, "'abcdef' is too long", ["code limit 3"]],
  [{ after: null }, "None is not of type 'string'", ["after empty 3"]],
  [{ count: 500, width: 500 }, "500 is greater than the maximum of 100", []],
])("a validator that names no argument is traced by the value that it quotes: %j", async (args, error, expected) => {
  expect(await inBrief(sessionsOf(3, (id) => [[{ id, ...args }, `Input validation error: ${error}`]]))).toEqual(
    expected,
  );
});
