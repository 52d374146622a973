import { expect, test } from "vitest";
import { retryRules } from "../../src/core/retries.ts";
import { cli, counts, folder, json, jsonl, rowsOf } from "../support.js";

const OUTCOMES = { "+": "ok", "-": "error", "~": "useful" };

/** Calls as signs. A space ends a batch and a slash ends a turn. Gives F for a first try and R for a retry. */
function roles(rule, script) {
  const judge = retryRules()[rule];
  let [batch, turn] = [0, 0];
  return script.replace(/./g, (sign) => {
    if (sign === "/") turn++;
    if (OUTCOMES[sign])
      return judge({ tool: "a", result: { outcome: OUTCOMES[sign] }, file: "f", batch, turn }) === "first" ? "F" : "R";
    batch++;
    return sign;
  });
}

test.each([
  ["after-failure", "+ + +", "F F F"],
  ["after-failure", "- - + +", "F R R F"],
  ["after-failure", "-+ +", "FF R"],
  ["after-failure", "-- +++", "FF RRF"],
  ["after-failure", "-- + + +", "FF R R F"],
  ["after-failure", "- -- + + +", "F RF R R F"],
  ["after-failure", "-/+", "F/R"],
  ["after-failure", "~ +", "F R"],
  ["turn", "++ -/+ +", "FR R/F R"],
  ["conversation", "++/+", "FR/R"],
  ["none", "- - +", "F F F"],
])("%s: %s", (rule, script, expected) => {
  expect(roles(rule, script)).toBe(expected);
});

test("a batch ends with its file, even if the next file numbers its first batch the same", () => {
  const judge = retryRules()["after-failure"];
  const inFile = (file, outcome) => judge({ tool: "a", conversation: "c", batch: 1, file, result: { outcome } });
  expect([inFile("1", "error"), inFile("2", "ok")]).toEqual(["first", "retry"]);
});

const call = (ok, rest) => ({ tool: "a", ok, ...rest });
const count = async (records, ...args) => (await rowsOf(records, ...args)).a;

test("conversations and tools do not answer each other's failures", async () => {
  const log = [
    call(false, { conversation: 1 }),
    call(true, { conversation: 2 }),
    { tool: "b", ok: true, conversation: 1 },
    call(true, { conversation: "1" }),
  ];
  expect(await count(log, "--retries", "after-failure")).toBe("1/2 +1");
});

test("a turn ends when its number changes, even back to an earlier one", async () => {
  expect(
    await count(
      [1, 1, 2, 1].map((turn) => call(true, { turn })),
      "--retries",
      "turn",
    ),
  ).toBe("3/3 +1");
});

test("a file without conversations is one of its own, with a warning; a named one goes on across files", async () => {
  const across = (rest) =>
    json([
      folder({ "1.jsonl": jsonl([call(false, rest)]), "2.jsonl": jsonl([call(true, rest)]) }),
      "--retries",
      "after-failure",
    ]);
  const [unnamed, named] = [await across({}), await across({ conversation: "c" })];
  expect([counts(unnamed).a, unnamed.warnings]).toEqual(["1/2 +0", [expect.stringContaining('no "conversation"')]]);
  expect([counts(named).a, named.warnings]).toEqual(["0/1 +1", []]);
});

test("under --lenient a non-zero exit is a success, and still opens a failure", async () => {
  const exit = call(false, { useful: true, err: "Exit code 1" });
  const { tools } = await json(["--lenient", "--retries", "after-failure"], { stdin: jsonl([exit, exit]) });
  expect(tools[0]).toMatchObject({
    successes: 1,
    retries: 1,
    failedRetries: 0,
    failures: { useful: 0 },
    causes: [],
    verdict: null,
  });
});

test("retries are decided before filters", async () => {
  const log = [
    call(false, { ts: "2026-01-01T12:00Z" }),
    call(true, { ts: "2026-01-05T12:00Z" }),
    call(true, { ts: "2026-01-05T13:00Z" }),
  ];
  expect(await count(log, "--retries", "after-failure", "--since", "2026-01-03")).toBe("1/1 +1");
});

test("a missing retry is never guessed", async () => {
  const { code, err } = await cli([], { stdin: jsonl([call(true)]) });
  expect([code, err]).toEqual([3, expect.stringContaining("--retries after-failure")]);
});
