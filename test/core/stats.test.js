import fc from "fast-check";
import { expect, test } from "vitest";
import { fisher, holm, newcombe, wilson } from "../../src/core/stats.ts";
import { analyze } from "../../src/index.ts";
import { times, tries } from "../support.js";

const of = (successes, firstTries) => ({ successes, firstTries });
const near = (values, digits = 6) => values.map((value) => expect.closeTo(value, digits));

test.each([
  [48, 52, 0.818264, 0.969681],
  [12, 38, 0.190846, 0.474558],
  [0, 10, 0, 0.277533],
  [10, 10, 0.722467, 1],
])("Wilson %i/%i", (k, n, low, high) => {
  expect(wilson(of(k, n))).toEqual(near([low, high]));
});

test.each([
  [of(12, 38), of(32, 40), 0.26745, 0.641169, 2.77968e-5],
  [of(48, 52), of(45, 52), -0.184672, 0.067163, 0.525557],
  [of(500_000, 1e6), of(502_000, 1e6), 0.000614, 0.003386, 0.004698],
])("Newcombe and Fisher, %j to %j", (before, after, low, high, p) => {
  expect(newcombe(before, after, 1)).toEqual(near([low, high]));
  expect(fisher(before, after, 1) / p).toBeCloseTo(1, 3);
});

test("Fisher agrees with exact arithmetic", () => {
  const choose = (n, k) => (k < 0 || k > n ? 0n : k === 0 ? 1n : (choose(n - 1, k - 1) * BigInt(n)) / BigInt(k));
  const side = fc.integer({ min: 1, max: 30 }).chain((n) => fc.nat(n).map((k) => of(k, n)));
  fc.assert(
    fc.property(side, side, (a, b) => {
      const total = a.successes + b.successes;
      const ways = (k) => choose(a.firstTries, k) * choose(b.firstTries, total - k);
      const asRare = times(total + 1, ways).filter((count) => count <= ways(a.successes));
      const exact = Number(asRare.reduce((x, y) => x + y)) / Number(choose(a.firstTries + b.firstTries, total));
      expect(fisher(a, b, 1)).toBeCloseTo(exact, 10);
    }),
  );
});

test("a design effect divides the counts", () => {
  expect(wilson(of(24, 76), 2)).toEqual(near([0.190846, 0.474558]));
  expect(newcombe(of(24, 76), of(64, 80), 2)).toEqual(near([0.26745, 0.641169]));
  expect(fisher(of(24, 76), of(64, 80), 2)).toBeCloseTo(2.77968e-5, 9);
});

test("Holm", () => {
  expect(holm([0.04, 0.01, 0.03, 0.9])).toEqual(near([0.09, 0.04, 0.09, 0.9]));
});

const effect = async (...sizes) => {
  const records = sizes.flatMap(([k, n], conversation) => tries("a", k, n).map((call) => ({ ...call, conversation })));
  return (await analyze([...records, ...tries("a", 0, 5)])).tools[0];
};

test("the design effect, leaving out lines without a conversation", async () => {
  // p = 1/2, so 3/2 × (2² + 2² + 0²) / (1/4 × 12) = 4.
  const row = await effect([4, 4], [0, 4], [2, 4]);
  expect([row.designEffect, row.rate, row.interval]).toEqual([4, 6 / 17, wilson(of(6, 17), 4)]);
  for (const flat of [
    [
      [2, 4],
      [2, 4],
    ],
    [[1, 4]],
    [
      [4, 4],
      [3, 3],
    ],
  ])
    expect((await effect(...flat)).designEffect).toBe(1);
});

test("past its bound the design effect is still close", async () => {
  // Conversations of 5 that succeed or fail as one have an effect of 5.
  const { designEffect } = await effect(...times(6000, (index) => [index % 3 === 0 ? 0 : 5, 5]));
  expect(Math.abs(designEffect - 5)).toBeLessThan(0.6);
});

test("Fisher's test on counts of 10^12 follows the normal curve: 1.96 standard errors is 5%", () => {
  const gap = Math.round(1.959964 * Math.sqrt(2 * 0.25 * 1e12));
  expect(fisher({ firstTries: 1e12, successes: 5e11 }, { firstTries: 1e12, successes: 5e11 + gap }, 1)).toBeCloseTo(
    0.05,
    5,
  );
});
