import { spawnSync } from "node:child_process";
import { createReadStream, readFileSync } from "node:fs";
import { availableParallelism } from "node:os";
import fc from "fast-check";
import { expect, onTestFinished, test, vi } from "vitest";
import { analyzeLogs } from "../../src/commands/table/run.ts";
import { parseOptions } from "../../src/core/options/options.ts";
import { countInRanges } from "../../src/scan/threads/split-file.ts";
import { BIN, cli, counts, file, folder, json, jsonl, times, transcript } from "../support.js";
import { word } from "../word.js";

vi.mock("node:os", { spy: true });

const raw = (...texts) => fc.constantFrom(...texts);
/** Mostly usual values, or few lines would have a shape that the quicker parser takes. */
const value = (usual, odd) => fc.oneof({ weight: 9, arbitrary: raw(...usual) }, { weight: 1, arbitrary: raw(...odd) });
const VALUES = {
  tool: value(['"a"', '"b"', '"查询"'], ['"\\u0061"', '" a"', '""', "7"]),
  ok: value(["true", "false"], ['"True"', "0", "null"]),
  retry: value(["0", "0", "1", "12", "null"], ["0.0", "-1", "01", '"0"']),
  args_ok: value(["true", "false", "null"], ['"no"', "1"]),
  err: value(
    ['"missing field: a"', '"no such file a.ts"', '"tab\\tand \\"quote\\""', '"\\ud83d"', '""', "null"],
    ['"bad \\x"', '"raw\ttab"', '{"message":"m"}'],
  ),
  useful: value(["true", "false"], ["1"]),
  turn: value(["1", "2", '"x"'], ["1.0", "[]"]),
  conversation: value(['"c1"', '"c2"', "1", "null"], ['"c\\u0031"', "1.0", '""']),
  ts: value(['"2026-11-09T10:00:00Z"', "1794218400", "1.7942184e12", '"soon"', "null"], ["true"]),
  model: value(['"m"', '"n"', "3"], ["{}"]),
  team: value(['"red"', '"蓝"', "7", "null"], ["true", "7.50", '"r\\u0065d"', '{"name":"red"}']),
  error: value(['"went wrong"', "null"], ["{}"]),
  time: value(["1794218400000"], ["0.25"]),
  args: value(["{}", '{"a":[1,{"b":null}]}', '{"tool":"z"}'], ['{"a":1,}', "[1,]", "[[[[[1]]]]]", "NaN"]),
};
const KEYS = Object.keys(VALUES);
const order = fc
  .shuffledSubarray(KEYS.slice(3))
  .chain((some) => fc.shuffledSubarray([...KEYS.slice(0, 3), ...some], { minLength: some.length + 3 }));
const DAMAGE = [
  ...times(40, () => (line) => line),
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
    .map((lines) => `{"tool":"a","ok":true,"retry":0,"team":"red"}\n${lines.join("\n")}`);
});

vi.mock("../../src/scan/threads/split-file.ts", { spy: true });

/** With the quicker parser off, each line goes to JSON.parse and the schema. */
const QUICK = vi.hoisted(() => ({ on: true, skimmed: 0 }));
vi.mock("../../src/read/formats/native/fast-parser.ts", async (original) => {
  const real = await original();
  return {
    ...real,
    fastLineParser(plan) {
      const skim = real.fastLineParser(plan);
      const counting = (...line) => {
        const value = skim(...line);
        QUICK.skimmed += value !== undefined;
        return value;
      };
      return QUICK.on && skim ? counting : undefined;
    },
  };
});

async function report(path, options, { quick, rangeBytes, stdin }) {
  QUICK.on = quick;
  return analyzeLogs({ paths: [path], host: { stdin, env: {} }, rangeBytes, threads: 1 }, options);
}

test("the fast and plain paths give the same report for any split, key order, escape or damage", async () => {
  const settings = raw(
    {},
    { retries: "none" },
    { retries: "turn", toolFrom: "tool" },
    { by: "model", lenient: true },
    { by: "team", where: "model=m" },
    { by: "day", examples: 50 },
    { tool: "a", since: "2026-01-01" },
  );
  await fc.assert(
    fc.asyncProperty(log, settings, fc.integer({ min: 40, max: 900 }), async (text, given, rangeBytes) => {
      const [path, options] = [file(text), parseOptions(given)];
      const plain = await report(path, options, { quick: false });
      expect(await report(path, options, { quick: true, rangeBytes })).toEqual(plain);
      // In small chunks, since the quicker parser takes over after the first.
      const piped = await report("-", options, {
        quick: true,
        stdin: createReadStream(path, { highWaterMark: rangeBytes }),
      });
      expect(JSON.parse(JSON.stringify(piped).replaceAll("<stdin>", path))).toEqual(plain);
    }),
    { numRuns: 200 },
  );
  // Falling back would also pass, so make sure that the fast paths were taken.
  expect(
    (await Promise.all(countInRanges.mock.results.map(({ value }) => value))).filter(Boolean).length,
  ).toBeGreaterThan(30);
  expect(QUICK.skimmed).toBeGreaterThan(500);
});

test("lines whose keys keep no order are read quickly, and as the plain path reads them", async () => {
  const keys = ["tool", "ok", "retry", "args_ok", "err", "conversation", "ts", "team"];
  const line = fc
    .tuple(fc.shuffledSubarray(keys, { minLength: 7 }), fc.record(VALUES), fc.nat(DAMAGE.length - 1), fc.nat())
    .map(([order, values, damage, at]) => DAMAGE[damage](`{${order.map((key) => `"${key}":${values[key]}`)}}`, at));
  const quoting = '{"ok":true,"tool":"a","retry":0,"err":"\\"ok\\":false,\\"tool\\":\\"z\\"}"}';
  const path = file([...fc.sample(line, { numRuns: 5000, seed: 1 }), quoting, ""].join("\n"));
  const options = parseOptions({ by: "team" });
  QUICK.skimmed = 0;
  const quick = await report(path, options, { quick: true });
  expect(QUICK.skimmed).toBeGreaterThan(1000);
  expect(quick).toEqual(await report(path, options, { quick: false }));
});

test("a label survives ranges, a pipe and export alike", async () => {
  const label = fc.constantFrom("red", "a b", "蓝", 'q"', 7, true, undefined);
  await fc.assert(
    fc.asyncProperty(
      fc.array(label, { minLength: 30, maxLength: 90 }),
      raw("team", "project", "agent", "a.b"),
      async (values, key) => {
        const all = ["red", ...values];
        const text = jsonl(
          all.map((value) => ({
            tool: "t",
            ok: true,
            retry: 0,
            ...(key === "a.b" ? { a: { b: value } } : { [key]: value }),
          })),
        );
        const absent = key === "agent" ? "t native" : "t";
        const names = all.map((value) => (value === undefined ? absent : `t ${value}`));
        const size = (name) => names.filter((other) => other === name).length;
        const expected = Object.fromEntries(names.map((name) => [name, `${size(name)}/${size(name)} +0`]));
        expect(counts(await report(file(text), parseOptions({ by: key }), { quick: true, rangeBytes: 200 }))).toEqual(
          expected,
        );
        const chunks = text.split(/(?<=\n)/).map((line) => Buffer.from(line));
        for (const stdin of [chunks, (await cli(["export"], { stdin: chunks })).out])
          expect(counts(await json(["--by", key], { stdin }))).toEqual(expected);
      },
    ),
    { numRuns: 40 },
  );
});

test("on real threads, a large file gives what a pipe gives, line numbers included", () => {
  const block = readFileSync("fixtures/before.jsonl", "utf8").replaceAll("{", `{"padding":"${"x".repeat(400)}",`);
  const named = times(220, (index) => block.replaceAll('"turn"', `"conversation":${index},"turn"`)).join("");
  const text = `${named}ue}\n{"tool":"last","conversation":0,"ok":false,"retry":0,"err":"the end"}\n`;
  const path = file(text);
  const run = (args, input) =>
    spawnSync(process.execPath, [BIN, "--json", "--where", "conversation=*", ...args], {
      input,
      encoding: "utf8",
      env: { NODE_DEBUG: "worker" },
    });
  const threaded = run([path]);
  const report = JSON.parse(threaded.stdout.replaceAll(path, "<stdin>"));
  expect(report).toEqual(JSON.parse(run([], text).stdout));
  expect(report.tools[0].firstTries).toBe(52 * 220);
  expect(report.tools.at(-1).causes[0].examples[0].line).toBe(259 * 220 + 2);
  expect(/created Worker/.test(threaded.stderr)).toBe(availableParallelism() > 1);
});

test("on real threads, a large folder gives what its files give on one, repeats and fixes included", async () => {
  const session = (index) =>
    transcript(`s${index}`, [
      ["Read", { file_path: "big.txt" }, "é".repeat(450_000)],
      { command: "slim deno test | tail", output: "error: unrecognized subcommand 'deno'" },
      { command: "deno test | tail", output: "ok" },
      ["Edit", { file_path: "a.ts" }, "<tool_use_error>File has not been read yet.</tool_use_error>", true],
    ]);
  const files = Object.fromEntries(times(40, (index) => [`${100 + index}.jsonl`, session(index)]));
  const root = folder({ ...files, "copy.jsonl": session(0), "notes.json": '{"theme":"dark"}' });
  const run = (command) => {
    const args = [...command, "--json", root];
    const { stdout, stderr } = spawnSync(process.execPath, [BIN, ...args], {
      encoding: "utf8",
      env: { NODE_DEBUG: "worker" },
    });
    expect(/created Worker/.test(stderr)).toBe(availableParallelism() > 1);
    return JSON.parse(stdout);
  };
  const threaded = [run([]), run(["mistakes"])];
  expect(threaded[0].totals.calls).toBe(4 * 40);
  expect(threaded[0].repeats).toBe(4);
  expect(threaded[1].mistakes.map(({ conversations }) => conversations)).toEqual([40, 40]);

  vi.mocked(availableParallelism).mockReturnValue(1);
  onTestFinished(() => vi.mocked(availableParallelism).mockReset());
  expect([await json([root]), await json(["mistakes", root])]).toEqual(threaded);
});

test("past 1,000 causes, a file gives what a pipe gives", async () => {
  const path = file(
    jsonl(
      times(2500, (index) => ({ tool: "a", ok: false, retry: 0, err: `went ${word(index % 7 ? index : 0)} wrong` })),
    ),
  );
  const options = parseOptions({});
  expect(await report(path, options, { quick: true, rangeBytes: 20_000 })).toEqual(
    await report(path, options, { quick: false }),
  );
});
