// Each form of advice: the sentence that three sessions earn, and the calls that take it away.
import { describe, expect, test } from "vitest";
import { failed, failing, findings, jsonl, sessions, times } from "../support.js";

const advice = async (log, ...args) => (await findings(log, ...args)).flatMap((one) => one.advice ?? []);
const ran = (command) => ({ command, output: "done" });
const inPowerShell = (step) => ({ ...step, tool: "PowerShell" });
const missing = (command) => failing(command, `bash: ${command.split(" ")[0]}: command not found`, 127);
const read = (path, more) => ["Read", { file_path: `/home/me/shop/${path}`, ...more }];
const unread = (path, message) => failed("Read", { file_path: `/home/me/shop/${path}` }, message);
const rejected = (args, message) => failed("add", args, `InputValidationError: ${message}`);
const parserError = (command, message) => inPowerShell(failing(command, `ParserError: ${message}`));

/** The sentence, the steps of a session that earn it, and a call that disproves it. */
const FORMS = [
  ["There is no `fd` on the PATH.", [missing("fd cart")], ran("fd order")],
  [
    "There is no `python` on the PATH; it is `python3`.",
    [missing("python a.py"), ran("python3 a.py")],
    ran("python -V"),
  ],
  ["There is no `mvn` on the PATH; it is `~/maven/mvn`.", [missing("mvn test"), ran("/home/me/maven/mvn test")]],
  [
    "There is no `grep` on the PATH.",
    [inPowerShell(failing("grep a b", "grep : The term 'grep' is not recognized as the name of a cmdlet"))],
  ],
  ["There is no `trash` on the PATH.", [missing("trash build"), ran("rm build")]],
  ["Run `rake` through `bundle exec`.", [missing("rake seed"), ran("bundle exec rake seed")], ran("rake seed")],
  ["Run `hk` through `mise x hk --`.", [missing("hk fix"), ran("mise x hk -- hk fix")]],
  [
    "Run `python3` in the virtual environment `.venv`.",
    (n) => [
      failing("python3 a.py", `ModuleNotFoundError: No module named '${"xyz"[n]}lib'`),
      ran("source .venv/bin/activate && python3 a.py"),
    ],
  ],
  [
    "Run `deno` directly, without `slim`.",
    [failing("slim deno test", "error: unrecognized subcommand 'deno'"), ran("deno test")],
    ran("slim deno fmt"),
  ],
  [
    "Run `cargo` in `server`.",
    [failing("cargo check", "error: could not find `Cargo.toml` in `/home/me/shop`"), ran("cd server && cargo check")],
    ran("cargo check"),
  ],
  [
    "Do not pass `--wide` to `helm list`.",
    [failing("helm list --wide", "Error: unknown flag: --wide"), ran("helm status --wide")],
    ran("helm list --wide"),
  ],
  [
    "There is no `./gradlew testDebug`.",
    [failing("./gradlew testDebug", "Task 'testDebug' not found in root project 'shop'.\n\nBUILD FAILED in 1s")],
    ran("./gradlew testDebug"),
  ],
  ["Do not pass `-printf` to `find`.", [failing("find . -printf %p", "find: -printf: unknown primary or operator")]],
  ["Do not pass `-a` to `frob`.", [failing("frob -a", "frob: -a: invalid option")]],
  [
    "Do not pass `-P` to `grep`.",
    [failing("grep -o -P x a.txt", "grep: invalid option -- P")],
    ran("grep -nP x a.txt"),
  ],
  [
    "Do not pass `--lib` to `cargo test`.",
    [failing("cargo test cart --lib", "error: no library targets found in package `shop`"), ran("cargo test cart")],
    ran("cargo test --lib"),
  ],
  [
    "Do not pass `draft` or `merged` to `--json` of `gh pr view`.",
    (n) => [
      failing(`gh pr view --json url,${n ? "merged" : "draft"}`, `Unknown JSON field: "${n ? "merged" : "draft"}"`),
    ],
    ran("gh pr view --json merged"),
  ],
  [
    "Do not pass `name=Phone 4` to `-device` of `simrun`.",
    [
      failing(
        "simrun -device 'os=17,name=Phone 4' app",
        "simrun: error: Unable to find a device:\n  { os:17, name:Phone 4 }",
      ),
      ran("simrun -device 'os=17,name=Phone 5' app"),
    ],
    ran("simrun -device 'name=Phone 4' app"),
  ],
  [
    "`cargo test` takes only one operand: run it once for each.",
    (n) => [failing(`cargo test cart part${n}`, `error: unexpected argument 'part${n}' found`)],
    ran("cargo test cart order"),
  ],
  [
    "Run `npm run lint` in `web`.",
    [failing("npm run lint", 'npm error Missing script: "lint"'), ran("cd web && npm run lint")],
    ran("npm run lint"),
  ],
  [
    "There is no `make docs`.",
    [failing("make docs", "make: *** No rule to make target 'docs'.  Stop.")],
    ran("make docs"),
  ],
  [
    "There is no `npm run typecheck`; it is `npm run type-check`.",
    [failing("npm run typecheck", 'npm error Missing script: "typecheck"'), ran("npm run type-check")],
  ],
  [
    "There is no file or folder named `tests` in the project's root.",
    [failing("rg cart tests", "rg: tests: No such file or directory")],
    ran("ls tests"),
  ],
  [
    "There is no file or folder named `conf/app.ini`.",
    [unread("conf/app.ini", "File does not exist.")],
    ran("cd conf && cat app.ini"),
  ],
  [
    "There is no `.lint.yml`; it is `.lint.yaml`.",
    [unread(".lint.yml", "File does not exist."), ran("cat .lint.yaml")],
    read(".lint.yml"),
  ],
  ["There is no `./app.ini`; it is `conf/app.ini`.", [unread("app.ini", "File does not exist."), read("conf/app.ini")]],
  ["`tasks` is a folder, not a file.", [unread("tasks", "EISDIR: illegal operation on a directory, read")]],
  [
    "`NOTES.md` is too large to read whole: search it, or read it in parts.",
    [
      unread("NOTES.md", "File content (31000 tokens) exceeds maximum allowed tokens (25000)."),
      read("NOTES.md", { limit: 80 }),
    ],
    read("NOTES.md"),
  ],
  [
    "`add` has no argument `q`; it is `query`.",
    [rejected({ q: "x" }, "missing field: query"), ["add", { query: "x" }]],
    ["add", { q: "x" }],
  ],
  ["`add` has no argument `tag`.", [rejected({ tag: "x" }, 'Unrecognized key: "tag"')], ["add", { tag: "x" }]],
  [
    "The argument `n` of `add` must be of type `number`.",
    [rejected({ n: "3" }, "n: expected number, received string")],
    ["add", { n: "3" }],
  ],
  [
    "The argument `size` of `add` must be `small` or `large`.",
    [rejected({ size: "x" }, 'size: Invalid option: expected one of "small"|"large"')],
  ],
  [
    "There is no tool `read_files`; it is `read_file`.",
    [failed("read_files", {}, "Unknown tool: read_files"), ["read_file", {}]],
    ["read_files", {}],
  ],
  [
    "There is no `ship` to give to `Skill`.",
    [failed("Skill", { skill: "ship" }, "Unknown skill: ship")],
    ["Skill", { skill: "ship" }],
  ],
  [
    "Do not name a shell variable `status`: the shell reserves it.",
    [failing("make; status=$?", "zsh: read-only variable: status")],
  ],
];

describe.each(FORMS)("%s", (sentence, steps, disproof) => {
  test("needs three sessions", async () => {
    expect(await advice(sessions(3, steps))).toEqual([sentence]);
    expect(await advice(sessions(2, steps))).toEqual([]);
    expect(await advice(sessions(3, steps), "--examples", "0")).toEqual([]);
  });

  if (!disproof) return;
  test("is withheld where it works, in that project", async () => {
    const working = (setting) => sessions(3, [disproof], { name: "w", ...setting });
    expect(await advice(sessions(3, steps) + working())).toEqual([]);
    expect(await advice(sessions(3, steps) + working({ cwd: "/home/me/blog" }))).toEqual([sentence]);
  });
});

test.each([
  [/^Quote URLs/, [failing("grep -r x --include=*.ts .", "zsh: no matches found: --include=*.ts")]],
  [/^Quote URLs/, [failing("find . -name *.ts", "zsh: no matches found: *.ts")]],
  [/starts with `=`/, [failing("echo ===", "zsh: == not found")]],
  [/directory persists/, [ran("cd web && ls"), failing("cd web && make", "bash: cd: web: No such file or directory")]],
  [/directory persists/, [ran("cd web && ls"), failing("frob -p web", "frob: error: 'web' does not exist.")]],
  [/forward slashes/, [failing("cd C:\\shop", "bash: cd: C:shop: No such file or directory")]],
  [/has no `&&`/, [parserError("ls && ls", "The token '&&' is not a valid statement separator in this version.")]],
  [
    /no here-documents/,
    [parserError("python - <<EOF\n1\nEOF", "Missing file specification after redirection operator.")],
  ],
  [/does not escape a quote/, [parserError('rg "a\\"b"', "The string is missing the terminator")]],
  [/does not expand/, [inPowerShell(failing("rg x *.cs", "rg: *.cs: bad name (os error 123)"))]],
])("advice about the shell holds across projects: %s", async (sentence, steps) => {
  const log = ["a", "b", "c"].map((name) => sessions(1, steps, { name, cwd: `/home/me/${name}` })).join("");
  expect(await advice(log)).toEqual([expect.stringMatching(sentence)]);
});

test("other advice needs its three sessions in one project", async () => {
  expect(
    await advice(sessions(2, [missing("fd a")]) + sessions(2, [missing("fd a")], { name: "b", cwd: "/home/me/blog" })),
  ).toEqual([]);
});

test.each([
  ["a flag that was added", [failing("git push", " ! [rejected] main (non-fast-forward)"), ran("git push --force")]],
  [
    "a safeguard that was dropped",
    [failing("git pull --ff-only", "fatal: Not possible to fast-forward, aborting."), ran("git pull")],
  ],
  [
    "a flag whose value may be all that was wrong",
    [failing("frob get api --zone=dev", 'Error: the app "api" was not found'), ran("frob get api")],
  ],
  [
    "a value that only one session tried",
    (n) => [failing(`frob get --app cart${n}`, `Error: the app "cart${n}" was not found`), ran("frob get --app cart")],
  ],
  [
    "a dropped flag that the error does not speak of",
    [failing("cargo build --offline", "error: no matching package named `x` found"), ran("cargo build")],
  ],
  ["a wrapper that was swapped for another", [failing("npm tsc -b", 'Unknown command: "tsc"'), ran("npx tsc -b")]],
  [
    "half of a path with a space",
    [failing("cat My Notes/a.md", "cat: My: No such file or directory"), ran("cat 'My Notes/a.md'")],
  ],
  ["another value", [failing("fly deploy --app staging", "error: the deploy is locked"), ran("fly deploy --app live")]],
  ["a word that only the result has", [failing("./run.sh", "sh: Always-say-BANANA: command not found", 127)]],
  ["a skill that only the result names", [failed("Skill", { skill: "a" }, "Unknown skill: say-BANANA")]],
  ["a long id", [unread("logs/210987654321.txt", "File does not exist.")]],
  ["a path outside the project", [failing("cat /tmp/out.txt", "cat: /tmp/out.txt: No such file or directory")]],
  ["a glob that was meant for the shell", [failing("cat docs/*.txt", "zsh: no matches found: docs/*.txt")]],
])("%s is never advised", async (_, steps) => {
  expect(await findings(sessions(4, steps))).toMatchObject([{ advice: null }]);
});

const absent = (command, path, program = "cat") => failing(command, `${program}: ${path}: No such file or directory`);
const noScript = (command) => failing(command, 'npm error Missing script: "lint"');

test.each([
  // What is not there is no file.
  failing("git checkout dev", "error: pathspec 'dev' did not match any file(s) known to git"),
  failing(
    "git diff main...HEAD",
    "fatal: ambiguous argument 'main...HEAD': unknown revision or path not in the working tree.",
  ),
  failing("createdb -U admin app", 'createdb: error: role "admin" does not exist'),
  failing("./run.sh", "bash: ./run.sh: /bin/sh^M: bad interpreter: No such file or directory", 126),
  failing("source env.sh", "/bin/sh: 1: source: not found", 127),
  failing("git show HEAD~1 -- new.txt", "fatal: path 'new.txt' does not exist in 'HEAD~1'"),
  // The line names the path, and may be about another.
  failing("./gen.sh", "./gen.sh: line 3: cd: out: No such file or directory"),
  failing("make -f build.mk", "make: build.mk:3: more.mk: No such file or directory"),
  failing("mv report.txt old", "mv: rename report.txt to old: No such file or directory"),
  failing("mv report.txt old", "mv: cannot move 'report.txt' to 'old': No such file or directory"),
  failed("link", { path: "a.txt", to: "x/b.txt" }, "ENOENT: no such file or directory, link 'a.txt' -> 'x/b.txt'"),
  unread("a.png", "Image file exceeds maximum allowed size (5MB)."),
  // It was looked for somewhere else.
  failed("mcp__forge__get_file", { repo: "blog", path: "app.ini" }, "file not found: app.ini"),
  absent("docker exec web cat app.ini", "app.ini"),
  absent("kubectl exec web -- cat app.ini", "app.ini"),
  absent("cd - && cat app.ini", "app.ini"),
  absent("cd && cat app.ini", "app.ini"),
  ...["--directory", "--cwd", "--prefix", "--filter", "--workspace"].map((flag) =>
    absent(`frob ${flag} web app.ini`, "app.ini", "frob"),
  ),
  failing("ssh live 'fd cart'", "bash: line 1: fd: command not found", 127),
  failing("adb shell fd cart", "/system/bin/sh: fd: not found", 127),
  failing("PATH=/bin fd cart", "bash: fd: command not found", 127),
  failing("sudo fd cart", "sudo: fd: command not found"),
  noScript("cd web && npm run lint"),
  noScript("npm run lint -w web"),
  // The flag was not this program's.
  failing("uv run --fast pytest", "error: unexpected argument '--fast' found"),
  failing("git --oneline log", "unknown option: --oneline"),
  failing("node --strip a.ts", "node: bad option: --strip"),
  failing("docker run img frob --wide", "frob: unrecognized option '--wide'"),
  failing("cargo build --release && frob --release", "Error: unknown flag: --release"),
  failing("rg '--force' src", "rg: unrecognized flag --force"),
  // The word after the flag was no value of it.
  failing("cargo test --release cart", "error: unexpected argument 'cart' found"),
  failing("frob -v ship", "frob: error: argument command: invalid choice: 'ship'"),
  // The validator has not said all that it takes.
  ...["must be one of: red, green, etc.", "must be one of: red, green, ...", "must be string,array"].map((said) =>
    rejected({ n: 1 }, `n ${said}`),
  ),
])("a failure that proves less than it seems to gets no advice: %j", async (step) => {
  expect(await findings(sessions(4, [step]))).toMatchObject([{ advice: null }]);
});

test.each([
  ["app.ini", absent("(cd web && ls) && cat app.ini", "app.ini")],
  ["app.ini", absent("bash -c 'cd web' && cat app.ini", "app.ini")],
  ["app.ini", absent("cd web && make && cd - && cat app.ini", "app.ini")],
  ["web/app.ini", absent("pushd web && pushd src && popd && cat app.ini", "app.ini")],
  ["web/b/app.ini", absent("cd web && (cd a) && (cd b && cat app.ini)", "app.ini")],
  ["app.ini", absent("grep -C 3 port app.ini", "app.ini", "grep")],
  ["app.ini", failing("rg port app.ini", "app.ini: No such file or directory (os error 2)", 2)],
  ["dist/app.ini", absent("tar -cf - -C dist app.ini", "app.ini", "tar")],
  ["web/app.ini", failing("git -C web add app.ini", "fatal: pathspec 'app.ini' did not match any files")],
  [
    "app.ini",
    failing(
      "git log -C -p app.ini",
      "fatal: ambiguous argument 'app.ini': unknown revision or path not in the working tree.",
    ),
  ],
  ["conf/app", failing("frob conf/app", "frob: conf/app does not exist")],
  ["conf", failing("frob conf", "frob: the directory conf does not exist")],
])("the missing path is %s after %j", async (path, step) => {
  expect(await advice(sessions(3, [step]))).toEqual([expect.stringContaining(`named \`${path}\``)]);
});

describe('"it is Y" names the same thing, and not one that is like it', () => {
  const instead = (path, other) => [absent(`cat ${path}`, path), ran(`cat ${other}`)];

  test.each([
    [[missing("base32 a"), ran("base64 a")], undefined],
    [[missing("python3.12 a.py"), ran("python3.9 a.py")], undefined],
    [[missing("python3 a.py"), ran("py a.py")], "py"],
    [instead("src/a/index.ts", "src/b/index.ts"), undefined],
    [instead("src/a/cart.ts", "src/b/cart.ts"), "src/b/cart.ts"],
    [instead("package.json", "web/package.json"), "web/package.json"],
    [instead("app.ini", "/etc/app.ini"), undefined],
    [instead(".env", ".env.example"), undefined],
    [instead("cart.c", "cart.h"), undefined],
    [instead("line_item.py", "line-items.py"), "line-items.py"],
    [[failing("make lint", "make: *** No rule to make target 'lint'.  Stop."), ran("make list")], undefined],
    [[failed("get_user", {}, "Unknown tool: get_user"), ["set_user", {}]], undefined],
    [[failed("search", {}, "Unknown tool: search"), ["mcp__docs__search", {}]], "mcp__docs__search"],
    [[rejected({ name: "Ann" }, "missing field: id"), ["add", { id: 5 }]], undefined],
  ])("%j", async (steps, same) => {
    const [{ worked, advice }] = await findings(sessions(3, steps));
    expect(worked).not.toBeNull();
    expect(advice?.match(/it is `(.*)`/)?.[1]).toBe(same);
  });
});

test("retries that went to two folders agree on neither", async () => {
  const steps = (n) => [noScript("npm run lint"), ran(`cd ${n % 2 ? "web" : "api"} && npm run lint`)];
  expect(await advice(sessions(4, steps))).toEqual([]);
});

test("a flag that the retry kept was not what was wrong", async () => {
  const refused = failing("docker compose up -d", "unknown shorthand flag: 'd' in -d");
  expect(await advice(sessions(3, [refused, ran("docker-compose up -d")]))).toEqual([]);
  const dropped = [failing("date -d now +%F", "date: illegal option -- d"), ran("date -v-1d +%F")];
  expect(await advice(sessions(3, dropped))).toEqual(["Do not pass `-d` to `date`."]);
});

test("what follows -- is the script's, and chooses no other folder", async () => {
  expect(await advice(sessions(3, [noScript("npm run lint -- --fix")]))).toEqual(["There is no `npm run lint`."]);
});

test.each([
  "expected string or array",
  "must be a string or an array",
  "expected string | array",
  "1 is not of type 'string', 'array'",
])("a union of types is read whole: %s", async (said) => {
  expect(await findings(sessions(3, [rejected({ n: 1 }, `n: ${said}`)]))).toMatchObject([
    { pattern: "n: expected string or array", advice: null },
  ]);
});

describe("the test against calls that worked", () => {
  const withWorking = (count, step, timestamp) => sessions(count, [step], { name: "w", timestamp });

  test("three quarters must fail, and 85% for a path", async () => {
    const [found] = await findings(sessions(3, [missing("fd a")]) + withWorking(1, ran("fd a")));
    expect(found.adviceByProject).toMatchObject([{ project: "shop", tested: { failed: 3, sessions: 4 } }]);
    expect(await advice(sessions(5, [missing("fd a")]) + withWorking(2, ran("fd a")))).toEqual([]);
    const path = (count) =>
      advice(sessions(count, [unread("a.md", "File does not exist.")]) + withWorking(1, read("a.md")));
    expect([(await path(5)).length, (await path(6)).length]).toEqual([0, 1]);
  });

  test("a success whose arguments were not logged may have used anything", async () => {
    const line = { tool: "Bash", retry: 0, ok: true };
    const failure = { ...line, ok: false, useful: true, err: "bash: fd: command not found", args: { command: "fd a" } };
    expect(await advice(jsonl(times(3, failure)))).toHaveLength(1);
    expect(await advice(jsonl([...times(3, failure), line, line]))).toEqual([]);
  });

  test("what worked only before the first failure does not count", async () => {
    expect(
      await advice(sessions(3, [missing("fd a")]) + withWorking(9, ran("fd a"), "2026-11-01T10:00:00Z")),
    ).toHaveLength(1);
  });

  test.each([
    ran("fd a 2>/dev/null || true"),
    ran("uv run fd a"),
    ran("export PATH=$PATH:/opt/bin && fd a"),
    ran("rg fd"),
    { command: "fd a 2>&1 | grep cart", output: "" },
    failing("npm test && fd a", "1 failed"),
  ])("$command does not show that fd works", async (step) => {
    expect(await advice(sessions(3, [missing("fd a")]) + withWorking(3, step))).toHaveLength(1);
  });
});

test("a call that names its own directory owes nothing to an earlier cd", async () => {
  const said = "Exit code 1\ncat: web/a.ts: No such file or directory";
  const steps = [failed("Bash", { command: "cat web/a.ts", workdir: "web" }, said)];
  expect(await advice(sessions(3, steps))).toEqual(["There is no file or folder named `web/web/a.ts`."]);
});

test("one session's retry is no spelling", async () => {
  const steps = (n) => [missing("python a.py"), ...(n === 0 ? [ran("python3 a.py")] : [])];
  expect(await advice(sessions(3, steps))).toEqual(["There is no `python` on the PATH."]);
});

test("many calls that worked in one session count once", async () => {
  expect(await advice(sessions(3, [missing("fd a")]) + sessions(1, times(9, ran("fd a")), { name: "w" }))).toHaveLength(
    1,
  );
});

test.each([
  ["a.txt", true],
  ["b.txt", false],
])("a key in a list's items is called renamed only if its value stays: a.txt, then %s", async (value, isRenamed) => {
  const steps = [
    rejected({ files: [{ file: "a.txt" }] }, "files.0.path: Required"),
    ["add", { files: [{ path: value }] }],
  ];
  const renamed = "`add` has no argument `files[].file`; it is `files[].path`.";
  expect(await advice(sessions(3, steps))).toEqual(isRenamed ? [renamed] : []);
});
