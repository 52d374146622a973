import { expect, test } from "vitest";
import { inBrief, sessionsOf, suggestionsFor } from "../histories.js";

test("a list for one value", async () => {
  const lines = sessionsOf(3, (path) => [[{ path: [path] }, "path: expected string, got array"], [{ path }]]);
  expect(await suggestionsFor(lines)).toMatchObject([
    {
      detail: ["array"],
      failed: 3,
      worked: 0,
      text: "Let `path` take a list, or say in its description that it is one string.",
    },
  ]);
});

test.each([10, 3000])("JSON as text of %i characters, which only the handler complains of", async (length) => {
  const lines = sessionsOf(3, (word) => {
    const icon = { emoji: word.padEnd(length, " x") };
    return [[{ icon: JSON.stringify(icon) }, "Error: the icon was not saved"], [{ icon }]];
  });
  expect(await suggestionsFor(lines)).toMatchObject([{ argument: "icon", form: "type", detail: ["json"] }]);
});

test("a complaint about a type that the call did not send is the server's own bug", async () => {
  expect(await inBrief(sessionsOf(4, (path) => [[{ path }, "path: expected string, got array"]]))).toEqual([]);
});
