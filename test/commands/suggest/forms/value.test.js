import { expect, test } from "vitest";
import { inBrief, sessionsOf, suggestionsFor } from "../histories.js";

const guessing = (key, error) =>
  sessionsOf(3, (title) => [[{ title, [key]: "graded" }, error], [{ title, [key]: "open" }]]);

test("the same guess, which the retries corrected, is listed but not accepted", async () => {
  expect(await suggestionsFor(guessing("kind", "Error: the service answered 400"))).toMatchObject([
    { detail: ["graded"], text: "List the allowed values of `kind` in its description." },
  ]);
});

test("different guesses count together if the error lists what is allowed, and may then be accepted", async () => {
  const lines = sessionsOf(3, (pay) => [[{ pay }, "Error: no good. Use 'cash' or 'card'"], [{ pay: "cash" }]]);
  expect((await suggestionsFor(lines))[0].text).toBe(
    "List the allowed values of `pay` in its description, or accept `otter`, `heron` and `maple`.",
  );
});

test.each(["user_id", "sheetName", "password"])("%s holds data, and has no allowed values", async (key) => {
  expect(await inBrief(guessing(key, "Error: the service answered 400"))).toEqual([]);
});

test("a word is not blamed for an error that went away while the word stayed", async () => {
  const lines = sessionsOf(3, (id) => [
    [{ id, state: "due" }, "Error: no such customer"],
    [{ id: "known", state: "due" }, "Error: wrong state"],
    [{ id: "known", state: "paid" }],
  ]);
  expect(await suggestionsFor(lines)).toMatchObject([{ argument: "state", cause: "wrong state", saves: 0, failed: 6 }]);
});

test("--examples 0 gives no word", async () => {
  expect(
    JSON.stringify(await suggestionsFor(guessing("kind", "Error: no kind graded"), "--examples", "0")),
  ).not.toContain("graded");
});
