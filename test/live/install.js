// Installs a program outside the checkout, each in a folder of its own, and finds a Node that it runs on.
import { execFileSync } from "node:child_process";
import { cpSync, existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, dirname, join } from "node:path";

export const INSTALLED = join(tmpdir(), "first-try-live");
/** OpenClaw asks for the newest of them all. */
const NODE = "24.16";

const isRecent = (version) => version.localeCompare(NODE, "en", { numeric: true }) >= 0 && !version.startsWith("25.");

/** This Node if it is recent enough, or else one from conda-forge. */
export function findNode() {
  if (isRecent(process.versions.node)) return process.execPath;
  const prefix = join(INSTALLED, "node");
  const node = join(prefix, "bin", "node");
  try {
    if (!existsSync(node))
      execFileSync("micromamba", ["create", "-yq", "-p", prefix, "-c", "conda-forge", `nodejs=${NODE}`]);
  } catch (cause) {
    throw new Error(`The programs need Node ${NODE}. Run this with it, or put micromamba on PATH.`, { cause });
  }
  return node;
}

const renewed = new Set();

/** Returns the folder, and the version of each package in it. The apps are copied there, to find those packages. */
export function install(packages, { node, newest }) {
  const folder = join(
    INSTALLED,
    newest ? "newest" : "pinned",
    Object.keys(packages)[0].replace(/\W+/g, "-").replace(/^-/, ""),
  );
  const versionOf = (name) => {
    const manifest = join(folder, "node_modules", name, "package.json");
    return existsSync(manifest) ? JSON.parse(readFileSync(manifest, "utf8")).version : undefined;
  };
  const isPinned = () => Object.entries(packages).every(([name, version]) => versionOf(name) === version);
  if (newest ? !renewed.has(folder) : !isPinned()) {
    renewed.add(folder);
    rmSync(folder, { recursive: true, force: true });
    mkdirSync(folder, { recursive: true });
    writeFileSync(join(folder, "package.json"), '{ "private": true, "type": "module" }\n');
    const wanted = Object.entries(packages).map(([name, version]) => `${name}@${newest ? "latest" : version}`);
    // npm picks an older release, without a word, if the newest does not run on its Node.
    const env = { ...process.env, PATH: dirname(node) + delimiter + process.env.PATH };
    execFileSync("npm", ["install", "--no-audit", "--no-fund", ...wanted], { cwd: folder, env, stdio: "pipe" });
  }
  cpSync("test/live/apps", join(folder, "apps"), { recursive: true });
  return { folder, versions: Object.fromEntries(Object.keys(packages).map((name) => [name, versionOf(name)])) };
}
