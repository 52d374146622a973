// The logs that the real programs wrote in `npm run test:live -- --save`, against the script that they played.
import { cpSync, existsSync, readdirSync, readFileSync, renameSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { buildStore, hasSqlite } from "../stores.js";
import { cli, folder } from "../support.js";
import { expectedIn, LOCAL, reportedBy, warningsFor } from "./expected.js";
import { PROGRAMS } from "./programs.js";

const filesIn = (path) => (existsSync(path) ? readdirSync(path, { recursive: true }) : []);
const storesOf = (name) => filesIn(`fixtures/live/${name}/home`).filter((file) => file.endsWith(".rows"));

function homeOf(name) {
  const home = folder();
  cpSync(`fixtures/live/${name}/home`, home, { recursive: true });
  for (const file of filesIn(home).filter((file) => file.endsWith(".gz")))
    renameSync(join(home, file), join(home, file.slice(0, -".gz".length)));
  for (const file of storesOf(name)) {
    const rows = readFileSync(join(home, file), "utf8").trim().split("\n").map(JSON.parse);
    buildStore(join(home, file.slice(0, -".rows".length)), rows).close();
  }
  return home;
}

async function check(program, log, input, env) {
  const run = async (args) => (await cli([...args, input], { env })).out;
  expect(await reportedBy(run, warningsFor(program, log))).toEqual(expectedIn(program, log));
}

for (const [name, program] of Object.entries(PROGRAMS)) {
  const logs = filesIn(`fixtures/live/${name}/logs`);
  test(`${name} has saved logs`, () => expect(program.isAgent || logs.length > 0).toBe(true));
  for (const file of logs)
    test(`${name}: ${file}`, () => check(program, file.replace(/\.gz$/, ""), `fixtures/live/${name}/logs/${file}`));
  if (!program.isAgent) continue;
  test.skipIf(storesOf(name).length > 0 && !hasSqlite)(`${name}: --local`, () =>
    check(program, LOCAL, "--local", { HOME: homeOf(name) }),
  );
}
