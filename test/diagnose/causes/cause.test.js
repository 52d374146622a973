import { createHash } from "node:crypto";
import fc from "fast-check";
import { expect, test } from "vitest";
import { CAUSE_RULES, causeOf } from "../../../src/diagnose/causes/cause.ts";
import { analyze } from "../../../src/index.ts";
import { COUNTING_RULES } from "../../../src/report/types.ts";
import { CASES } from "./cases.js";
import "../../support.js";

test.each(CASES)("$message", ({ kind, pattern, message }) => {
  expect(causeOf(kind, message).pattern).toBe(pattern);
});

const causesOf = async (cases) => {
  const records = cases.map(({ kind, message }) => ({
    tool: "t",
    ok: false,
    retry: 0,
    args_ok: kind !== "args",
    useful: kind === "useful",
    err: message,
  }));
  return (await analyze(records, { examples: 0 })).tools[0].causes;
};
const rejected = (...messages) => causesOf(messages.map((message) => ({ kind: "args", message })));

test("each pattern of the fixture is a cause of its own", async () => {
  const patterns = (cases) => new Set(cases.map(({ pattern }) => pattern));
  expect(patterns(await causesOf(CASES))).toEqual(patterns(CASES));
});

test("one problem with one field is one cause, worded as far as its messages agree", async () => {
  expect(await rejected("a: expected string, got array", "a: expected string, got null")).toMatchObject([
    { pattern: "a: expected string", count: 2 },
  ]);
  expect(await rejected("a must be <= 5", "a must be >= 1")).toMatchObject([{ pattern: "a: out of range", count: 2 }]);
});

test("causes do not depend on the order of the log", async () => {
  const extra = ["a: expected string, got array", "a: expected string, got null", "a must be a number"].map(
    (message) => ({ kind: "args", message }),
  );
  const all = [
    ...CASES,
    ...extra,
    { kind: "error", message: "Found 1 match" },
    { kind: "error", message: "found 2 matches" },
  ];
  const expected = await causesOf(all);
  await fc.assert(
    fc.asyncProperty(fc.shuffledSubarray(all, { minLength: all.length }), async (shuffled) => {
      expect(await causesOf(shuffled)).toEqual(expected);
    }),
    { numRuns: 20 },
  );
});

test("any text gives a short pattern, and blank text gives no cause", () => {
  const piece = fc.oneof(
    fc.string({ unit: "binary", maxLength: 3 }),
    fc.constantFrom(...CASES.flatMap(({ message }) => message.split(/(?= )/))),
  );
  fc.assert(
    fc.property(fc.constantFrom("args", "error", "useful"), fc.array(piece, { maxLength: 30 }), (kind, pieces) => {
      const cause = causeOf(kind, pieces.join(""));
      if (pieces.join("").trim() === "") expect(cause).toBeUndefined();
      else expect(cause.pattern).toMatch(/^.{1,500}$/s);
    }),
    { numRuns: 2000 },
  );
});

test("an edition of the rules rises when a sample's cause changes", () => {
  const digest = createHash("sha256").update(CASES.map(({ kind, message }) => causeOf(kind, message).key).join("\n"));
  expect([CAUSE_RULES, COUNTING_RULES, digest.digest("hex").slice(0, 8)]).toMatchInlineSnapshot(`
    [
      1,
      2,
      "81c523d8",
    ]
  `);
});
