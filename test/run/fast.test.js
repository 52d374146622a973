import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { availableParallelism } from "node:os";
import fc from "fast-check";
import { expect, test } from "vitest";
import { add, emptyTally } from "../../src/analyze/tally.ts";
import { toReport } from "../../src/analyze/to-report.ts";
import { parseOptions } from "../../src/options.ts";
import { CheckedLine } from "../../src/read/formats/native.ts";
import { countInRanges } from "../../src/run/fast/ranges.ts";
import { shapeParser } from "../../src/run/fast/shapes.ts";
import { scan } from "../../src/run/scan.ts";
import { BIN, file, times } from "../support.js";

const raw = (...texts) => fc.constantFrom(...texts);
const VALUES = {
  tool: raw('"a"', '"a"', '"b"', '"\\u0061"', '"查询"', '" a"', '""', "7"),
  ok: raw("true", "false", "true", "false", '"True"', "0", "null"),
  retry: raw("0", "0", "0", "1", "12", "0.0", "-1", "01", '"0"', "null"),
  args_ok: raw("true", "true", "false", "null", '"no"'),
  err: raw(
    '"missing field: a"',
    '"no such file a.ts"',
    '"tab\\tand \\"quote\\""',
    '"\\ud83d"',
    '"bad \\x"',
    '"raw\ttab"',
    '""',
    "null",
    '{"message":"m"}',
  ),
  useful: raw("true", "false", "1"),
  turn: raw("1", "2", '"x"', "1.0", "[]"),
  conversation: raw('"c1"', '"c2"', '"c\\u0031"', "1", "1.0", '""', "null"),
  ts: raw('"2026-11-09T10:00:00Z"', "1794218400", "1.7942184e12", '"soon"', "null"),
  model: raw('"m"', '"n"', "3"),
  args: raw("{}", '{"a":[1,{"b":null}]}', '{"a":1,}', "[1,]", '{"tool":"z"}', "[[[[[1]]]]]", "NaN"),
};
const KEYS = Object.keys(VALUES);
const order = fc
  .shuffledSubarray(KEYS.slice(3))
  .chain((some) => fc.shuffledSubarray([...KEYS.slice(0, 3), ...some], { minLength: some.length + 3 }));
const DAMAGE = [
  ...times(12, () => (line) => line),
  (line, at) => line.slice(0, at % line.length),
  (line) => line + line,
  (line) => `${line}\r`,
  (line) => ` ${line}\n`,
  (line) => line.replace("}", ',"ok":false}'),
  (line) => line.replaceAll(",", ",\n  "),
  (line) => `[${line},\n${line}]`,
];

const log = fc.array(order, { minLength: 1, maxLength: 2 }).chain((orders) => {
  const line = fc
    .tuple(fc.constantFrom(...orders), fc.record(VALUES), raw("", " "), fc.nat(DAMAGE.length - 1), fc.nat(), fc.nat(30))
    .map(([keys, values, space, damage, at, dropped]) => {
      const members = keys.filter((_, index) => index !== dropped).map((key) => `"${key}":${space}${values[key]}`);
      return DAMAGE[damage](`{${members.join(`,${space}`)}}`, at);
    });
  return fc
    .array(line, { minLength: 20, maxLength: 80 })
    .map((lines) => `{"tool":"a","ok":true,"retry":0}\n${lines.join("\n")}`);
});

async function report(path, options, fast) {
  const tally = emptyTally();
  const consume = (call, role) => add(tally, call, role, options);
  return toReport(tally, await scan({ paths: [path], host: process }, { options, consume, ...fast?.(tally) }), options);
}

test("the fast and plain paths give the same report for any split, key order, escape or damage", async () => {
  const settings = raw(
    {},
    { retries: "none" },
    { by: "model", lenient: true },
    { by: "day", examples: 50 },
    { tool: "a", since: "2026-01-01" },
  );
  let [split, skimmed] = [0, 0];
  const nativeParser = (options) => {
    const parse = shapeParser(options);
    return (...line) => {
      const value = parse(...line);
      skimmed += value instanceof CheckedLine;
      return value;
    };
  };
  await fc.assert(
    fc.asyncProperty(log, settings, fc.integer({ min: 40, max: 900 }), async (text, given, rangeBytes) => {
      const [path, options] = [file(text), parseOptions(given)];
      const inRanges = (tally) => ({
        async shortcut(found) {
          const source = await countInRanges(found, tally, options, { rangeBytes, threads: 1 });
          split += source !== undefined;
          return source;
        },
      });
      expect(await report(path, options, inRanges)).toEqual(await report(path, options));
      for (const each of [options, { ...options, retries: "turn" }]) {
        expect(await report(path, each, () => ({ nativeParser }))).toEqual(await report(path, each));
      }
    }),
    { numRuns: 150 },
  );
  // Falling back would also pass, so make sure that the fast paths were taken.
  expect(split).toBeGreaterThan(30);
  expect(skimmed).toBeGreaterThan(500);
});

test("on real threads, a large file gives what a pipe gives, line numbers included", () => {
  const block = readFileSync("fixtures/before.jsonl", "utf8").replaceAll("{", `{"padding":"${"x".repeat(400)}",`);
  const named = times(220, (index) => block.replaceAll('"turn"', `"conversation":${index},"turn"`)).join("");
  const text = `${named}junk\n{"tool":"last","ok":false,"retry":0,"err":"the end"}\n`;
  const path = file(text);
  const run = (args, input) =>
    spawnSync(process.execPath, [BIN, "--json", ...args], { input, encoding: "utf8", env: { NODE_DEBUG: "worker" } });
  const threaded = run([path]);
  const report = JSON.parse(threaded.stdout.replaceAll(path, "<stdin>"));
  expect(report).toEqual(JSON.parse(run([], text).stdout));
  expect(report.tools[0].firstTries).toBe(52 * 220);
  expect(report.tools.at(-1).causes[0].examples[0].line).toBe(259 * 220 + 2);
  expect(/created Worker/.test(threaded.stderr)).toBe(availableParallelism() > 1);
});
