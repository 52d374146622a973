import { afterEach, expect, test, vi } from "vitest";
import { withProgress } from "../../src/commands/shared/progress.ts";
import { cli, json } from "../support.js";

const EXAMPLE = "fixtures/before.jsonl";

afterEach(() => vi.useRealTimers());

test.each([
  [["--help", "--verbose"]],
  [["suggest", "--help"]],
  [["explain", "--help"]],
  [["compare", "--help"]],
  [["help", "export"]],
])("%j on a terminal shows help", async (args) => {
  const { code, out } = await cli(args);
  expect(code).toBe(0);
  expect(out).toMatch(
    /Input:[\s\S]*Counting:[\s\S]*Examples:[\s\S]*Exit codes:\n {2}0.*\n(?: {2}1.*\n)? {2}2.*\n {2}3.*\n$/,
  );
  expect(out).not.toMatch(/^.{81}/m);
});

test.each([
  [["--json"], "no log was given"],
  [["explian", "a", EXAMPLE], 'Did you mean "explain"?'],
  [["frobnicate", EXAMPLE], "The commands are explain, suggest"],
  [["explain", EXAMPLE, "edit_file"], `first-try explain edit_file ${EXAMPLE}`],
  [["fixtures/reports/version-1.json"], "first-try compare"],
  [[EXAMPLE, "--min-rat", "80"], "Did you mean --min-rate?"],
  [[EXAMPLE, "--confident"], "--min-rate"],
  [[EXAMPLE, "--top", "0"], "--top needs a whole number"],
  [[EXAMPLE, "--min-samples", "1.5"], "--min-samples needs a whole number"],
  [[EXAMPLE, "--retries", "all"], "after-failure"],
  [[EXAMPLE, "--format", "xml"], "markdown"],
  [[EXAMPLE, "--format", "csv", "--json"], "Give one"],
  [[EXAMPLE, "--since", "yesterday"], "14d"],
  [[EXAMPLE, "--since", "2026-02-01", "--until", "2026-01-01"], "Swap"],
  [[EXAMPLE, "--error-pattern", "("], "regular expression"],
  [[EXAMPLE, "--fail-on-regression"], "the table does not take --fail-on-regression. It is for: compare, replay."],
  [["compare", EXAMPLE, EXAMPLE, "--min-rate", "80"], "It is for: the table, explain."],
  [["export", EXAMPLE, "--json"], "export does not take --json"],
  [["--min-rate", "80", "compare", EXAMPLE, EXAMPLE], "compare does not take --min-rate"],
])("%j is exit 2, with a next step", async (args, said) => {
  expect(await cli(args)).toEqual({ code: 2, out: "", err: expect.stringContaining(said) });
});

test("options before a command's name are the command's", async () => {
  expect((await json(["--retries", "none", "explain", "edit_file", EXAMPLE])).tools[0].firstTries).toBe(68);
  expect((await cli(["--fail-on-regression", "compare", "fixtures/after.jsonl", EXAMPLE])).code).toBe(1);
});

test("progress shows only on a terminal, only after a second, and is cleared", async () => {
  vi.useFakeTimers();
  const written = async (isTTY, milliseconds) => {
    const texts = [];
    await withProgress({ isTTY, write: (text) => texts.push(text) }, async (progress) => {
      progress?.expect(4e6);
      progress?.advance(1e6);
      vi.advanceTimersByTime(milliseconds);
    });
    return texts;
  };
  expect(await written(true, 900)).toEqual([]);
  expect(await written(false, 5000)).toEqual([]);
  expect(await written(true, 1100)).toEqual(["\r\x1b[Kreading: 1 of 4 MB (25%)", "\r\x1b[K"]);
});

test("the help fits one screen, and the program alone prints its first part", async () => {
  const [alone, help] = [(await cli([])).out, (await cli(["--help"])).out];
  expect(help.split("\n").length).toBeLessThan(33);
  expect(help.startsWith(alone.replace(/\nFor the options.*\n$/, ""))).toBe(true);
  expect(alone).toMatch(/^ {2}suggest +find/m);
});
