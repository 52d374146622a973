import { afterEach, expect, test, vi } from "vitest";
import { parseTime } from "../../src/text/time.ts";
import { counts, json, jsonl } from "../support.js";

afterEach(() => {
  vi.unstubAllEnvs();
  vi.useRealTimers();
});

const NOON = Date.UTC(2026, 10, 9, 12);

test.each([
  ["2026-11-09T12:00:00Z", NOON],
  ["2026-11-09 12:00:00.250999+00:00", NOON + 250],
  ["2026-11-09T17:30+0530", NOON],
  ["2026-11-09T04:00:00,5-08", NOON + 500],
  ["2026-11-09 20:00:00", NOON],
  [NOON / 1000, NOON],
  [NOON / 1000 + 0.5, NOON + 500],
  [`${NOON}`, NOON],
  ["2026-02-30T00:00:00Z", undefined],
  ["11/09/2026", undefined],
  ["turn 1", undefined],
  [1e20, undefined],
])("%s, in Shanghai", (value, expected) => {
  vi.stubEnv("TZ", "Asia/Shanghai");
  expect(parseTime(value)).toBe(expected);
});

const at = (...stamps) => ({ stdin: jsonl(stamps.map((ts) => ({ tool: "a", ok: true, retry: 0, ts }))) });

// In New York, Sunday 2026-11-01 has 25 hours: from 04:00Z to 05:00Z on the next day.
const AROUND_THE_CHANGE = at(
  "2026-11-01T03:59:59Z",
  "2026-11-01T04:00:00Z",
  "2026-11-02T04:59:59Z",
  "2026-11-02T05:00:00Z",
  undefined,
);

test("days and weeks are local, across a clock change", async () => {
  vi.stubEnv("TZ", "America/New_York");
  const [days, weeks] = [
    await json(["--by", "day"], AROUND_THE_CHANGE),
    await json(["--by", "week"], AROUND_THE_CHANGE),
  ];
  expect(counts(days)).toEqual({
    "a 2026-10-31": "1/1 +0",
    "a 2026-11-01": "2/2 +0",
    "a 2026-11-02": "1/1 +0",
    a: "1/1 +0",
  });
  expect(counts(weeks)).toEqual({ "a 2026-10-26": "3/3 +0", "a 2026-11-02": "1/1 +0", a: "1/1 +0" });
  expect(days.warnings).toEqual([expect.stringContaining("1 call had no time")]);
});

test("a bare date is its whole local day, and calls without a time are filtered", async () => {
  vi.stubEnv("TZ", "America/New_York");
  const report = await json(["--since", "2026-11-01", "--until", "2026-11-01"], AROUND_THE_CHANGE);
  expect(report.totals).toMatchObject({
    firstTries: 2,
    from: "2026-11-01T04:00:00.000Z",
    to: "2026-11-02T04:59:59.000Z",
  });
  expect([report.excluded.filtered, report.warnings]).toEqual([3, [expect.stringContaining("1 call had no time")]]);
});

test("an age counts back from now", async () => {
  vi.setSystemTime(NOON);
  expect((await json(["--since", "2d"], at("2026-11-07T11:59Z", "2026-11-07T12:00Z"))).totals.firstTries).toBe(1);
});
