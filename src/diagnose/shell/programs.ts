// A simple command's words -> the name of its program, and what kind of program that is.

const setOf = (words: string): Set<string> => new Set(words.trim().split(/\s+/));

/** They prepare or report, and are the program only if an error names them. */
const SET_UP = setOf("cd pushd popd export source . set unset echo printf true : sleep exit wait read local trap");
/** They run the command that follows their options. */
const WRAPPERS = setOf("env timeout gtimeout sudo time nice nohup exec command xargs npx bunx pnpx uvx stdbuf");
/** They do so after one of these words. */
const RUNNERS: Record<string, string[]> = {
  uv: ["run"],
  poetry: ["run"],
  pipenv: ["run"],
  pdm: ["run"],
  bundle: ["exec"],
  mise: ["exec", "x"],
  pnpm: ["exec", "dlx"],
  yarn: ["exec", "dlx"],
  npm: ["exec"],
  bun: ["x"],
};
/** Their first word says what they do. */
const WITH_SUBCOMMAND = setOf(
  "git go cargo docker make npm pnpm yarn bun deno mise just task uv pip pip3 poetry bundle composer gh",
);
/** The word after `run` or `task` is a script's name. */
const WITH_SCRIPTS = setOf("npm pnpm yarn bun mise deno composer");
/** Options of the above that take the next word as their value. */
const VALUED =
  setOf(`-C -c -f -F -R -u -n -I -p -P -k --filter --prefix --dir --cwd --repo --file --git-dir --work-tree --workspace
  --with --python --project --directory --package --extra --group --manifest-path --profile --env-file`);
export const SHELLS = setOf("bash sh zsh dash");

export function baseName(path: string): string {
  return path.split("/").findLast(Boolean) ?? path;
}

/** The index of the next word from `start` that is not an option, an option's value or a variable. */
function nextOperand(words: string[], start: number): number {
  let at = start;
  while (/^[-+]|^\w+=/.test(words[at] ?? "")) at += VALUED.has(words[at] ?? "") ? 2 : 1;
  return at;
}

/** The words from the program on, without what only runs it. */
export function unwrapped(words: string[]): string[] {
  const name = baseName(words[0] ?? "");
  const next = nextOperand(words, 1);
  let start = 0;
  if (WRAPPERS.has(name) && words[1] !== "-v") start = name.endsWith("timeout") ? next + 1 : next;
  else if (Object.hasOwn(RUNNERS, name) && RUNNERS[name]?.includes(words[next] ?? "")) {
    start = words.includes("--") && name === "mise" ? words.indexOf("--") + 1 : nextOperand(words, next + 1);
  } else if (/^python[\d.]*$/.test(name) && words[1] === "-m") start = 2;
  else if (SHELLS.has(name) && !words[1]?.startsWith("-")) start = 1;
  return start > 0 && start < words.length ? unwrapped(words.slice(start)) : words;
}

/** Such as `vitest`, `git commit`, `npm run lint` or `gh pr view`. */
export function programName(words: string[]): string {
  const name = baseName(words[0] ?? "");
  const first = nextOperand(words, 1);
  const [subcommand, second] = [words[first], words[nextOperand(words, first + 1)]];
  if (!WITH_SUBCOMMAND.has(name) || !subcommand || !/^[\w:.-]+$/.test(subcommand)) return name;
  const runsScript = WITH_SCRIPTS.has(name) && subcommand === (name === "deno" ? "task" : "run");
  const hasSecond =
    runsScript || (name === "gh" && subcommand !== "api") || (name === "docker" && subcommand === "compose");
  return [name, subcommand, ...(hasSecond && second ? [baseName(second)] : [])].join(" ");
}

/**
 * `check`: its failure is an answer about the code. `viewer`: it prints what it did not write, so an error in its
 * output may be only a quotation. `search`: a viewer that exits 1 for "none". `probe`: it asks whether a thing exists.
 * `own`: the project's program, being tried. `inline`: a script written into the call.
 */
export type Kind = "setUp" | "probe" | "search" | "viewer" | "check" | "inline" | "own" | "other";

/** Tested in order on the program's name. */
export const KINDS: [Kind, RegExp][] = [
  [
    "probe",
    /^(ls|stat|test|\[|which|type|command|whereis|pgrep|lsof|git (cat-file|rev-parse|check-ignore|config|merge-base|show-ref|ls-remote))$/,
  ],
  ["search", /^(e?grep|rg|ag|diff|cmp|pkill|git (grep|diff))$/],
  [
    "viewer",
    /^(cat|head|tail|sed|awk|nl|less|jq|find|sort|uniq|wc|cut|tr|tee|curl|git (show|log|blame)|gh (api|\w+ (view|diff|list))|docker (compose )?logs)$/,
  ],
  [
    "check",
    /(^|[ :_-])(tests?|spec|e2e|lint|check|checks|typecheck|build|compile|vet|verify|validate|ci|fmt|format|clippy|audit)(?![a-z])|(lint|check|fmt|test|unit)$/,
  ],
  [
    "check",
    /^(tsc|tsgo|jest|mocha|rspec|mypy|pyright|ruff|flake8|black|prettier|biome|rubocop|phpstan|playwright|tox|pre-commit)$/,
  ],
  [
    "check",
    /^(make|mvnw?|gradlew?|dotnet|swift|xcodebuild|mix|cmake|ninja|gcc|g\+\+|clang|javac|rustc)\b|^git (commit|merge|rebase|cherry-pick|pull)$/,
  ],
];

const INTERPRETER = /^(python[\d.]*|node|ruby|perl|php|tsx|ts-node|bun|deno)$/;

export function kindOf(words: string[], program: string): Kind {
  const [path = "", first = "-"] = words;
  if (SET_UP.has(program) || SET_UP.has(path)) return "setUp";
  if (INTERPRETER.test(baseName(path)) && (first === "-" || words.some((word) => /^(-[cepr]|--eval|eval)$/.test(word))))
    return "inline";
  const isOwn =
    (path.includes("/") && !/\/s?bin\//.test(path)) ||
    /\.\w+$/.test(program) ||
    INTERPRETER.test(program) ||
    /^(go|cargo|deno) run$/.test(program);
  const kind = KINDS.find(([, names]) => names.test(program))?.[0];
  // A program that was just built may have any name.
  return kind === undefined || (kind === "check" && path.startsWith("/tmp/")) ? (isOwn ? "own" : "other") : kind;
}
