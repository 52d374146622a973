// The package as users get it, outside the checkout: npm run test:package. The git URL installs the last commit.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { after, test } from "node:test";
import { pathToFileURL } from "node:url";

const root = mkdtempSync(join(tmpdir(), "first-try-"));
after(() => rmSync(root, { recursive: true }));

const run = (cwd, command, ...args) => execFileSync(command, args, { cwd, encoding: "utf8", stdio: "pipe" });
const pack = (source) => join(root, run(root, "npm", "pack", "--silent", source).trim().split("\n").at(-1));

const GIT_URL = `git+${pathToFileURL(resolve())}`;
const EXAMPLE = resolve("fixtures/calls.jsonl");
const EDIT_FILE = /^edit_file +12\/38 +31\.6%/m;

const COMMANDS = [
  ["calls.jsonl", EDIT_FILE],
  ["explain edit_file calls.jsonl --format html", /after changing <code>path/],
  ["suggest calls.jsonl", /Let `path` take a list/],
  ["mistakes sessions.jsonl --format markdown", /Run `deno` directly/],
  ["replay calls.jsonl --schema tools.json --format csv", /^edit_file,38,12,21,0,33/m],
  ["compare before.jsonl after.jsonl", /^edit_file .* better/m],
  ["record --to ../../../recorded -- echo up", /^up$/m],
  ["export sessions.jsonl", /"blame":"mistake"/],
];

const USER_CODE = `
import { analyze, compare, gate, type NativeRecord, type Report } from "first-try";
const records: NativeRecord[] = [{ tool: "a", ok: true, retry: 0 }];
const report: Report = await analyze(records, { minSamples: 1 });
const rate: number | null = report.tools[0].rate;
console.log(rate, compare(report, report).tools[0].change, gate(report, { minRate: ["80"] }).status);
// @ts-expect-error: the options are typed.
export const misspelt = () => analyze(records, { retries: "never" });
// @ts-expect-error: so is the report.
export const missing = report.tools[0].speed;
`;

for (const [name, source] of [
  ["a tarball", () => pack(resolve())],
  ["a git URL", () => GIT_URL],
]) {
  test(`installed from ${name}, each command, the library, its types and the schemas work`, () => {
    const project = join(root, name.replaceAll(" ", "-"));
    mkdirSync(project);
    writeFileSync(join(project, "package.json"), '{ "type": "module" }');
    run(project, "npm", "install", "--no-audit", source());
    const installed = readdirSync(join(project, "node_modules")).filter((entry) => !entry.startsWith("."));
    assert.deepEqual(installed, ["first-try"]);
    const notices = readFileSync(join(project, "node_modules/first-try/dist/THIRD-PARTY-LICENCES.txt"), "utf8");
    for (const bundled of ["commander", "zod", "cli-table3", "picocolors", "ajv"])
      assert.match(notices, new RegExp(`^==== ${bundled} `, "m"));
    for (const [command, output] of COMMANDS) {
      const fixtures = join(project, "node_modules/first-try/fixtures");
      assert.match(run(fixtures, join(project, "node_modules/.bin/first-try"), ...command.split(" ")), output);
    }

    writeFileSync(join(project, "use.ts"), USER_CODE);
    run(project, resolve("node_modules/.bin/tsc"), "use.ts", "--strict", "--module", "nodenext", "--target", "es2022");
    assert.equal(run(project, process.execPath, "use.js"), "1 unclear pass\n");

    const required = 'require("first-try/schemas/native-line.json").required.join()';
    assert.equal(run(project, process.execPath, "--print", required), "tool,ok\n");
  });
}

test("in a fresh clone, the README's first command works, and npm link puts it on PATH", () => {
  const [clone, prefix] = [join(root, "clone"), join(root, "linked")];
  run(root, "git", "clone", resolve(), clone);
  const [, command] = /```sh\n(.*)/.exec(readFileSync("README.md", "utf8"));
  assert.match(run(clone, "sh", "-c", command), EDIT_FILE);
  mkdirSync(join(prefix, "lib"), { recursive: true });
  run(clone, "env", `npm_config_prefix=${prefix}`, "npm", "link", "--no-audit");
  assert.match(run(root, join(prefix, "bin/first-try"), EXAMPLE), EDIT_FILE);
});

test("installed as the documented workflow does it, the command is on PATH", () => {
  const [, step] = /run: \|\n(.*?)\n +- name/s.exec(readFileSync("docs/ci.md", "utf8"));
  const runner = [`RUNNER_TEMP=${join(root, "runner")}`, "GITHUB_PATH=path.txt", `SOURCE=${GIT_URL}`];
  run(root, "env", ...runner, "bash", "-ec", step);
  assert.match(run(root, join(readFileSync(join(root, "path.txt"), "utf8").trim(), "first-try"), EXAMPLE), EDIT_FILE);
});

test("packed from a git URL and installed globally, the command works", () => {
  const prefix = join(root, "global");
  run(root, "npm", "install", "--global", "--no-audit", "--prefix", prefix, pack(GIT_URL));
  assert.match(run(root, join(prefix, "bin/first-try"), EXAMPLE), EDIT_FILE);
});

test("installed globally straight from a git URL, it names the two commands that work", () => {
  assert.throws(
    () => run(root, "npm", "install", "--global", "--loglevel", "error", "--prefix", join(root, "direct"), GIT_URL),
    ({ stderr }) => /npm pack git\+URL\n.*npm install --global/.test(stderr) && !/ERR_MODULE_NOT_FOUND/.test(stderr),
  );
});
