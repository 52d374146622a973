import { expect, test } from "vitest";
import { analyze } from "../../src/index.ts";
import { cli, counts, json, times } from "../support.js";
import { word } from "../word.js";

const GOOD = Buffer.from('{"tool":"a","ok":true,"retry":0}\n');
const failure = (err) => ({ tool: "a", ok: false, retry: 0, args_ok: true, err });

test("a record over 128 MiB is skipped and counted, and the next one is read", async () => {
  const stdin = [
    GOOD,
    Buffer.from('{"tool":"a","ok":false,"retry":0,"err":"'),
    ...times(128, Buffer.alloc(2 ** 20, "x")),
    Buffer.from('"}\n'),
    GOOD,
  ];
  const report = await json([], { stdin });
  expect([counts(report), report.warnings]).toEqual([
    { a: "2/2 +0" },
    ["<stdin>:2: the record is over the limit of 128 MiB"],
  ]);
});

test("100,000 rows are allowed, and one more is refused", async () => {
  const rows = (count) => analyze(times(count, (index) => ({ tool: `t${index}`, ok: true, retry: 0 })));
  expect((await rows(100_000)).tools).toHaveLength(100_000);
  await expect(rows(100_001)).rejects.toThrow(/hold ids/);
});

test("past 1,000 causes, a common one that arrives late is short by at most 0.1%, and the report says so", async () => {
  const rare = (index) => failure(`went ${word(index)} wrong`);
  const early = times(3000, (index) => rare(index % 1000));
  const late = times(3000, (index) => [failure("timed out"), rare(1000 + index)]).flat();
  const { tools, warnings } = await analyze([...early, ...late]);
  const [top] = tools[0].causes;
  expect(tools[0].causes.length).toBeLessThanOrEqual(1000);
  expect(top.pattern).toBe("timed out");
  expect(3000 - top.count).toBeLessThanOrEqual(tools[0].causesShortBy);
  expect(tools[0].causesShortBy).toBeLessThanOrEqual(9);
  expect(warnings).toEqual([expect.stringContaining("lower bounds")]);
});

test("exactly 1,000 causes are all kept", async () => {
  const { tools, warnings } = await analyze(times(1000, (index) => failure(`went ${word(index)} wrong`)));
  expect([tools[0].causes.length, warnings]).toEqual([1000, []]);
});

test("examples are the earliest, and are cut to 2,000 characters", async () => {
  const { tools } = await analyze(times(5, failure(`it broke\n${"x".repeat(15e6)}`)), { examples: 2 });
  expect(tools[0].causes[0].examples.map(({ line, message }) => [line, message.length])).toEqual([
    [1, 2000],
    [2, 2000],
  ]);
});

test.each([["--json"], ["explain", "a"], ["export"]])("100,000 levels of nesting: %s", async (...args) => {
  const deep = "[".repeat(1e5) + "]".repeat(1e5);
  const stdin = `{"tool":"a","ok":false,"retry":0,"err":${deep},"args":${deep}}\n{"tool":"a","ok":true,"retry":1,"args":${deep}}\n`;
  expect(await cli(args, { stdin })).toMatchObject({ code: 0, err: "" });
});
