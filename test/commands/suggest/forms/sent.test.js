import { expect, test } from "vitest";
import { inBrief, sessionsOf } from "../histories.js";

test("an argument with which no call worked, and without which the retries did", async () => {
  const lines = sessionsOf(3, (title) => [
    [{ title, notes: `About ${title}, at length.` }, "Error: the form was not made"],
    [{ title }],
  ]);
  expect(await inBrief(lines)).toEqual(["notes sent 3"]);
  expect(
    await inBrief([...lines, ...sessionsOf(1, (title) => [[{ title, notes: "It is fine." }]], { name: "other" })]),
  ).toEqual([]);
});

test("a search that found nothing is no fault of its argument", async () => {
  const lines = sessionsOf(3, (word) => [
    [{ email: `${word}@example.com` }, `Error: email ${word}@example.com not found`],
    [{ id: 1 }],
  ]);
  expect((await inBrief(lines)).filter((one) => one.includes("sent"))).toEqual([]);
});
