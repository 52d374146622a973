// A simple command's words -> the name of its program, and what kind of program that is.
import type { Step, StepKind } from "../../core/diagnosis.js";

const setOf = (words: string): Set<string> => new Set(words.trim().split(/\s+/));

/** They prepare or report, and are the program only if an error names them. */
const SET_UP =
  setOf(`cd pushd popd export source . set unset echo printf true : sleep exit wait read local trap eval chcp
  Set-Location Push-Location Pop-Location Write-Host Write-Output Start-Sleep`);
/** They run the command that follows their options. */
const WRAPPERS = setOf("env timeout gtimeout sudo time nice nohup exec command xargs xcrun npx bunx pnpx uvx stdbuf");
/** They do so after one of these words. */
const RUNNERS: Record<string, string[]> = {
  uv: ["run"],
  poetry: ["run"],
  pipenv: ["run"],
  pdm: ["run"],
  conda: ["run"],
  hatch: ["run"],
  pixi: ["run"],
  bundle: ["exec"],
  mise: ["exec", "x"],
  pnpm: ["exec", "dlx"],
  yarn: ["exec", "dlx"],
  npm: ["exec"],
  bun: ["x"],
};
/** Their first word says what they do. */
const WITH_SUBCOMMAND = setOf(
  "git go cargo dotnet docker make npm pnpm yarn bun deno mise just task uv pip pip3 poetry bundle composer gh",
);
/** The word after `run` or `task` is a script's name. */
const WITH_SCRIPTS = setOf("npm pnpm yarn bun mise deno composer");
/** Options of the above that take the next word as their value. */
const OPTIONS_WITH_VALUE =
  setOf(`-C -c -f -F -R -u -n -I -p -P -k --filter --prefix --dir --cwd --repo --file --git-dir --work-tree --workspace
  --with --python --project --directory --package --extra --group --manifest-path --profile --env-file --name`);
/** Options of `find`, `grep` and their kin whose value is a pattern for the program, and not for the shell. */
export const TAKES_A_PATTERN = /^(?:-i?(?:name|path)|-g|--(?:glob|include|exclude)|-run)$/;
/** Their first word is a path, though it be `build` or `logs`. */
const TAKES_FOLDERS = setOf("mkdir rmdir rm cp mv ln touch tree du open");
export const POSIX_SHELLS = setOf("bash sh zsh dash");
const INTERPRETER = /^(python[\d.]*|py|node|ruby|perl|php|tsx|ts-node|bun|deno)$/;
const MAX_WRAPPERS = 20;

export function baseName(path: string): string {
  return path.split(/[\\/]/).findLast(Boolean) ?? path;
}

/** A program's name, without its folder or the ending that Windows gives it. */
export function programBaseName(word: string = ""): string {
  return baseName(word).replace(/\.(?:exe|cmd)$/i, "");
}

/** The index of the next word from `start` that is not an option, an option's value or a variable. */
export function nextOperand(words: string[], start: number): number {
  let at = start;
  while (/^[-+]|^\w+=/.test(words[at] ?? "")) at += OPTIONS_WITH_VALUE.has(words[at] ?? "") ? 2 : 1;
  return at;
}

/** The index of the program, after the variables and whatever only runs it. */
export function programIndex(words: string[]): number {
  let start = Math.max(
    words.findIndex((word) => !/^\w+=/.test(word)),
    0,
  );
  for (let wrappers = 0; wrappers < MAX_WRAPPERS; wrappers++) {
    const wrapped = wrappedIndex(words, start);
    if (wrapped === undefined || wrapped >= words.length) break;
    start = wrapped;
  }
  return start;
}

/** Undefined unless the word at `at` runs another program. */
function wrappedIndex(words: string[], at: number): number | undefined {
  const [name, second] = [programBaseName(words[at]), words[at + 1]];
  const next = nextOperand(words, at + 1);
  if (WRAPPERS.has(name) && second !== "-v") return name.endsWith("timeout") ? nextOperand(words, next + 1) : next;
  if (Object.hasOwn(RUNNERS, name) && RUNNERS[name]?.includes(words[next] ?? ""))
    return name === "mise" && words.includes("--", at) ? words.indexOf("--", at) + 1 : nextOperand(words, next + 1);
  if (/^(python[\d.]*|py)$/.test(name) && words[next - 1] === "-m") return next;
  if (/^(pwsh|powershell)$/i.test(name)) return words.findIndex((word) => /^-f(ile)?$/i.test(word)) + 1 || undefined;
  return POSIX_SHELLS.has(name) && !second?.startsWith("-") ? at + 1 : undefined;
}

/** Such as `vitest`, `git commit`, `npm run lint` or `gh pr view`. */
export function programName(words: string[]): string {
  const name = programBaseName(words[0]);
  const first = nextOperand(words, 1);
  const [subcommand, second] = [words[first], words[nextOperand(words, first + 1)]];
  if (!WITH_SUBCOMMAND.has(name) || !subcommand || !/^[\w:.-]+$/.test(subcommand)) return name;
  const runsScript = WITH_SCRIPTS.has(name) && subcommand === (name === "deno" ? "task" : "run");
  const hasSecond =
    runsScript || (name === "gh" && subcommand !== "api") || (name === "docker" && subcommand === "compose");
  return [name, subcommand, ...(hasSecond && second ? [baseName(second)] : [])].join(" ");
}

/** Tested in order on the program's name. */
export const KINDS: [StepKind, RegExp][] = [
  [
    "probe",
    /^(ls|dir|stat|test|\[|which|where|type|command|whereis|pgrep|lsof|git (cat-file|rev-parse|check-ignore|config|merge-base|show-ref|ls-remote))$/,
  ],
  ["probe", /^((Test|Resolve)-\w+|Get-(ChildItem|Item|Command|Process|Service|NetTCPConnection))$/i],
  ["search", /^(e?grep|rg|ag|diff|cmp|pkill|findstr|Select-String|git (grep|diff))$/i],
  [
    "viewer",
    /^(cat|head|tail|sed|awk|nl|less|jq|find|sort|uniq|wc|cut|tr|tee|curl|journalctl|git (show|log|blame)|gh (api|\w+ (view|diff|list))|docker (compose )?logs)$/,
  ],
  ["viewer", /^(Get-Content|\w+-Object|(Format|Out|Convert\w+)-\w+)$/i],
  [
    "check",
    /(^|[ :_-])(tests?|spec|e2e|lint|check|checks|typecheck|build|compile|vet|verify|validate|(?<!^npm )ci|fmt|format|clippy|audit)(?![a-z])|(lint|check|fmt|test|unit)$/,
  ],
  [
    "check",
    /^(tsc|tsgo|jest|mocha|rspec|mypy|pyright|ruff|flake8|black|prettier|biome|rubocop|phpstan|playwright|tox|pre-commit|Invoke-Pester)$/,
  ],
  [
    "check",
    /^(make|mvnw?|gradlew?|msbuild|swiftc?|xcodebuild|mix|cmake|ninja|gcc|g\+\+|clang|javac|rustc)\b|^git (commit|merge|rebase|cherry-pick|pull)$|^gh run watch$/i,
  ],
];

/** `words` start at the program. `name` is the program's, or that of the cmdlet that it stands for. */
export function kindOf(words: string[], name: string): StepKind {
  const [path = "", first = "-"] = words;
  if (SET_UP.has(name) || /activate(\.\w+)?$/i.test(path)) return "setUp";
  if (
    INTERPRETER.test(programBaseName(path)) &&
    (first === "-" || words.some((word) => /^(-[cepr]|--eval|eval)$/.test(word)))
  )
    return "inline";
  const isProjectProgram =
    (/[\\/]/.test(path) && !/[\\/](\.?s?bin|Scripts|Program Files.*)[\\/]/.test(path)) ||
    /\.\w+$/.test(name) ||
    INTERPRETER.test(name) ||
    /^(go|cargo|deno|dotnet) run$/.test(name);
  const kind =
    KINDS.find(([, names]) => names.test(name))?.[0] ?? (isProjectProgram ? undefined : kindOfSubcommand(name, first));
  // A program that was just built may have any name.
  return kind === undefined || (kind === "check" && path.startsWith("/tmp/"))
    ? isProjectProgram
      ? "projectProgram"
      : "other"
    : kind;
}

/** Of a program that no list knows, as `sbt test` or `heroku logs`. */
function kindOfSubcommand(name: string, first: string): StepKind | undefined {
  if (TAKES_FOLDERS.has(name)) return undefined;
  if (/^log(s|cat)$/.test(first)) return "viewer";
  return /^(test|lint|check|analyze|validate|fmt|format|build|compile)$/.test(first) ? "check" : undefined;
}

/** A program of the project's that is being tried out answers with its usage. */
export function isJustBuilt({ program, words, start }: Step): boolean {
  return /^(?:go|cargo) run$/.test(program) || /^\/tmp\/|\btarget\/(?:debug|release)\//.test(words[start] ?? "");
}

/** Whether what it prints may be someone else's words. */
export function printsOthersText({ kind }: Step): boolean {
  return kind === "viewer" || kind === "search" || kind === "probe" || kind === "setUp";
}

/** The words after its program's name and subcommand. */
export function argumentsOf({ words, start, program }: Step): string[] {
  const named = program.split(" ");
  return words
    .slice(start + 1)
    .filter((word, index) => !named.includes(word) || words.indexOf(word, start + 1) < start + 1 + index);
}

export function operandsOf(step: Step): string[] {
  return argumentsOf(step).filter((word) => !word.startsWith("-"));
}

/** What its flags may belong to, narrowest first: `helm repo add`, `helm repo`, `helm`. */
export function ownersOf(step: Step): string[] {
  const { program, kind } = step;
  const [first = "", second = ""] = step.words.slice(step.start + 1);
  if (INTERPRETER.test(program))
    return kind === "projectProgram" && !first.startsWith("-") ? [`${program} ${first}`] : [];
  const isWord = (word: string): boolean => /^[a-z][a-z\d-]*$/.test(word);
  if (program.includes(" ") || printsOthersText(step) || !isWord(first)) return [program];
  return [...(isWord(second) ? [`${program} ${first} ${second}`] : []), `${program} ${first}`, program];
}
