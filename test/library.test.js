import { readdirSync, readFileSync } from "node:fs";
import { expect, test } from "vitest";
import * as z from "zod";
import { nativeLine } from "../src/formats/native/keys.ts";
import * as library from "../src/index.ts";
import { reportSchema } from "../src/model/report.ts";
import { counts, json, tries } from "./support.js";

const { analyze, compare, gate } = library;
const [BEFORE, AFTER] = ["fixtures/before.jsonl", "fixtures/after.jsonl"];

test("it exports three functions and nothing else", () => {
  expect(Object.keys(library).sort()).toEqual(["analyze", "compare", "gate"]);
});

test("each returns what the command prints", async () => {
  const printed = await json([
    BEFORE,
    "--min-samples",
    "20",
    "--min-rate",
    "80",
    "--min-rate",
    "edit_file=40",
    "--confident",
  ]);
  const thresholds = { minRate: ["80", "edit_file=40"], confident: true };
  expect(await analyze([BEFORE], { minSamples: 20, ...thresholds })).toEqual(printed);
  expect(gate(await analyze([BEFORE], { minSamples: 20 }), thresholds)).toEqual(printed.gate);
  expect(compare(await analyze([BEFORE]), await analyze(AFTER))).toEqual(await json(["compare", BEFORE, AFTER]));
});

test("records may come from any iterable, and a bad one is counted", async () => {
  async function* records() {
    yield* tries("a", 1, 2, { err: new Error("it broke"), ts: new Date(0) });
    yield { tool: "a" };
  }
  const report = await analyze(records());
  expect([counts(report), report.unreadable, report.totals.to]).toEqual([
    { a: "1/2 +0" },
    1,
    "1970-01-01T00:00:00.000Z",
  ]);
  expect(report.tools[0].causes[0].pattern).toBe("it broke");
  expect((await analyze([])).totals.calls).toBe(0);
});

test.each([
  [["no-such-file.jsonl"], {}, /no such file/],
  [[{ name: "a" }], {}, /in no format/],
  [[...tries("a", 1, 1), 7], { strict: true }, /<records>:2/],
  [[BEFORE], { minSample: 5 }, /minSample/],
  [[BEFORE], { at: "2026-01-01" }, /option of the command/],
])("where the command exits 2, it throws: %j %j", async (input, options, message) => {
  await expect(analyze(input, options)).rejects.toThrow(message);
});

test.each(readdirSync("fixtures/reports"))("the saved report %s opens whole", (name) => {
  const saved = JSON.parse(readFileSync(`fixtures/reports/${name}`, "utf8"));
  expect(reportSchema.parse(saved)).toMatchObject(saved);
});

test("the report's schema knows every key that is written", async () => {
  const report = await json([
    "explain",
    "edit_file",
    "fixtures/calls.jsonl",
    "--min-rate",
    "80",
    "--by",
    "week",
    "--since",
    "2026-01-01",
  ]);
  expect(reportSchema.parse(report)).toEqual(report);
});

// After a change to a schema: npm test -- --update
test.each([
  ["native-line", nativeLine, "One call in a first-try log"],
  ["report", reportSchema, "A first-try report"],
])("docs/schemas/%s.json is generated from its zod schema", async (name, schema, title) => {
  const generated = { title, ...z.toJSONSchema(schema, { io: "input" }) };
  await expect(`${JSON.stringify(generated, null, 2)}\n`).toMatchFileSnapshot(`../docs/schemas/${name}.json`);
});
