import { readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { parseOptions } from "../../../src/core/options/options.ts";
import { analyze, compare } from "../../../src/index.ts";
import { emptyReadSummary } from "../../../src/read/summary.ts";
import { toReport } from "../../../src/report/report.ts";
import { addToTally, emptyTally } from "../../../src/report/tally.ts";
import { cli, file, json, jsonl, seeded, times, tries } from "../../support.js";

const [BEFORE, AFTER, SAVED] = ["fixtures/before.jsonl", "fixtures/after.jsonl", "fixtures/reports/version-1.json"];
const changes = ({ tools }) => Object.fromEntries(tools.map(({ tool, change }) => [tool, change]));
const between = async (before, after) => compare(await analyze(before), await analyze(after));

test("the worked example", async () => {
  const result = await json(["compare", BEFORE, AFTER]);
  expect(changes(result)).toEqual({
    edit_file: "better",
    search_code: "unclear",
    run_test: "unclear",
    read_log: "unclear",
    query_db: "few",
  });
  expect(result.tools[0]).toMatchObject({
    delta: expect.closeTo(0.484211, 6),
    adjustedP: expect.closeTo(4 * 2.77968e-5, 9),
    vanished: [{ pattern: "path: expected string, got array", count: 21 }],
    appeared: [],
  });
  expect(result.tools.at(-1)).toMatchObject({ delta: null, interval: null, p: null, adjustedP: null });
});

test("a saved report of version 1, stdin, and one log split by --at all give the same answer", async () => {
  const { tools } = await json(["compare", BEFORE, AFTER]);
  expect((await json(["compare", SAVED, AFTER])).tools).toEqual(tools);
  expect((await json(["compare", "-", AFTER], { stdin: (await cli([BEFORE, "--json"])).out })).tools).toEqual(tools);
  expect((await json(["compare", "--at", "2026-11-23T12:00Z", BEFORE, AFTER])).tools).toEqual(tools);
});

test("a call at exactly --at is after it", async () => {
  const stdin = jsonl(
    ["2026-01-01T11:59:59Z", "2026-01-01T12:00:00Z", null].map((ts) => ({ tool: "a", ok: true, retry: 0, ts })),
  );
  const result = await json(["compare", "--at", "2026-01-01T12:00Z"], { stdin });
  expect(result.tools).toMatchObject([{ before: { firstTries: 1 }, after: { firstTries: 1 } }]);
  expect(result.warnings).toEqual([expect.stringContaining("1 call had no time")]);
});

test("a tool that breaks has few first tries, and is still worse", async () => {
  const broken = [...tries("a", 0, 5), ...times(195, { tool: "a", ok: false, retry: 1 })];
  expect(
    changes(await between([...tries("a", 180, 200), ...tries("old", 1, 1)], [...broken, ...tries("new", 1, 1)])),
  ).toEqual({ a: "worse", new: "added", old: "removed" });
});

test("a significant move of under one point is unclear, and one of exactly one point is not", async () => {
  const report = await analyze(tries("a", 1, 10));
  const side = (successes) => ({ ...report, tools: [{ ...report.tools[0], firstTries: 1e6, successes }] });
  expect([502_000, 509_999, 510_000, 490_000].map((k) => compare(side(500_000), side(k)).tools[0].change)).toEqual([
    "unclear",
    "unclear",
    "better",
    "worse",
  ]);
});

test.each([
  [2, 1],
  [1, 2],
])("of design effects %i and %i, the larger divides both sides", async (first, second) => {
  const side = async (successes, firstTries, designEffect) => {
    const report = await analyze(tries("a", successes, firstTries));
    return { ...report, tools: [{ ...report.tools[0], designEffect }] };
  };
  // Halved, this is 12/38 to 32/40.
  expect(compare(await side(24, 76, first), await side(64, 80, second)).tools[0]).toMatchObject({
    interval: [expect.closeTo(0.26745, 6), expect.closeTo(0.641169, 6)],
    p: expect.closeTo(2.77968e-5, 9),
  });
});

test.each([
  [{ retries: "none" }, "--retries none"],
  [{ lenient: true }, "--lenient"],
  [{ errorPattern: ["^BROKEN"] }, "--error-pattern ^BROKEN"],
  [{ toolFrom: "name" }, "--tool-from name"],
])("a side counted with %j does not compare with one counted without", async (options, said) => {
  const [before, after] = [await analyze(BEFORE), await analyze(AFTER, options)];
  expect(() => compare(before, after)).toThrow(`AFTER with ${said}`);
});

test("a cause whose wording differs in detail has neither vanished nor appeared", async () => {
  const side = (got) => tries("a", 0, 1, { args_ok: false, err: `path: expected string, got ${got}` });
  expect((await between(side("array"), side("number"))).tools[0]).toMatchObject({ vanished: [], appeared: [] });
});

test.each([
  [[BEFORE, AFTER, "--fail-on-regression"], 0, "none got worse"],
  [[AFTER, BEFORE], 0, ""],
  [[AFTER, SAVED, "--fail-on-regression"], 1, "edit_file moved by -48.4"],
  [[AFTER, SAVED, "--fail-on-regression", "--tool", "run_*"], 0, "checked 1 tool,"],
  [[SAVED, AFTER, "--fail-on-regression", "--min-samples", "500"], 3, "undecided"],
  [[SAVED, AFTER, "--lenient"], 2, "saved without --lenient"],
  [[SAVED, AFTER, "--retries", "none"], 2, "saved with --retries auto"],
  [[SAVED, AFTER, "--since", "2026-11-01"], 2, "saved without --since"],
  [[BEFORE, AFTER, "--by", "day"], 2, "--by"],
  [[BEFORE], 2, "two sides"],
  [[BEFORE, "fixtures/formats/mcp"], 0, "logged on one side and inferred on the other"],
  [["--at", "2030-01-01", BEFORE], 3, "after: no first tries"],
])("compare %j exits %i", async (args, code, said) => {
  expect(await cli(["compare", ...args])).toMatchObject({ code, err: expect.stringContaining(said) });
});

test.each([
  [{ rule: { retries: "auto", lenient: true, minSamples: 10 } }, "BEFORE was counted with --lenient"],
  [{ rule: { retries: "auto", lenient: false, minSamples: 10, by: "day" } }, "--by"],
  [{ version: 2 }, "Upgrade"],
  [{ tools: [{ tool: "a" }] }, "not a whole report"],
])("a saved report with %j is refused", async (change, said) => {
  const saved = file(JSON.stringify({ ...(await analyze(BEFORE)), ...change }), "saved.json");
  expect(await cli(["compare", saved, AFTER])).toMatchObject({ code: 2, err: expect.stringContaining(said) });
});

describe("simulated traffic: 20 tools, 20 conversations of 25 calls, correlation 0.1", () => {
  const RUNS = 200;

  const names = times(20, (index) => `t${index}`);

  // A Pólya urn that starts with weight 9 gives calls in a conversation a correlation of 1/(9 + 1).
  // The calls go straight into a tally: reading six million of them would take half a minute.
  function reportOn(random, firstToolRate) {
    const [tally, options] = [emptyTally(), parseOptions({})];
    for (let tool = 0; tool < 20; tool++) {
      for (let conversation = 0; conversation < 20; conversation++) {
        let weight = 9 * (tool === 0 ? firstToolRate : 0.8);
        for (let call = 0; call < 25; call++) {
          const ok = random() < weight / (9 + call);
          weight += ok;
          const result = { outcome: ok ? "ok" : "error" };
          addToTally(tally, { tool: names[tool], conversation: names[conversation], result }, "first", options);
        }
      }
    }
    return toReport(tally, emptyReadSummary(), options);
  }

  test("no change seldom raises an alarm, and a drop from 80% to 50% is caught", () => {
    const random = seeded(1);
    let [alarms, caught] = [0, 0];
    for (let run = 0; run < RUNS; run++) {
      const before = reportOn(random, 0.8);
      alarms += Object.values(changes(compare(before, reportOn(random, 0.8)))).some((change) => change !== "unclear");
      caught += changes(compare(before, reportOn(random, 0.5))).t0 === "worse";
    }
    expect(readFileSync("docs/compare.md", "utf8")).toMatch(
      new RegExp(`${alarms} of ${RUNS} runs raise[^]*${caught} of ${RUNS} runs catch`),
    );
    expect(alarms / RUNS).toBeLessThanOrEqual(0.05);
    expect(caught / RUNS).toBeGreaterThanOrEqual(0.9);
  });
});

test("a report against its own log names no cause, whatever saved it", async () => {
  const log = file(jsonl(tries("a", 0, 12, { err: "no such shelf basement", args: { shelf: "basement" } })));
  const saved = await json([log, "--examples", "0"]);
  const ofOlderRules = {
    ...saved,
    causeRules: undefined,
    tools: [{ ...saved.tools[0], causes: [{ pattern: "x", kind: "error", count: 12, examples: [] }] }],
  };
  for (const report of [saved, ofOlderRules]) {
    const { tools } = await json(["compare", file(JSON.stringify(report), "saved.json"), log]);
    expect(tools).toMatchObject([{ vanished: [], appeared: [] }]);
  }
});
