// What `mistakes` shows must hold: the lessons that are easy to miss, and the evidence that is easy to get wrong.
import { describe, expect, test } from "vitest";
import { cli, failed, failing, findings, sessions, transcript } from "../../support.js";

const ran = (command, output = "fine") => ({ command, output });
const adviceIn = async (stdin) => (await findings(stdin)).flatMap(({ advice }) => advice ?? []);
const LATER = { timestamp: "2026-11-10T10:00:00Z" };

describe("a project's own subcommand", () => {
  const wrong = failing("./manage.py db:seed", "I do not know how to do that, sorry.");

  test("is listed if respelling cured it in three sessions, with the sessions that gave up", async () => {
    const stdin = sessions(3, [wrong, ran("./manage.py db_seed")]) + transcript("gave-up", [wrong]);
    expect(await findings(stdin)).toMatchObject([
      { sessions: 4, blame: "expected", advice: "There is no `./manage.py db:seed`; it is `./manage.py db_seed`." },
    ]);
  });

  test("is not listed after two such sessions, or if the same spelling later passed", async () => {
    expect(await findings(sessions(2, [wrong, ran("./manage.py db_seed")]))).toEqual([]);
    expect(await findings(sessions(4, [wrong, ran("./manage.py db:seed")]))).toEqual([]);
  });
});

describe("different files under one wrong folder", () => {
  const missing = (path) => failing(`cat ${path}`, `cat: ${path}: No such file or directory`);
  const moved = sessions(3, (n) => [missing(`spec/unit/t${n}.py`), ran(`cat specs/unit/t${n}.py`)]);

  test("are one finding, together with the failures on the folder itself", async () => {
    expect(await findings(moved + transcript("x", [missing("spec")]))).toMatchObject([
      { kind: "failure", sessions: 4, advice: "There is no `spec`; it is `specs`." },
    ]);
  });

  test("stay routine if something in the folder has worked", async () => {
    expect(await findings(moved + transcript("x", [ran("cat spec/README.md")]))).toMatchObject([{ kind: "routine" }]);
  });
});

test.each([
  ["Write", ["Write", { file_path: "/home/me/shop/guides/a.md", content: "A" }]],
  ["mkdir", ran("mkdir -p guides/setup")],
  ["a redirection", ran("echo hello > guides/a.md")],
  ["a move", ran("git mv manual guides")],
  ["a long patch", ["apply_patch", { input: `*** Begin Patch\n*** Add File: guides/a.md\n${"+a\n".repeat(900)}` }]],
])("a folder that %s made later is not said to be missing", async (_, step) => {
  const missing = (setting) =>
    sessions(7, [failing("grep -r a guides", "grep: guides: No such file or directory", 2)], setting);
  const last = missing({ name: "last", timestamp: "2026-11-11T10:00:00Z" });
  expect(await adviceIn(missing() + last)).toHaveLength(1);
  expect(await adviceIn(missing() + transcript("maker", [step], LATER) + last)).toEqual([]);
});

test("a program that has worked since it last failed is not said to be missing", async () => {
  const missing = sessions(7, [failing("jq . a.json", "bash: jq: command not found", 127)]);
  expect(await adviceIn(missing + transcript("later", [ran("jq . a.json")], LATER))).toEqual([]);
});

test("advice forbids only a flag or a key that the failed calls held", async () => {
  expect(await adviceIn(sessions(3, [failing("frob -name a", "error: unexpected argument '-n' found", 2)]))).toEqual(
    [],
  );
  const rejected = (args) =>
    sessions(3, [failed("mcp__a__save", args, "save() got an unexpected keyword argument 'owner'")]);
  expect(await adviceIn(rejected({ text: "a" }))).toEqual([]);
  expect(await adviceIn(rejected({ owner: "a" }))).toEqual(["`mcp__a__save` has no argument `owner`."]);
});

test("one message from the agent itself is one finding, whichever commands it met", async () => {
  const met = (message) =>
    sessions(3, (n) => [failed("Bash", { command: ["make", "cargo build", "go vet"][n] }, message)]);
  expect(await findings(met("This job is confined to one folder. Refusing to run it."))).toMatchObject([
    { kind: "refusal", sessions: 3 },
  ]);
  expect(await findings(met("Split this into simpler commands, please."))).toMatchObject([{ sessions: 3 }]);
});

test("a retry that printed the same error behind a pipe has not worked", async () => {
  const retried = (output) =>
    sessions(3, [failing("render a.tpl", "a.tpl: stray brace at 12"), ran("render a.tpl -v | tail", output)]);
  expect(await findings(retried("a.tpl: stray brace at 14"))).toMatchObject([{ worked: null, fix: null }]);
  expect(await findings(retried("done"))).toMatchObject([{ worked: "render a.tpl -v" }]);
});

test("long values are cut to where they differ", async () => {
  const script = (end) => ({ script: `${"step(); ".repeat(60)}${end}` });
  const [{ failed: before, worked }] = await findings(
    sessions(3, [failed("mcp__page__run", script("return x"), "Illegal return"), ["mcp__page__run", script("x")]]),
  );
  expect([before, worked]).toEqual(['{script: "…step(); step(); return x"}', '{script: "…step(); step(); x"}']);
});

test("a bare label takes the line after it, so unrelated failures stay apart", async () => {
  const stdin = sessions(4, (n) => [
    failing("frob sync", `Error:\n\n   ${n < 3 ? "the index is stale" : "the plan is empty"}`),
  ]);
  expect(await findings(stdin)).toMatchObject([{ sessions: 3, pattern: "frob: the index is stale" }]);
});

describe("--advice", () => {
  const missing = (name, cwd) =>
    sessions(3, [failing(`${name} a`, `bash: ${name}: command not found`, 127)], { name, cwd });

  test("prints only the rules, and names their projects only if there are several", async () => {
    const run = async (stdin) => (await cli(["mistakes", "--advice"], { stdin, env: { PWD: "/srv/depot/src" } })).out;
    expect(await run(missing("jq"))).toBe("- There is no `jq` on the PATH.\n");
    expect(await run(missing("jq") + missing("yq", "/srv/depot"))).toBe(
      "## Advice for depot\n\n- There is no `yq` on the PATH.\n\n## Advice for shop\n\n- There is no `jq` on the PATH.\n",
    );
  });

  test("prints nothing without a rule, and says why on stderr", async () => {
    expect(await cli(["mistakes", "--advice"], { stdin: transcript("s", [ran("ls")]) })).toEqual({
      code: 0,
      out: "",
      err: expect.stringContaining("no rule yet"),
    });
  });
});
