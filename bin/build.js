// Builds dist/. We ship a bundle because it starts in half the time that the modules take to load one by one, and
// because users then install no dependencies. It comes with its types, and with the licences of what it contains.
import { execSync } from "node:child_process";
import { readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";

// npm does not install a package's build tools when it installs that package globally from a git URL.
const { build } = await import("esbuild").catch(() => {
  console.error(`first-try cannot be built, because its build tools are not installed. In a clone, run: npm ci
To install it globally from a git URL, run these two commands:
  npm pack git+URL
  npm install --global ./first-try-*.tgz`);
  process.exit(1);
});

// Importing one of Node's modules loads all of its optional parts, such as the streams of node:fs. Requiring it
// does not, and that saves a tenth of a small run.
const requireNodeModules = {
  name: "require-node-modules",
  setup(bundler) {
    bundler.onResolve({ filter: /^node:/ }, ({ path, kind }) =>
      kind === "import-statement" ? { path, namespace: "required" } : undefined,
    );
    bundler.onLoad({ filter: /./, namespace: "required" }, ({ path }) => {
      // The bundler drops the exports that we do not use, so their parts are never loaded.
      const names = Object.keys(createRequire(import.meta.url)(path));
      const exports = names.map((name) => `export const ${name} = /* @__PURE__ */ (() => whole.${name})();`);
      return { contents: `const whole = require("${path}"); export default whole; ${exports.join("")}` };
    });
  },
};

rmSync("dist", { recursive: true, force: true });
const settings = {
  outdir: "dist",
  bundle: true,
  splitting: true,
  minifyWhitespace: true,
  metafile: true,
  plugins: [requireNodeModules],
  format: "esm",
  platform: "node",
  target: "node20",
  // The CommonJS dependencies require Node's own modules.
  banner: {
    js: 'import { createRequire as requireFrom } from "node:module"; const require = requireFrom(import.meta.url);',
  },
};
// Code that entry points share is split into more files, and each file slows the start. So the library is built apart.
const { metafile } = await build({
  ...settings,
  entryPoints: { cli: "src/cli/main.ts", worker: "src/scan/threads/worker.ts" },
});
await build({ ...settings, entryPoints: { index: "src/index.ts" } });

const packages = new Set(
  Object.keys(metafile.inputs).flatMap((path) => /.*node_modules\/(@[^/]+\/)?[^/]+/.exec(path)?.[0] ?? []),
);
writeFileSync("dist/THIRD-PARTY-LICENCES.txt", [...packages].sort().map(noticeOf).join("\n\n"));

execSync("tsc", { stdio: "inherit" });

function noticeOf(folder) {
  const { name, version } = JSON.parse(readFileSync(join(folder, "package.json"), "utf8"));
  const licence = readdirSync(folder).find((file) => /^licen[cs]e/i.test(file));
  if (!licence) throw new Error(`${name} has no licence file to bundle it with`);
  return `==== ${name} ${version}\n\n${readFileSync(join(folder, licence), "utf8").trim()}\n`;
}
