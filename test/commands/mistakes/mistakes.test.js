import { describe, expect, test } from "vitest";
import { cli, failed, failing, json, jsonl, findings as listed, sessions, times, transcript } from "../../support.js";

const fixOf = async (stdin) => (await listed(stdin))[0].fix?.text ?? null;
const evidence = async (steps) => (await listed(sessions(2, steps))).map((one) => [one.failed, one.worked])[0];

const WRAPPED = { command: "slim deno test", exit: 2, output: "error: unrecognized subcommand 'deno'" };
const PLAIN = { command: "deno test", output: "ok | 3 passed" };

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
        sessions: 3,
        kind: "failure",
        failed: "slim deno test",
        worked: "deno test",
        fix: { text: "slim deno → deno", count: 3, conversations: 3 },
        advice: "Run `deno` directly, without `slim`.",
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
    expect(await listed(log(3))).toMatchObject([{ conversations: null, sessions: 3, failed: null }]);
  });

  test('lines without "retry" are counted, in the last line too', async () => {
    const stdin = jsonl([...times(3, { tool: "a", ok: false, err: "It broke" }), { tool: "b", ok: true, retry: 0 }]);
    const { out } = await cli(["mistakes", "--tool", "a", "--verbose"], { stdin });
    expect(out).toContain("3 of 3 calls failed");
    expect(out).toContain("3 of 4 calls counted (75.0%)");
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
      { pattern: "conf/app.yml: no such file or directory", tools: ["Bash", "Read"], projects: ["shop"], count: 3 },
      { kind: "routine", count: 2, fix: null, advice: null },
    ]);
  });

  test("on Windows too, whatever the drive's case", async () => {
    const read = (cwd, path) => transcript(cwd, [failed("Read", { file_path: path }, "File does not exist.")], { cwd });
    const stdin =
      read("C:\\Users\\me\\shop", "c:/Users/me/shop/conf/a.ini") + read("D:\\shop", "D:\\shop\\conf\\a.ini");
    expect(await listed(stdin)).toMatchObject([{ pattern: "conf/a.ini: no such file or directory", kind: "failure" }]);
  });

  test("most sessions come first, and routine ones last and folded", async () => {
    const stdin = sessions(4, (index) => [
      failed("Edit", { file_path: `${index}.ts` }, "File has not been read yet."),
      ...(index < 3 ? [failed("a", {}, "It went sideways")] : []),
      ...(index < 2 ? times(5, WRAPPED) : []),
    ]);
    expect((await listed(stdin)).map(({ kind, sessions }) => `${kind} ${sessions}`)).toEqual([
      "failure 3",
      "failure 2",
      "routine 4",
    ]);
    expect((await cli(["mistakes"], { stdin })).out).toContain(
      "--json also has 1 problem seen in only two sessions, and 4 everyday slips",
    );
  });

  test("a routine failure that is mostly about one file names it", async () => {
    const stdin = sessions(3, (index) => [
      failed("Edit", { file_path: index ? "a.ts" : "b.ts" }, "File has not been read yet."),
    ]);
    expect(await listed(stdin)).toMatchObject([{ kind: "failure", pattern: "a.ts: File has not been read yet" }]);
  });

  test("half is not most", async () => {
    const stdin = sessions(4, (index) => [
      failed("Edit", { file_path: index < 2 ? "a.ts" : `${index}.ts` }, "File has not been read yet."),
    ]);
    expect(await listed(stdin)).toMatchObject([{ kind: "routine", count: 4 }]);
  });

  test("a Codex script that prints no exit code may hide any failure, and its subagents count with it", async () => {
    const rollout = (id, parent_thread_id) =>
      [
        { type: "session_meta", payload: { id, parent_thread_id, originator: "codex_cli_rs" } },
        ...[
          {
            type: "custom_tool_call",
            name: "exec",
            call_id: id,
            input: 'text((await tools.exec_command({cmd: "jq . a"})).output)',
          },
          {
            type: "custom_tool_call_output",
            call_id: id,
            output: "Script completed\nOutput:\njq: error: no such file",
          },
        ].map((payload) => ({ type: "response_item", payload })),
      ].map((record) => ({ timestamp: "2026-11-09T10:00:00Z", ...record }));
    const stdin = jsonl([...rollout("a"), ...rollout("b", "a"), ...rollout("c")]);
    expect(await listed(stdin)).toMatchObject([{ hidden: 3, conversations: 3, sessions: 2 }]);
  });

  test("subagents count with their parent, in an export too", async () => {
    const stdin = sessions(3, [WRAPPED]).replace(/"sessionId":"s(\d)"/g, '"sessionId":"s","agentId":"a$1"');
    expect(await listed(stdin)).toEqual([]);
    expect(await listed((await cli(["export"], { stdin })).out)).toEqual([]);
  });

  test("messages that one edit cures are one finding", async () => {
    const said = ["invalid command code R", "extra characters at the end of p command"];
    const steps = (n) => [
      failing(`sed -i s/a/b/ ${n}.md`, `sed: 1: ${said[n]}`),
      { command: `sed -i '' s/a/b/ ${n}.md` },
    ];
    expect(await listed(sessions(2, steps))).toMatchObject([{ sessions: 2, fix: { text: "added ''" } }]);
  });
});

describe("refusals", () => {
  const denied = (command, message) => failed("Bash", { command }, message);
  const DECLINED = "The user doesn't want to proceed with this tool use.";

  test("a hook's message is one finding, whatever the command", async () => {
    const commands = ["npm install", "yarn add a"];
    const steps = (n) => [
      denied(commands[n], `PreToolUse:Bash hook error: [/x/pm.sh]: Use pnpm here. Command: ${commands[n]}`),
    ];
    expect(await listed(sessions(2, steps))).toMatchObject([
      { kind: "refusal", blame: "mistake", pattern: "npm install, yarn add: pm.sh: Use pnpm here" },
    ]);
  });

  test("a declined command is one finding, whatever was said", async () => {
    const steps = (n) => [denied("git add . && git push", n ? DECLINED : `${DECLINED} The user said:\nask first`)];
    expect(await listed(sessions(3, steps))).toMatchObject([
      { pattern: 'git push: declined, for example: "ask first"', sessions: 3 },
    ]);
    expect(JSON.stringify(await listed(sessions(3, steps), "--examples", "0"))).not.toContain("ask first");
  });

  test("a declined plan or edit is none", async () => {
    expect(
      await listed(sessions(3, [failed("ExitPlanMode", {}, DECLINED), failed("Edit", { file_path: "a" }, DECLINED)])),
    ).toEqual([]);
  });

  test("a git hook's is one, and stays expected", async () => {
    const steps = [failing("git commit -m a", "husky - pre-commit script failed (code 1)")];
    expect(await listed(sessions(2, steps))).toMatchObject([{ kind: "refusal", blame: "expected" }]);
  });
});

describe("evidence", () => {
  const PUSH = failing("git status && git push", " ! [rejected] main (fetch first)");

  test.each([
    [[PUSH, { command: "git pull" }, { command: "git push" }], "git push", "git push  (git pull first)"],
    [[PUSH, { command: "cd web && git push" }], "git push", "git push  (in web)"],
    [[PUSH, ...times(7, ["Read", {}]), { command: "git push -f" }], "git push", "git push -f"],
    [[PUSH, ...times(8, ["Read", {}]), { command: "git push -f" }], "git push", null],
    [
      [failing("gh run view 4100 --log", "run not found"), { command: "gh run view 4100", output: "x" }],
      "gh run view 4100 --log",
      "gh run view 4100",
    ],
    [
      [failing("gh run view 4100 --log", "run not found"), { command: "gh run view 4177 --log" }],
      "gh run view 4100 --log",
      null,
    ],
    [
      [failing("cd web && make && ls", "bash: cd: web: No such file or directory"), { command: "date && id && pwd" }],
      "cd web && make && ls",
      null,
    ],
    [
      [failing("git diff main..HEAD", "fatal: bad revision"), { command: "git diff master..HEAD" }],
      "git diff main..HEAD",
      "git diff master..HEAD",
    ],
    [[failing("rg 'a(' src", "rg: regex parse error"), { command: "rg cart src" }], "rg 'a(' src", null],
    [[failed("get", { url: "a", n: 1 }, "HTTP 404"), ["get", { url: "b", n: 1 }]], '{url: "a", n: 1}', null],
    [[failed("get", { url: "a", n: 1 }, "It broke"), ["get", { url: "a", n: 2 }]], "{n: 1}", "{n: 2}"],
    [[failed("get", { n: 1 }, "missing field: cwd"), ["get", { n: 1, cwd: "a" }]], "{…}", '{cwd: "a"}'],
    [[failed("get", {}, "missing field: cwd"), ["get", { cwd: "a" }]], "{}", '{cwd: "a"}'],
    [[failed("get", '{"n":', "It broke"), ["get", { n: 1 }]], '"{\\"n\\":"', "{n: 1}"],
    [[failed("patch", "line\n".repeat(200), "It broke"), ["patch", "x"]], null, null],
    [[failed("patch", "x", "It broke"), ["patch", "line\n".repeat(200)]], '"x"', null],
    [
      [
        failed("put", { files: [{ text: "word ".repeat(200) }] }, "missing field: hash"),
        ["put", { files: [{ text: "word ".repeat(30), hash: "a" }] }],
      ],
      '{files: [{"text":…}]}',
      '{files: [{"text":…,"hash":"a"}]}',
    ],
  ])("pair %#", async (steps, ...shown) => expect(await evidence(steps)).toEqual(shown));

  test("an error's label and its frame are left out of the pattern", async () => {
    const framed = failing("frob plan", "╷\n│ Error:  Failed to read the plan\n╵");
    expect(await listed(sessions(2, [framed]))).toMatchObject([{ pattern: "frob: Failed to read the plan" }]);
  });

  test("too many steps between are counted, and none is called the fix", async () => {
    const between = ["git fetch", "git stash", "git rebase", "git stash pop"].map((command) => ({ command }));
    expect(await listed(sessions(2, [PUSH, ...between, { command: "git push" }]))).toMatchObject([
      { worked: "git push  (after 4 other steps)", fix: null },
    ]);
  });

  test("the lines of a script stay apart, and a continued line is one", async () => {
    const script = failing("cd web\n\nls \\\n  src\n", "bash: line 1: cd: web: No such file or directory");
    expect((await evidence([script]))[0]).toBe("cd web ⏎ ls src");
  });

  test("a long command gives way before the word that was wrong, alike in both calls", async () => {
    const files = times(12, (index) => `src/parts/file-${index + 10}.ts`).join(" ");
    const steps = [failing(`tsc ${files} --lax`, "error: unknown option '--lax'"), { command: `tsc ${files}` }];
    expect(await evidence(steps)).toEqual([
      "tsc src/parts/file-10.ts src/parts/file-11.ts … src/parts/file-21.ts --lax",
      "tsc src/parts/file-10.ts src/parts/file-11.ts … src/parts/file-21.ts",
    ]);
  });

  test("the error, the call and the place are those of one failure", async () => {
    const offline = failing("git fetch", "ssh: Could not resolve hostname example.com");
    const download = failing("go mod tidy", "dial tcp: lookup example.com: no such host");
    const stdin = sessions(3, (index) => (index < 2 ? [offline] : [download, { command: "go mod tidy -e" }]));
    const line = stdin.split("\n").findIndex((text) => text.includes('"go mod tidy"')) + 1;
    expect(await listed(stdin)).toMatchObject([
      { pattern: expect.stringContaining("no such host"), failed: "go mod tidy", failedAt: { line }, count: 3 },
    ]);
    expect((await cli(["mistakes", "--verbose"], { stdin })).out).toContain(`:${line}\n`);

    const rarely = sessions(4, (index) => (index < 3 ? [offline] : [download, { command: "go mod tidy -e" }]));
    expect(await listed(rarely)).toMatchObject([
      { pattern: expect.stringContaining("resolve hostname"), failed: "git fetch", worked: null },
    ]);
  });

  test("a parallel call had not seen the failure, so it is no retry", async () => {
    const inOneResponse = sessions(2, [WRAPPED, PLAIN]).replace(/"msg_toolu_(s\d)_\d"/g, '"msg_$1"');
    expect(await listed(inOneResponse)).toMatchObject([{ worked: null }]);
  });

  test("with --examples 0 there is none", async () => {
    expect(await listed(sessions(2, [WRAPPED, PLAIN]), "--examples", "0")).toMatchObject([
      { failed: null, failedAt: null, worked: null },
    ]);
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
    [
      "jq → mise x jq -- jq",
      (n) => [
        { command: `jq . ${n}.json`, exit: 127, output: "bash: jq: command not found" },
        { command: `mise x jq -- jq . ${n}.json` },
      ],
    ],
  ])("%s", async (text, steps) => {
    expect(await fixOf(sessions(2, steps))).toBe(text);
  });

  test("an unrelated next command is no fix", async () => {
    expect(await fixOf(sessions(3, [WRAPPED, { command: "git status" }]))).toBeNull();
  });

  test("a fix that was seen once, or in under half of the recoveries, is not stated", async () => {
    expect(await fixOf(sessions(3, (index) => (index ? [WRAPPED] : [WRAPPED, PLAIN])))).toBeNull();
    const flag = (index) => [
      { command: "rg --colour x", exit: 2, output: "rg: unrecognized flag --colour" },
      { command: `rg ${["--color", "--color", "-i", "-n", "-w"][index]} x` },
    ];
    expect(await fixOf(sessions(4, flag))).toBe("--colour → --color");
    expect(await fixOf(sessions(5, flag))).toBeNull();
  });

  test("a new call that merely passes validation is no fix", async () => {
    const line = { tool: "edit", retry: 0, args: { path: "a", old: "x", new: "y" } };
    const bad = { ...line, ok: false, err: "path: expected string, got array", args: { ...line.args, path: ["b"] } };
    expect(await fixOf(jsonl(times(4, [bad, { ...line, ok: true }]).flat()))).toBeNull();
  });

  test("two arguments that were added together are one fix", async () => {
    const steps = (n) => [
      failed("read", { path: "a" }, "It is too long"),
      ["read", { path: "a", offset: 1, limit: n }],
    ];
    expect(await fixOf(sessions(2, steps))).toBe("added offset, added limit");
  });

  test("a retry that changes more than three things has no fix", async () => {
    const steps = (more) => [failed("t", { path: "a" }, "It broke"), ["t", { path: "a", b: 1, c: 1, d: 1, ...more }]];
    expect([await fixOf(sessions(2, steps())), await fixOf(sessions(2, steps({ e: 1 })))]).toEqual([
      "added b: 1, added c: 1, added d: 1",
      null,
    ]);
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

test("Markdown opens with the advice alone, by project", async () => {
  const missing = [failing("fd a", "bash: fd: command not found", 127)];
  const stdin = sessions(3, [WRAPPED, PLAIN]) + sessions(3, missing, { name: "b", cwd: "/home/me/blog" });
  const { out } = await cli(["mistakes", "--format", "markdown"], { stdin });
  expect(out.split("## What keeps")[0]).toBe(
    "## Advice for blog\n\n- There is no `fd` on the PATH.\n\n## Advice for shop\n\n- Run `deno` directly, without `slim`.\n\n",
  );
});
