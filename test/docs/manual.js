// The manual as data, and a shell in which to type its commands.
import { spawnSync } from "node:child_process";
import { mkdirSync, readdirSync, readFileSync, symlinkSync } from "node:fs";
import { delimiter, join, resolve } from "node:path";
import { pathToFileURL } from "node:url";

export const PAGES = [
  "README.md",
  ...readdirSync("docs").flatMap((name) => (/\.md$/.test(name) ? `docs/${name}` : [])),
];

export const text = (page) => readFileSync(page, "utf8");

/** A page's fenced blocks of one language. */
export function blocks(page, language) {
  const found = text(page).matchAll(new RegExp(`^( *)\`\`\`${language}\n(.*?)^\\1\`\`\`$`, "gms"));
  return [...found].map(([, indent, code]) => code.replace(new RegExp(`^${indent}`, "gm"), ""));
}

export const installed = (program) => !spawnSync(program, ["--version"]).error;

/** Makes `cwd` a project with the fixtures and this package, and gives a way to run scripts at an 80-column terminal. */
export function shell(cwd, env = {}) {
  mkdirSync(join(cwd, "node_modules/.bin"), { recursive: true });
  symlinkSync(resolve("fixtures"), join(cwd, "fixtures"));
  symlinkSync(resolve(), join(cwd, "node_modules/first-try"));
  symlinkSync(resolve("bin/first-try.js"), join(cwd, "node_modules/.bin/first-try"));
  const terminal = {
    PATH: [join(cwd, "node_modules/.bin"), process.env.PATH].join(delimiter),
    NODE_OPTIONS: `--import ${pathToFileURL("test/docs/terminal.js")}`,
    NO_COLOR: "1",
    TZ: "UTC",
  };
  return (script) => {
    const { status, stdout } = spawnSync("bash", ["--norc", "-c", `exec 2>&1\n${script}`], {
      cwd,
      encoding: "utf8",
      env: { ...terminal, ...env },
    });
    return { code: status, screen: stdout };
  };
}
