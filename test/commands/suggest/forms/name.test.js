import { expect, test } from "vitest";
import { inBrief, sessionsOf, suggestionsFor } from "../histories.js";

test("a key that retries rename is another name, even in a session without a retry", async () => {
  const error = "'query' is a required property";
  const lines = sessionsOf(3, (q, number) => [[{ q }, error], ...(number === 0 ? [[{ query: q }]] : [])]);
  expect(await suggestionsFor(lines)).toMatchObject([
    { argument: "q", form: "name", detail: ["query"], saves: 3, sent: "otter", retried: "otter" },
  ]);
});

test("without a retry, the one key that is spelt like the missing one is taken for it", async () => {
  const failing = sessionsOf(3, (word) => [[{ names: word, deep: true }, "missing field: stationNames"]]);
  const working = sessionsOf(1, (word) => [[{ stationNames: word }]], { name: "other" });
  expect(await inBrief([...failing, ...working])).toEqual(["names name 3"]);
});

test("of two keys with one value, the spelling tells which became which", async () => {
  const lines = sessionsOf(3, () => [[{ line_end: 1, line_start: 1 }, "missing field: start"], [{ start: 1, end: 1 }]]);
  expect(await inBrief(lines)).toEqual(["line_start name 3"]);
});
