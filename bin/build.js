// Builds dist/: a bundle, which starts in half the time that its modules take to load one by one, with its types and
// the licences of what it holds. Nothing else is installed with it.
import { execSync } from "node:child_process";
import { mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join, relative } from "node:path";
import { build } from "esbuild";

rmSync("dist", { recursive: true, force: true });
const { metafile } = await build({
  entryPoints: { cli: "src/cli/main.ts", index: "src/index.ts", worker: "src/scan/threads/worker.ts" },
  outdir: "dist",
  bundle: true,
  splitting: true,
  minifyWhitespace: true,
  metafile: true,
  format: "esm",
  platform: "node",
  target: "node20",
  // The CommonJS dependencies require Node's own modules.
  banner: {
    js: 'import { createRequire as requireFrom } from "node:module"; const require = requireFrom(import.meta.url);',
  },
});

const packages = new Set(
  Object.keys(metafile.inputs).flatMap((path) => /.*node_modules\/(@[^/]+\/)?[^/]+/.exec(path)?.[0] ?? []),
);
writeFileSync("dist/THIRD-PARTY-LICENCES.txt", [...packages].sort().map(noticeOf).join("\n\n"));

execSync("tsc", { stdio: "inherit" });
copyTypes("dist/all-types/index.d.ts");
rmSync("dist/all-types", { recursive: true });

function noticeOf(folder) {
  const { name, version } = JSON.parse(readFileSync(join(folder, "package.json"), "utf8"));
  const licence = readdirSync(folder).find((file) => /^licen[cs]e/i.test(file));
  if (!licence) throw new Error(`${name} has no licence file to bundle it with`);
  return `==== ${name} ${version}\n\n${readFileSync(join(folder, licence), "utf8").trim()}\n`;
}

/** Copies a declaration file and all that it imports. The report's types are inferred from zod's, so those come too. */
function copyTypes(file, copied = new Set()) {
  const targetOf = (source) => source.replace(/^dist.all-types/, "dist/types").replace(/^node_modules/, "dist/types");
  if (copied.has(file)) return;
  copied.add(file);
  const text = readFileSync(file, "utf8").replace(/(?<=from "|import\(")(\.[^"]*\.js|zod)(?=")/g, (specifier) => {
    const imported = specifier === "zod" ? "node_modules/zod/index.js" : join(dirname(file), specifier);
    copyTypes(imported.replace(/\.js$/, ".d.ts"), copied);
    return `./${relative(dirname(targetOf(file)), targetOf(imported)).replaceAll("\\", "/")}`;
  });
  mkdirSync(dirname(targetOf(file)), { recursive: true });
  writeFileSync(targetOf(file), text);
}
