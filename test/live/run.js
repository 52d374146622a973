// Runs the real programs against a scripted model, and compares our report with what the script knows happened.
//   npm run test:live -- [PROGRAM...] [--newest] [--save]
import { execFileSync } from "node:child_process";
import { cpSync, mkdirSync, mkdtempSync, readdirSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { differences, expectedIn, LOCAL, reportedBy, warningsFor } from "./expected.js";
import { findNode, install } from "./install.js";
import { startModel } from "./model.js";
import { PROGRAMS } from "./programs.js";
import { saveLogs } from "./save.js";
import { scriptFor } from "./scenes.js";
import { stageIn } from "./stage.js";

const flags = { newest: { type: "boolean" }, save: { type: "boolean" } };
const { values, positionals } = parseArgs({ options: flags, allowPositionals: true });
const { newest, save } = values;
const names = positionals.length > 0 ? positionals : Object.keys(PROGRAMS);
if (names.some((name) => !PROGRAMS[name])) throw new Error(`The programs are: ${Object.keys(PROGRAMS).join(", ")}`);

const node = findNode();
const desk = [node, join(install(PROGRAMS["mcp-sdk-1"].packages, { node, newest }).folder, "apps", "desk-1.js")];
const base = realpathSync(mkdtempSync(join(tmpdir(), "live-")));

const firstTry = (input, home) => (args) =>
  execFileSync(node, ["bin/first-try.js", ...args, input], { env: { HOME: home }, encoding: "utf8", stdio: "pipe" });

function tell(title, wrong) {
  console.log(wrong.length > 0 ? "FAIL" : "ok  ", title);
  for (const line of wrong) console.log("      ", line);
  if (wrong.length > 0) process.exitCode = 1;
}

async function play(name, program, root) {
  const { folder, versions } = install(program.packages, { node, newest });
  const script = scriptFor(program);
  const model = await startModel(script, join(root, "shop"));
  await program.run(stageIn(root, { node, installed: folder, desk, url: model.url })).finally(model.stop);
  const unplayed = Object.values(script).flat(2);
  if (unplayed.length > 0) throw new Error(`it stopped before "${unplayed[0].scene}"`);

  for (const log of [...(program.isAgent ? [LOCAL] : []), ...readdirSync(join(root, "logs"))]) {
    const run = firstTry(log === LOCAL ? "--local" : join(root, "logs", log), join(root, "home"));
    const expected = expectedIn(program, log);
    const wrong = differences(expected, await reportedBy(run, warningsFor(program, log)));
    tell(`${name} ${Object.values(versions)[0]}, ${log}: ${expected.length} calls`, wrong);
  }
  if (save) saveLogs(name, root, { node, prompts: model.prompts });
}

/** `--local` on one home that holds what every agent has left. */
async function readTogether(agents) {
  const home = join(base, "everyone");
  for (const name of agents) cpSync(join(base, name, "home"), home, { recursive: true, filter: isSession });
  const expected = agents.flatMap((name) => expectedIn(PROGRAMS[name], LOCAL)).sort();
  const warnings = agents.flatMap((name) => warningsFor(PROGRAMS[name], LOCAL));
  tell(
    `all agents, ${LOCAL}: ${expected.length} calls`,
    differences(expected, await reportedBy(firstTry("--local", home), warnings)),
  );
}

/** Caches hold links and unpacked programs, which are slow to copy. */
const isSession = (path) => !/\/(\.cache|\.codex\/tmp|plugin-skills)$/.test(path);

const played = [];
for (const name of names) {
  mkdirSync(join(base, name));
  await play(name, PROGRAMS[name], join(base, name)).then(
    () => played.push(name),
    (error) => tell(name, [error.message]),
  );
}
const agents = played.filter((name) => PROGRAMS[name].isAgent);
if (agents.length > 1) await readTogether(agents);
if (process.exitCode) console.log(`The homes, logs and stderr are in ${base}`);
else rmSync(base, { recursive: true });
