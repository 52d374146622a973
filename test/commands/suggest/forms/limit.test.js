import { expect, test } from "vitest";
import { inBrief, sessionsOf, suggestionsFor } from "../histories.js";

test("a range that a validator names", async () => {
  const lines = sessionsOf(3, () => [
    [{ count: 500 }, "Invalid arguments for tool t: count: must be less than or equal to 100"],
  ]);
  expect(await suggestionsFor(lines)).toMatchObject([
    { form: "limit", text: "State the limit on `count` in its description, or widen it." },
  ]);
});

test("a limit on an argument that the call lacks is the server's own bug", async () => {
  expect(
    await inBrief(
      sessionsOf(3, () => [[{ page: 1 }, "Invalid arguments for tool t: count: must be less than or equal to 100"]]),
    ),
  ).toEqual([]);
});
