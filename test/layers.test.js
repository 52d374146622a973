import { readdirSync, readFileSync } from "node:fs";
import { posix } from "node:path";
import { expect, test } from "vitest";

const BASE = ["text", "core"];

/** For each folder of src/, the other folders that it may import from. The linter forbids cycles. */
const MAY_IMPORT = {
  text: [],
  core: ["text"],
  read: BASE,
  diagnose: BASE,
  render: BASE,
  report: [...BASE, "read", "diagnose", "render"],
  fixes: [...BASE, "diagnose", "report"],
  scan: [...BASE, "read", "diagnose", "report"],
  commands: [...BASE, "read", "diagnose", "render", "report", "fixes", "scan"],
  cli: [...BASE, "read", "commands"],
  "index.ts": [...BASE, "report", "scan", "commands"],
};

const sourceFiles = readdirSync("src", { recursive: true })
  .map((path) => path.replaceAll("\\", "/"))
  .filter((path) => path.endsWith(".ts"));

const imports = sourceFiles.flatMap((from) =>
  Array.from(readFileSync(`src/${from}`, "utf8").matchAll(/(?:from |import\()"(\.[^"]+)\.js"/g), ([, path]) => ({
    from,
    to: posix.join(posix.dirname(from), path),
  })),
);

test("a folder imports only from the layers below it", () => {
  const upwards = imports.filter(({ from, to }) => {
    const [layer] = from.split("/");
    const [target] = to.split("/");
    return target !== layer && !MAY_IMPORT[layer].includes(target);
  });
  expect(imports.length).toBeGreaterThan(sourceFiles.length);
  expect(upwards).toEqual([]);
});

test("a command uses another command only through the files that every command has", () => {
  const intrusions = imports.filter(({ from, to }) => {
    const [layer, command] = from.split("/");
    const [targetLayer, target, file] = to.split("/");
    const isBetweenCommands =
      layer === "commands" && targetLayer === "commands" && ![command, "shared"].includes(target);
    return isBetweenCommands && !["run", "collect", "result", "types", "view"].includes(file);
  });
  expect(intrusions).toEqual([]);
});
