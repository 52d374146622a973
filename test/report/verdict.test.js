import { expect, test } from "vitest";
import { analyze } from "../../src/index.ts";
import { times } from "../support.js";

const bad = (count, err) => times(count, { args_ok: false, err });
const failed = (count, err, useful) => times(count, { args_ok: true, err, useful });
const various = (count) =>
  times(count, (index) => ({ args_ok: true, err: `problem ${"abcdefghijkl"[index]} came up` }));

test("the worked example", async () => {
  const { tools } = await analyze("fixtures/before.jsonl");
  expect(tools.map(({ tool, verdict, finding }) => [tool, verdict, finding.count, finding.of])).toEqual([
    ["search_code", "unclear", 3, 4],
    ["run_test", "one-cause", 11, 16],
    ["read_log", "scattered", 4, 22],
    ["edit_file", "schema", 21, 26],
    ["query_db", "unclear", 1, 1],
  ]);
});

test.each([
  ["four are too few", bad(4, "missing field: a"), "unclear"],
  ["five are enough", bad(5, "missing field: a"), "schema", "of a"],
  ["5 of 8 has a lower bound of .306", [...bad(5, "missing field: a"), ...various(3)], "unclear"],
  ["5 of 7 has one of .359", [...bad(5, "missing field: a"), ...various(2)], "schema"],
  ["49 of 100 is under half", [...bad(49, "missing field: a"), ...failed(51, "")], "unclear"],
  ["50 of 100 is exactly half, which is enough", [...bad(50, "missing field: a"), ...failed(50, "")], "schema", "of a"],
  ["one field", [...bad(3, "missing field: a"), ...bad(3, '"a" must be a string')], "schema", "of a"],
  ["one problem", [...bad(3, "missing field: a"), ...bad(3, "missing field: b")], "schema", "of a, b"],
  [
    "exits do not dilute a schema fault",
    [...bad(5, "missing field: a"), ...failed(40, "no such file", true)],
    "schema",
  ],
  ["exits can be one cause", failed(5, "no such file", true), "one-cause", "environment"],
  ["exits are never scattered", various(12).map((call) => ({ ...call, useful: true })), "unclear"],
  ["nine messages are too few to be scattered", [...various(9), ...failed(5, "")], "unclear"],
  ["ten are enough", various(10), "scattered", "no single fix"],
  ["a cause that holds half is not scattered", [...various(5), ...failed(5, "timed out")], "unclear"],
])("%s", async (_, failures, verdict, lead) => {
  const [row] = (await analyze(failures.map((call) => ({ tool: "t", ok: false, retry: 0, ...call })))).tools;
  expect(row.verdict).toBe(verdict);
  if (lead) expect(row.lead).toContain(lead);
});
