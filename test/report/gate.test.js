import { expect, test } from "vitest";
import { analyze, gate } from "../../src/index.ts";
import { cli, file, jsonl, times, tries } from "../support.js";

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
  expect(err).toContain("run_test is at 66.0% (31/47), 11.0 points below 77%, which could be chance");
  expect(err).toContain("edit_file is at 31.6% (12/38), 45.4 points below 77%.");
  expect(err).toContain("too few calls to tell: query_db (3/4)");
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

const failing = (tool, count, retry = 1) => times(count, { tool, ok: false, retry });

test.each([
  ["one failed first try and 199 failed retries", [...tries("a", 0, 1), ...failing("a", 199)], "60", 1],
  ["the same, at a threshold of 10%", [...tries("a", 0, 1), ...failing("a", 199)], "10", 0],
  ["retries only", [...tries("b", 10, 10), ...failing("a", 10)], "60", 1],
  ["just over one success in ten", [...tries("a", 2, 3), ...failing("a", 16)], "60", 0],
  ["one stuck loop in a tool that is ranked and works", [...tries("a", 9, 10), ...failing("a", 500)], "60", 0],
])("a dead tool fails even a confident gate: %s", async (_, calls, rate, code) => {
  const result = await cli(["--min-rate", rate, "--confident"], { stdin: jsonl(calls) });
  expect([result.code, result.err.includes("a is dead")]).toEqual([code, code === 1]);
});

test("a tool that died is worse, and one that is no longer judged is named", async () => {
  const before = file(jsonl([...tries("a", 8, 10), ...tries("b", 10, 10), ...tries("c", 10, 10)]));
  const after = file(jsonl([...tries("a", 0, 1), ...failing("a", 199), ...tries("b", 10, 10)]));
  const { code, err } = await cli(["compare", before, after, "--fail-on-regression"]);
  expect([code, err]).toEqual([1, expect.stringMatching(/a is dead[\s\S]*no longer do: c\./)]);
});

test.each([
  ["one cut line", '{"tool":"a","o\n', 10, 0],
  ["two cut lines, at 5% of the calls", '{"tool":"a","o\n'.repeat(2), 40, 0],
  ["two cut lines, just above", '{"tool":"a","o\n'.repeat(2), 39, 3],
  ["unread calls", '{"tool_name":"b","success":false}\n'.repeat(2), 39, 3],
  ["start events", '{"tool":"a"}\n'.repeat(9), 10, 0],
])("a gate does not pass blind: %s", async (_, lost, calls, code) => {
  const [whole, log] = [file(jsonl(tries("a", calls, calls))), file(jsonl(tries("a", calls, calls)) + lost)];
  expect((await cli([log, "--min-rate", "80"])).code).toBe(code);
  for (const sides of [
    [whole, log],
    [log, whole],
  ])
    expect((await cli(["compare", ...sides, "--fail-on-regression"])).code).toBe(code);
});

test("the verdict names the failures and the lines that it did not judge", async () => {
  const { err } = await cli(["--min-rate", "80"], {
    stdin: jsonl([...tries("a", 10, 10), { tool: "a", ok: false }, { tool: "a" }]),
  });
  expect(err).toMatch(/gate passed[\s\S]*1 line without "ok"[\s\S]*1 failed call without "retry"/);
});
