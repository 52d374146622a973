import { expect, test } from "vitest";
import { parseOptions } from "../../src/core/options/options.ts";
import { diagnose } from "../../src/diagnose/diagnose.ts";
import { mergeTallies } from "../../src/report/merge-tallies.ts";
import { addToTally, emptyTally } from "../../src/report/tally.ts";
import { times } from "../support.js";
import { word } from "../word.js";

const OPTIONS = parseOptions({});

/** The row that comes of tallying each part by itself, and merging them. */
function merged(...parts) {
  const [whole, ...later] = parts.map((calls) => {
    const tally = emptyTally();
    for (const result of calls) {
      const call = { tool: "a", file: "f", line: 1, result, conversation: result.conversation };
      addToTally(tally, { ...call, diagnosis: diagnose(call) }, "first", OPTIONS);
    }
    return tally;
  });
  for (const tally of later) mergeTallies(whole, tally, OPTIONS);
  return whole.rows.get("a");
}

test("conversations are pooled the same way wherever the log is split", () => {
  const calls = times(1030, (index) => ({ outcome: index % 3 ? "ok" : "error", conversation: `c${index}` }));
  const { conversations } = merged(calls);
  expect(conversations.pooled).toBe(true);
  for (const at of [3, 500, 1027])
    expect(merged(calls.slice(0, at), calls.slice(at)).conversations).toEqual(conversations);
});

test("what each part's causes are short by adds up", () => {
  // One cause over the cap takes one off every count.
  const part = times(1001, (index) => ({ outcome: "error", message: `went ${word(index)} wrong` }));
  expect(merged(part, part).causes).toMatchObject({ shortBy: 2, explained: 2002 });
});
