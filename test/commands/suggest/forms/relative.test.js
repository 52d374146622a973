import { expect, test } from "vitest";
import { inBrief, sessionsOf } from "../histories.js";

const DENIED = "Error: that is outside the workspace";
const cured = sessionsOf(3, (word) => [[{ file: `${word}.txt` }, DENIED], [{ file: `/srv/${word}.txt` }]]);

test("a relative path that retries made absolute, even if most relative paths work", async () => {
  const working = sessionsOf(8, (word) => [[{ file: `docs/${word}.txt` }]], { name: "other" });
  expect(await inBrief([...cured, ...working])).toEqual(["file relative 3"]);
});

test("once it is proved for one tool, one failure is enough for another", async () => {
  const once = sessionsOf(1, () => [[{ file: "a.txt" }, DENIED]], { tool: "u", name: "other" });
  expect(await inBrief([...cured, ...once])).toEqual(["file relative 3", "file relative 1"]);
  expect(await inBrief(once)).toEqual([]);
});

test("a validator that asks for an absolute path needs no retry", async () => {
  expect(
    await inBrief(
      sessionsOf(3, (file) => [[{ file }, "Invalid arguments for tool t: file: must be an absolute path"]]),
    ),
  ).toEqual(["file relative 3"]);
});
