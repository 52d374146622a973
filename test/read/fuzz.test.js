import { readdirSync, readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { cli, seeded } from "../support.js";

const LOGS = readdirSync("fixtures/formats", { recursive: true })
  .filter((name) => /\.jsonl?$/.test(name))
  .sort()
  .map((name) => `fixtures/formats/${name}`);
const ODD = ["null", "7", "-1e999", '""', '"__proto__"', "[]", "{}", "[[null]]", "true", '"\\u001b[2J\\ud800"'];
const RUNS = Number(process.env.FUZZ_RUNS ?? 40);

function mutate(text, random) {
  const below = (n) => Math.floor(random() * n);
  const at = below(text.length);
  const replaceOne = (pattern, by) => {
    const found = [...text.matchAll(pattern)];
    const match = found[below(found.length)];
    return match ? text.slice(0, match.index) + by + text.slice(match.index + match[0].length) : text;
  };
  const value = /(?<=": ?)("(?:[^"\\]|\\.)*"|[\w.]+|\{[^{}]*\}|\[[^[\]]*\])/g;
  const mutations = [
    () => text.slice(0, at),
    () => text.slice(0, at) + text.slice(at + below(40)),
    () => text.slice(0, at) + '{}[]",:\\\n\0'[below(10)] + text.slice(at),
    () =>
      text
        .split("\n")
        .sort(() => random() - 0.5)
        .join("\n"),
    () => text + text,
    () => replaceOne(/"\w+":/g, '"other":'),
    ...Array(6).fill(() => replaceOne(value, ODD[below(ODD.length)])),
  ];
  return mutations[below(mutations.length)]();
}

test.each([...LOGS, "fixtures/calls.jsonl"])("damage to %s never crashes, and the books balance", async (path) => {
  const random = seeded(path.length);
  const original = readFileSync(path, "utf8").slice(0, 8000);
  let reports = 0;
  for (let run = 0; run < RUNS; run++) {
    const stdin = mutate(mutate(original, random), random);
    const { code, out, err } = await cli(["--json"], { stdin });
    expect(err, stdin).not.toContain("internal error");
    if (code === 2) continue;
    reports++;
    const { totals, excluded, tools } = JSON.parse(out);
    const exported = await cli(["export"], { stdin });
    const sum = (values) => values.reduce((a, b) => a + b, 0);
    expect(exported.out.split("\n").length - 1).toBe(totals.firstTries + totals.retries + excluded.noRetry);
    expect(totals.calls).toBe(sum(tools.map((row) => row.firstTries + row.retries)) + sum(Object.values(excluded)));
    for (const row of tools) expect(row.successes + sum(Object.values(row.failures))).toBe(row.firstTries);
    if (tools[0]) expect((await cli(["explain", "--", tools[0].tool], { stdin })).code, stdin).not.toBe(2);
  }
  expect(reports).toBeGreaterThan(0);
});
