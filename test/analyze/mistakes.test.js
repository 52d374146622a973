import { describe, expect, test } from "vitest";
import { cli, json, jsonl, times, transcript } from "../support.js";

/** The same steps, or `steps(index)`, in each of so many conversations. */
const sessions = (count, steps, setting) =>
  times(count, (index) => transcript(`s${index}`, typeof steps === "function" ? steps(index) : steps, setting)).join(
    "",
  );
const listed = async (stdin, ...args) => (await json(["mistakes", ...args], { stdin })).mistakes;
const lesson = async (stdin) => (await listed(stdin)).map(({ fix, advice }) => [fix?.text ?? null, advice])[0];

const WRAPPED = { command: "slim deno test", exit: 2, output: "error: unrecognized subcommand 'deno'" };
const PLAIN = { command: "deno test", output: "ok | 3 passed" };
const failed = (tool, args, message) => [tool, args, message, true];

describe("what is listed", () => {
  test("a mistake, with its spread, its fix and its advice", async () => {
    const piped = { ...WRAPPED, command: "slim deno test 2>&1 | tail", exit: 0 };
    const list = await json(["mistakes"], { stdin: sessions(3, (index) => [index ? WRAPPED : piped, PLAIN]) });
    expect(list.totals).toMatchObject({ conversations: 3, calls: 6, mistake: 3, hidden: 1 });
    expect(list.mistakes).toMatchObject([
      {
        pattern: "slim: unrecognized subcommand 'deno'",
        tools: ["Bash"],
        projects: ["shop"],
        count: 3,
        hidden: 1,
        conversations: 3,
        fix: { text: "slim deno → deno", count: 3, conversations: 3 },
        advice: "Run deno directly, without slim.",
      },
    ]);
  });

  test("one stuck conversation is no pattern, and neither is a red test", async () => {
    expect(await listed(sessions(1, times(9, WRAPPED)))).toEqual([]);
    expect(await listed(sessions(5, [{ command: "npm test", exit: 1, output: "Tests: 1 failed" }]))).toEqual([]);
  });

  test("a log that names no conversation needs three", async () => {
    const log = (count) => jsonl(times(count, { tool: "a", ok: false, retry: 0, err: "missing field: cwd" }));
    expect(await listed(log(2))).toEqual([]);
    expect(await listed(log(3))).toMatchObject([{ conversations: null, advice: "Always give cwd to a." }]);
  });

  test("one missing path is one mistake across tools and worktrees, and the other paths are pooled", async () => {
    const read = (cwd, path) => [failed("Read", { file_path: `${cwd}/${path}` }, "File does not exist.")];
    const tree = "/home/me/shop/.worktrees/fix";
    const stdin = [
      transcript("a", read("/home/me/shop", "conf/app.yml")),
      transcript("b", read(tree, "conf/app.yml"), { cwd: tree }),
      transcript("c", [
        { command: "cat conf/app.yml", exit: 1, output: "cat: conf/app.yml: No such file or directory" },
      ]),
      transcript("d", read("/home/me/shop", "x.md")),
      transcript("e", read("/home/me/shop", "y.md")),
    ].join("");
    expect(await listed(stdin)).toMatchObject([
      { pattern: "conf/app.yml does not exist", tools: ["Bash", "Read"], projects: ["shop"], count: 3 },
      { count: 2, fix: null, advice: null },
    ]);
  });

  test("those with a lesson come first, and unknown ones last", async () => {
    const steps = (index) => [
      failed("a", {}, "It went sideways"),
      ...(index < 3 ? [failed("b", {}, "Request timed out")] : []),
      ...(index < 2 ? [WRAPPED] : []),
    ];
    expect((await listed(sessions(4, steps))).map(({ blame }) => blame)).toEqual(["mistake", "environment", "unknown"]);
  });
});

describe("fixes", () => {
  const BAD_VALUE = "InputValidationError: priority: Invalid enum value. Expected 'low' | 'high', received 'urgent'";

  test.each([
    [
      'priority: "urgent" → "high"',
      (n) => [failed("add", { n, priority: "urgent" }, BAD_VALUE), ["add", { n, priority: "high" }]],
    ],
    [
      "q renamed query",
      (n) => [
        failed("find", { q: `x${n}` }, "InputValidationError: missing field: query"),
        ["find", { query: `x${n}` }],
      ],
    ],
    [
      "Read first",
      (n) => [
        failed("Edit", { file_path: `${n}.ts` }, "File has not been read yet."),
        ["Read", { file_path: `${n}.ts` }],
        ["Edit", { file_path: `${n}.ts` }],
      ],
    ],
    [
      "python → python3",
      (n) => [
        { command: `python ${n}.py`, exit: 127, output: "bash: python: command not found" },
        { command: `python3 ${n}.py` },
      ],
    ],
  ])("%s", async (text, steps) => {
    expect((await lesson(sessions(2, steps)))[0]).toBe(text);
  });

  test("an unrelated next command is no fix", async () => {
    expect((await lesson(sessions(3, [WRAPPED, { command: "git status" }])))[0]).toBeNull();
  });

  test("a fix that was seen once, or in under half of the recoveries, is not stated", async () => {
    expect((await lesson(sessions(3, (index) => (index ? [WRAPPED] : [WRAPPED, PLAIN]))))[0]).toBeNull();
    const flag = (index) => [
      { command: "rg --colour x", exit: 2, output: "rg: unrecognized flag --colour" },
      { command: `rg ${["--color", "--color", "-i", "-n", "-w"][index]} x` },
    ];
    expect((await lesson(sessions(4, flag)))[0]).toBe("--colour → --color");
    expect((await lesson(sessions(5, flag)))[0]).toBeNull();
  });

  test("a new call that merely passes validation is no fix", async () => {
    const line = { tool: "edit", retry: 0, args: { path: "a", old: "x", new: "y" } };
    const bad = { ...line, ok: false, err: "path: expected string, got array", args: { ...line.args, path: ["b"] } };
    expect((await lesson(jsonl(times(4, [bad, { ...line, ok: true }]).flat())))[0]).toBeNull();
  });

  test("a fix that forces is shown and never advised", async () => {
    const steps = [
      { command: "git push", exit: 1, output: " ! [rejected] main -> main (non-fast-forward)" },
      { command: "git push --force" },
    ];
    expect(await lesson(sessions(2, steps))).toEqual(["added --force", null]);
  });

  test("a program is not called missing once the project has used it", async () => {
    const missing = sessions(2, [{ command: "fd x", exit: 127, output: "bash: fd: command not found" }]);
    expect((await lesson(missing))[1]).toBe("fd is not installed, so do not run it.");
    const later = transcript("later", [{ command: "fd y", output: "y.txt" }], { timestamp: "2026-11-10T10:00:00Z" });
    expect((await lesson(missing + later))[1]).toBeNull();
  });

  test.each([
    ["make docs", "make: *** No rule to make target 'docs'.  Stop.", "make has no command or task named docs."],
    ["rg --colour x", "rg: unrecognized flag --colour", "rg does not accept --colour."],
  ])("without a fix, %s gets the advice of its kind", async (command, output, advice) => {
    expect(await lesson(sessions(2, [{ command, exit: 2, output }]))).toEqual([null, advice]);
  });

  test("explain follows a command only into commands like it", async () => {
    const stdin = sessions(3, (index) => [WRAPPED, { command: "git status" }, ...(index ? [PLAIN] : [])]);
    const [cause] = (await json(["explain", "Bash"], { stdin })).tools[0].causes;
    expect(cause).toMatchObject({ count: 3, recovered: 2, fix: { text: "slim deno → deno", count: 2 } });
  });
});

test("a value that fills a masked part in most failures is shown", async () => {
  const stdin = sessions(6, (index) => [failed("Skill", {}, `Unknown skill: ${index ? "commit" : "ship"}`)]);
  expect((await cli([], { stdin })).out).toContain("6 of 6: Unknown skill: commit (this value in 5)");
});

test("--at tests whether the lesson took", async () => {
  const day = (date, steps) =>
    times(8, (index) => transcript(`${date}-${index}`, steps, { timestamp: `2026-11-${date}T10:00:00Z` })).join("");
  const elsewhere = transcript("other", [PLAIN], { cwd: "/home/me/blog" });
  const [mistake] = await listed(day("09", [WRAPPED]) + day("20", [PLAIN]) + elsewhere, "--at", "2026-11-15");
  expect(mistake).toMatchObject({
    before: { affected: 8, conversations: 8 },
    after: { affected: 0, conversations: 8 },
    change: "better",
  });
  // Two of the C(16, 8) ways to choose the affected are this extreme.
  expect(mistake.adjustedP).toBeCloseTo(2 / 12870, 9);
});
