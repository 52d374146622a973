import { expect, test } from "vitest";
import { analyze, gate } from "../../src/index.ts";
import { cli, jsonl, times, tries } from "../support.js";

const EXAMPLE = "fixtures/before.jsonl";

test.each([
  ["30", 0],
  ["32", 1],
  ["32%", 1],
  ["0.32", 1],
  [".3", 0],
  ["1%", 0],
  ["1", 2],
  ["101", 2],
  ["", 2],
  ["45 edit_file=30", 0],
  ["edit_file=30 45", 0],
  ["edit_*=90 *_file=30", 0],
  ["*_file=30 edit_*=90", 1],
  ["query_db=50", 3],
  ["nothing=50", 3],
  ["nothing=50 90", 1],
])("--min-rate %s exits %i", async (rates, code) => {
  expect((await cli([EXAMPLE, ...rates.split(" ").flatMap((rate) => ["--min-rate", rate])])).code).toBe(code);
});

test("a rate equal to its threshold passes, for every tenth of a percent", async () => {
  const report = await analyze(tries("a", 1, 10));
  const status = (successes, minRate) =>
    gate({ ...report, tools: [{ ...report.tools[0], firstTries: 1000, successes }] }, { minRate }).status;
  for (let k = 1; k < 1000; k++)
    expect([status(k, `${k / 10}%`), status(k - 1, `${k / 10}%`)]).toEqual(["pass", "fail"]);
});

test("--confident fails only when the whole interval is below", async () => {
  // 12/38 reaches up to 47.46%.
  const run = (rate) => cli([EXAMPLE, "--min-rate", `edit_file=${rate}`, "--confident"]);
  expect([(await run(47.4)).code, (await run(47.5)).code]).toEqual([0, 1]);
});

test("the verdict gives margins, noise and the tools that were not judged; --top hides nothing from it", async () => {
  const { code, out, err } = await cli([EXAMPLE, "--min-rate", "77", "--top", "1"]);
  expect([code, out]).toEqual([1, expect.stringContaining("48/52")]);
  expect(err).toContain("run_test is at 66.0% (31/47), 11.0 points below 77%, within noise");
  expect(err).toContain("edit_file is at 31.6% (12/38), 45.4 points below 77%.");
  expect(err).toContain("too few calls to judge: query_db (3/4)");
});

test("a tool is judged by its failed calls, retries included", async () => {
  const run = (retries) =>
    cli(["--min-rate", "50"], {
      stdin: jsonl([...tries("a", 0, 1), ...times(retries, { tool: "a", ok: false, retry: 1 })]),
    });
  expect([(await run(8)).code, (await run(9)).code]).toEqual([3, 1]);
});

test("a tool's groups are summed, under their largest design effect", async () => {
  const group = (model, k, conversation) => tries("a", k, 4).map((call) => ({ ...call, model, conversation }));
  const report = await analyze([...group("x", 4, 1), ...group("x", 0, 2), ...group("y", 2, 3)], {
    by: "model",
    minRate: 80,
    confident: true,
  });
  // 6/12 reaches up to 74.6% by itself, but model x has a design effect of 8.
  expect(report.gate.tools).toMatchObject([{ firstTries: 12, successes: 6, status: "noise" }]);
});

test("a star matches a slash, and a name with brackets matches itself", async () => {
  const report = await analyze([...tries("git/log", 1, 1), ...tries("a[0]", 1, 1), ...tries("b", 1, 1)], {
    tool: ["g*", "a[0]"],
  });
  expect([report.tools.map(({ tool }) => tool), report.excluded.filtered]).toEqual([["a[0]", "git/log"], 1]);
});
