// Small logs that a naive reader gets wrong. cases.json has their counts, which were worked out from the rules.
import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { counts, json } from "../../support.js";

const CASES = JSON.parse(readFileSync("test/read/formats/cases.json", "utf8"));

test.each(CASES)("$path", async ({ path, args = [], rows, ignore = [], leftOut, unread = 0, ...expected }) => {
  const report = await json([`fixtures/cases/${path}`, ...args]);
  const tools = report.tools.filter(({ tool }) => !ignore.includes(tool));
  const byTool = (get) => Object.fromEntries(tools.map((row) => [row.tool, get(row)]));
  expect([counts({ tools }), report.unread, report.unreadable]).toEqual([rows, unread, 0]);
  expect({
    excluded: report.excluded,
    argsFailures: byTool((row) => row.failures.args),
    verdicts: byTool((row) => row.verdict),
    causes: byTool((row) => row.causes.map(({ count }) => count)),
  }).toMatchObject(expected);
  if (leftOut) expect(Object.values(report.excluded).reduce((a, b) => a + b)).toBe(leftOut);
});
