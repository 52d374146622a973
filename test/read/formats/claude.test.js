import { expect, test } from "vitest";
import { counts, json, jsonl, transcript } from "../../support.js";

test.each([
  ["the user's own words begin a turn", {}, "2/2 +0"],
  ["a line that Claude Code wrote in the user's name does not", { isMeta: true }, "1/1 +1"],
])("%s", async (_, flags, expected) => {
  const [firstCall, firstResult, ...second] = transcript("s", [
    ["Read", { file_path: "a" }, "text"],
    ["Read", { file_path: "b" }, "text"],
  ])
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
  const between = { type: "user", sessionId: "s", message: { role: "user", content: "Now read b." }, ...flags };
  const report = await json(["--retries", "turn"], { stdin: jsonl([firstCall, firstResult, between, ...second]) });
  expect(counts(report)).toEqual({ Read: expected });
});
