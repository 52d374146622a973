import { expect, test } from "vitest";
import { inBrief, sessionsOf, suggestionsFor } from "../histories.js";

test.each([[""], [null], [[]]])("%j for an argument that is not needed", async (cursor) => {
  const lines = sessionsOf(3, (id) => [[{ id, cursor }, "Error: that cursor is stale"], [{ id }]]);
  expect(await inBrief(lines)).toEqual(["cursor empty 3"]);
});

test("an error about a null points at the null, although no retry follows", async () => {
  const failing = sessionsOf(3, (id) => [[{ id, note: null }, "'NoneType' object has no attribute 'strip'"]]);
  expect(await inBrief([...failing, ...sessionsOf(1, (id) => [[{ id }]], { name: "other" })])).toEqual([
    "note empty 3",
  ]);
});

test("an argument that every working call has is not one to treat as not given", async () => {
  const lines = sessionsOf(3, (word) => [[{ hash: null }, "hash: expected string, got null"], [{ hash: word }]]);
  expect(await suggestionsFor(lines)).toMatchObject([{ form: "type", detail: ["null"] }]);
});
