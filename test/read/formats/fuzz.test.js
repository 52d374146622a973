import { readdirSync, readFileSync } from "node:fs";
import fc from "fast-check";
import { expect, test } from "vitest";
import { cli, json, jsonl, seeded } from "../../support.js";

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

test.each([...LOGS, "fixtures/calls.jsonl"])(
  "damage to %s never crashes, and export writes the calls that were counted",
  async (path) => {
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
      expect(exported.out.split("\n").length - 1).toBe(totals.firstTries + totals.retries + excluded.noRetry);
      if (tools[0]) expect((await cli(["explain", "--", tools[0].tool], { stdin })).code, stdin).not.toBe(2);
    }
    expect(reports).toBeGreaterThan(0);
  },
);

/** A call in each format, as [call, result]. Without its result, the first alone is a call that was never answered. */
const WRITERS = {
  claude: (id, name, failed) => [
    { type: "assistant", sessionId: "s", message: { id, content: [{ type: "tool_use", id, name, input: {} }] } },
    {
      type: "user",
      sessionId: "s",
      message: { content: [{ type: "tool_result", tool_use_id: id, is_error: failed }] },
    },
  ],
  codex: (id, name, failed) => [
    { type: "response_item", payload: { type: "function_call", call_id: id, name, arguments: "{}" } },
    {
      type: "response_item",
      payload: { type: "function_call_output", call_id: id, output: `Exit code: ${+failed}\nOutput:\n` },
    },
  ],
  mcp: (id, name, failed) => [
    { jsonrpc: "2.0", id, method: "tools/call", params: { name } },
    { jsonrpc: "2.0", id, result: { content: [], isError: failed } },
  ],
  messages: (id, name, failed) => [
    { role: "assistant", tool_calls: [{ id, function: { name, arguments: "{}" } }] },
    { role: "tool", tool_call_id: id, content: failed ? "Error: no" : "yes" },
  ],
};

test.each(Object.keys(WRITERS))("the books balance: every call written as %s is counted once", (format) => {
  const call = fc.record({ name: fc.constantFrom("a", "b"), failed: fc.boolean(), answered: fc.boolean() });
  return fc.assert(
    fc.asyncProperty(fc.array(call, { minLength: 1, maxLength: 30 }), async (calls) => {
      const records = calls.flatMap(({ name, failed, answered }, id) =>
        WRITERS[format](`c${id}`, name, failed).slice(0, answered ? 2 : 1),
      );
      const { totals, excluded, tools } = await json([], { stdin: jsonl(records) });
      const answered = calls.filter((one) => one.answered);
      const failures = tools.reduce((sum, row) => sum + row.firstTries - row.successes + row.failedRetries, 0);
      expect([totals.calls, totals.firstTries + totals.retries, excluded.noResult, failures]).toEqual([
        calls.length,
        answered.length,
        calls.length - answered.length,
        answered.filter((one) => one.failed).length,
      ]);
    }),
    { numRuns: 15 },
  );
});
