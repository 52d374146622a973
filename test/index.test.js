import { readdirSync, readFileSync } from "node:fs";
import { expect, test } from "vitest";
import * as z from "zod";
import * as library from "../src/index.ts";
import { NATIVE_KEYS } from "../src/read/formats/native/keys.ts";
import { reportSchema } from "../src/report/schema.ts";
import { counts, json, tries } from "./support.js";

const { analyze, compare, gate, mistakes, replay } = library;
const [BEFORE, AFTER] = ["fixtures/before.jsonl", "fixtures/after.jsonl"];

test("it exports six functions and nothing else", () => {
  expect(Object.keys(library).sort()).toEqual(["analyze", "compare", "gate", "mistakes", "replay", "suggest"]);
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

test("so do the gate of compare, mistakes and replay", async () => {
  const gated = compare(await analyze(AFTER), await analyze(BEFORE), { failOnRegression: true });
  expect(gated).toEqual(await json(["compare", AFTER, BEFORE, "--fail-on-regression"]));
  expect(await mistakes(BEFORE, { at: "2026-11-15" })).toEqual(await json(["mistakes", BEFORE, "--at", "2026-11-15"]));
  const printed = await json(["replay", BEFORE, "--schema", "fixtures/tools.json", "--fail-on-regression"]);
  for (const schema of ["fixtures/tools.json", JSON.parse(readFileSync("fixtures/tools.json", "utf8"))])
    expect(await replay(BEFORE, { schema, failOnRegression: true })).toEqual(printed);
});

test("a framework's values are taken as they are, with their errors and cycles", async () => {
  const call = { toolCallId: "1", toolName: "read", input: { size: 1n } };
  const error = new Error("no such shelf");
  const step = {
    content: [
      { type: "tool-call", ...call },
      { type: "tool-error", ...call, error },
    ],
    finishReason: "tool-calls",
  };
  error.step = step;
  for (const input of [[step], { steps: [step] }, [{ toJSON: () => step }]])
    expect((await analyze(input)).tools).toMatchObject([
      { tool: "read", successes: 0, causes: [{ pattern: expect.stringContaining("no such shelf") }] },
    ]);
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
test("docs/schemas/report.json is generated from the report's zod schema", async () => {
  const generated = { title: "A first-try report", ...z.toJSONSchema(reportSchema, { io: "input" }) };
  await expect(`${JSON.stringify(generated, null, 2)}\n`).toMatchFileSnapshot("../docs/schemas/report.json");
});

test("docs/schemas/native-line.json describes every key of a native line", () => {
  const schema = JSON.parse(readFileSync("docs/schemas/native-line.json", "utf8"));
  expect(Object.keys(schema.properties)).toEqual(Object.keys(NATIVE_KEYS));
  expect(schema.required).toEqual(["tool", "ok"]);
});
