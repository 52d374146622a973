import { expect, test } from "vitest";
import { inBatches } from "../../../src/read/helpers/overlap.ts";

/** Each call as "start-end", with "?" if it got no result. A batch is named by its start. */
test.each([
  ["one after another", "0-1 1-2", [0, 1]],
  ["overlapping", "0-2 1-3", [0, 0]],
  ["joined by a longer one between them", "0-2 1-9 5-6 9-10", [0, 0, 0, 9]],
  ["in one instant", "4-4 4-4", [4, 4]],
  ["during one that hangs", "0-99? 1-2 3-4", [undefined, 1, 3]],
])("calls %s", (_, script, batches) => {
  const timed = script.split(" ").map((text) => {
    const [start, end] = text.match(/\d+/g).map(Number);
    return { call: { result: { outcome: text.endsWith("?") ? "noResult" : "ok" } }, start, end };
  });
  expect(inBatches(timed).map(({ batch }) => batch)).toEqual(batches);
});
