// What we know about programs: which word of a command is the program, what to call it, and what kind it is.
import type { Step, StepKind } from "../../core/diagnosis.js";

const setOf = (words: string): Set<string> => new Set(words.trim().split(/\s+/));

/** These only prepare or report. We count a call under one of them only if an error names it. */
const SET_UP =
  setOf(`cd pushd popd export source . set unset echo printf true : sleep exit wait read local trap eval chcp
  Set-Location Push-Location Pop-Location Write-Host Write-Output Start-Sleep`);
/** These run the command that follows their options. */
const WRAPPERS = setOf("env timeout gtimeout sudo time nice nohup exec command xargs xcrun npx bunx pnpx uvx stdbuf");
/** These run a program in the project's own environment, when they are given one of the listed subcommands. */
export const PROJECT_LAUNCHERS = new Map([
  ["uv", ["run"]],
  ["poetry", ["run"]],
  ["pipenv", ["run"]],
  ["pdm", ["run"]],
  ["conda", ["run"]],
  ["hatch", ["run"]],
  ["pixi", ["run"]],
  ["bundle", ["exec"]],
  ["mise", ["exec", "x"]],
  ["pnpm", ["exec"]],
  ["yarn", ["exec"]],
]);

/** These run a program too, but download it first if they have to. */
const DOWNLOADING_LAUNCHERS = new Set(["pnpm dlx", "yarn dlx", "npm exec", "bun x"]);
/** For these, the first operand is a subcommand, and is part of the program's name. */
const WITH_SUBCOMMAND = setOf(
  "git go cargo dotnet docker make npm pnpm yarn bun deno mise just task uv pip pip3 poetry bundle composer gh",
);
/** For these, the word after `run` or `task` is the name of a script. */
const WITH_SCRIPTS = setOf("npm pnpm yarn bun mise deno composer");
/** The options of those programs that take the next word as their value. */
const OPTIONS_WITH_VALUE =
  setOf(`-C -c -f -F -R -u -n -I -p -P -k --filter --prefix --dir --cwd --repo --file --git-dir --work-tree --workspace
  --with --python --project --directory --package --extra --group --manifest-path --profile --env-file --name`);
/**
 * The options of `find`, `grep` and the like whose value is a pattern that is meant for the program, and not for the
 * shell.
 */
export const TAKES_A_PATTERN = /^(?:-i?(?:name|path)|-g|--(?:glob|include|exclude)|-run)$/;
/** For these, the first operand is a path, even if it is `build` or `logs`. */
const TAKES_FOLDERS = setOf("mkdir rmdir rm cp mv ln touch tree du open");
export const POSIX_SHELLS = setOf("bash sh zsh dash");
const INTERPRETER = /^(python[\d.]*|py|node|ruby|perl|php|tsx|ts-node|bun|deno)$/;
const MAX_WRAPPERS = 20;

export function baseName(path: string): string {
  return path.split(/[\\/]/).findLast(Boolean) ?? path;
}

/** A program's name without its folder, and without `.exe` or `.cmd`. */
export function programBaseName(word: string = ""): string {
  return baseName(word).replace(/\.(?:exe|cmd)$/i, "");
}

/** The index of the next word from `start` that is not an option, an option's value or a variable. */
export function nextOperand(words: string[], start: number): number {
  let at = start;
  while (/^[-+]|^\w+=/.test(words[at] ?? "")) at += OPTIONS_WITH_VALUE.has(words[at] ?? "") ? 2 : 1;
  return at;
}

/**
 * The index of the real program, after any variables and wrappers. For `CI=1 timeout 5 npx vitest` it is that of
 * `vitest`.
 */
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

/** If the word at `at` runs another program, returns the index of that program. */
function wrappedIndex(words: string[], at: number): number | undefined {
  const name = programBaseName(words[at]);
  const second = words[at + 1];
  const next = nextOperand(words, at + 1);
  // `command -v x` only looks x up, and the first operand of `timeout` is a duration.
  if (WRAPPERS.has(name) && second !== "-v") return name.endsWith("timeout") ? nextOperand(words, next + 1) : next;
  const subcommand = words[next] ?? "";
  if (PROJECT_LAUNCHERS.get(name)?.includes(subcommand) || DOWNLOADING_LAUNCHERS.has(`${name} ${subcommand}`)) {
    return name === "mise" && words.includes("--", at) ? words.indexOf("--", at) + 1 : nextOperand(words, next + 1);
  }
  if (/^(python[\d.]*|py)$/.test(name) && words[next - 1] === "-m") return next;
  if (/^(pwsh|powershell)$/i.test(name)) return words.findIndex((word) => /^-f(ile)?$/i.test(word)) + 1 || undefined;
  return POSIX_SHELLS.has(name) && !second?.startsWith("-") ? at + 1 : undefined;
}

/** The name to count a command under, such as `vitest`, `git commit`, `npm run lint` or `gh pr view`. */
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

/** These are tested in order on the program's name, such as `ls`, `git grep` or `npm run lint`. */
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

/** `words` must start at the program. `name` is the program's name, or that of the cmdlet which it stands for. */
export function kindOf(words: string[], name: string): StepKind {
  const [path = "", first = "-"] = words;
  if (SET_UP.has(name) || /activate(\.\w+)?$/i.test(path)) return "setUp";
  const hasInlineScript = first === "-" || words.some((word) => /^(-[cepr]|--eval|eval)$/.test(word));
  if (INTERPRETER.test(programBaseName(path)) && hasInlineScript) return "inline";

  const isProjectProgram =
    (/[\\/]/.test(path) && !/[\\/](\.?s?bin|Scripts|Program Files.*)[\\/]/.test(path)) ||
    /\.\w+$/.test(name) ||
    INTERPRETER.test(name) ||
    /^(go|cargo|deno|dotnet) run$/.test(name);
  const kind =
    KINDS.find(([, names]) => names.test(name))?.[0] ?? (isProjectProgram ? undefined : kindOfSubcommand(name, first));
  // A program that was just built in /tmp may happen to be called `test`.
  const isKnown = kind !== undefined && !(kind === "check" && path.startsWith("/tmp/"));
  if (isKnown) return kind;
  return isProjectProgram ? "projectProgram" : "other";
}

/**
 * Guesses the kind of a program that is in none of our lists from its subcommand, as in `sbt test` or `heroku logs`.
 */
function kindOfSubcommand(name: string, first: string): StepKind | undefined {
  if (TAKES_FOLDERS.has(name)) return undefined;
  if (/^log(s|cat)$/.test(first)) return "viewer";
  return /^(test|lint|check|analyze|validate|fmt|format|build|compile)$/.test(first) ? "check" : undefined;
}

/** Whether the step runs a program that was just built. If that prints its usage, the agent is probably testing it. */
export function isJustBuilt({ program, words, start }: Step): boolean {
  return /^(?:go|cargo) run$/.test(program) || /^\/tmp\/|\btarget\/(?:debug|release)\//.test(words[start] ?? "");
}

/** Whether the step's output may be text that it did not write itself. */
export function printsOthersText({ kind }: Step): boolean {
  return kind === "viewer" || kind === "search" || kind === "probe" || kind === "setUp";
}

/** The words that come after the program's name and subcommand. */
export function argumentsOf({ words, start, program }: Step): string[] {
  const named = program.split(" ");
  return words
    .slice(start + 1)
    .filter((word, index) => !named.includes(word) || words.indexOf(word, start + 1) < start + 1 + index);
}

export function operandsOf(step: Step): string[] {
  return argumentsOf(step).filter((word) => !word.startsWith("-"));
}

/** The commands that the step's flags may belong to, with the narrowest first: `helm repo add`, `helm repo`, `helm`. */
export function ownersOf(step: Step): string[] {
  const { program, kind } = step;
  const [first = "", second = ""] = step.words.slice(step.start + 1);
  if (INTERPRETER.test(program))
    return kind === "projectProgram" && !first.startsWith("-") ? [`${program} ${first}`] : [];
  const isWord = (word: string): boolean => /^[a-z][a-z\d-]*$/.test(word);
  if (program.includes(" ") || printsOthersText(step) || !isWord(first)) return [program];
  return [...(isWord(second) ? [`${program} ${first} ${second}`] : []), `${program} ${first}`, program];
}
