import { expect, test } from "vitest";
import { inBrief, sessionsOf } from "../histories.js";

test("a validator's last key is traced to its place in the arguments", async () => {
  const lines = sessionsOf(3, (path) => [
    [{ files: [{ path }] }, "'ranges' is a required property"],
    [{ files: [{ path, ranges: [1] }] }],
  ]);
  expect(await inBrief(lines)).toEqual(["files[].ranges missing 3"]);
});

test("an argument that the call did send is not missing", async () => {
  expect(await inBrief(sessionsOf(4, (cwd) => [[{ cwd, env: {} }, "missing field: cwd"]]))).toEqual([]);
});

test("the branches of a union are not each missing", async () => {
  const error = "Invalid arguments for tool t: embed: Required; image: Required; video: Required";
  expect(await inBrief(sessionsOf(4, (text) => [[{ text }, error]]))).toEqual([]);
});

test("without arguments, it takes five sessions", async () => {
  const lines = sessionsOf(5, () => [[undefined, "missing field: cwd"]]);
  expect([await inBrief(lines), await inBrief(lines.slice(1))]).toEqual([["cwd missing 5"], []]);
});
