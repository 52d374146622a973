// What a line of a command's output shows, in words that hold for any language's tools. The first sign that is
// found, and that can be trusted for the command, decides the blame.

import type { Blame } from "../../model/call.js";
import { regex } from "../../text/regex.js";

export interface Sign {
  name: string;
  blame: Blame;
  /** Its group `word` is what is wrong. The line is trusted only if the command has that word. */
  line: RegExp;
  /** The programs that print it. Where a command has several, it is theirs. */
  by?: RegExp;
  /** Too common in the output of a command that worked to show a hidden failure. */
  needsExit?: true;
}

/** How bash, zsh and dash start a message of their own. */
const SHELL = /(?:\(eval\)|(?:\S{0,30}\/)?(?:ba|z|da)?sh)(?::(?: ?eval:| -c:)?(?: line)? ?\d*)?: ?/;
export const SHELL_PREFIX = regex()`^${SHELL}`;
const QUOTE = /["'`‘’]?/;
const WORD = regex()`${QUOTE}(?<word>[^\s"'\x60‘’,]*[^\s"'\x60‘’,.:])`;

const line = regex("m");
const anyCase = regex("im");

export const SIGNS: Sign[] = [
  // The shell's own complaints.
  { name: "program", blame: "mistake", line: line`^${SHELL}command not found: (?<word>\S+)` },
  { name: "program", blame: "mistake", line: line`^${SHELL}(?<word>\S+): (?:command )?not found` },
  { name: "program", blame: "mistake", line: line`Command "(?<word>\S+)" not found|Failed to spawn: \x60\S+` },
  { name: "glob", blame: "mistake", line: line`^${SHELL}no matches found: (?<word>\S+)` },
  { name: "path", blame: "mistake", line: line`^${SHELL}(?:cd:\d*:? )?no such file or directory: (?<word>.+)` },
  {
    name: "syntax",
    blame: "mistake",
    line: anyCase`^${SHELL}(?:unmatched|parse error|syntax error|unexpected EOF|bad |read-only variable|no such word|\S+ not found|.*: bad substitution)`,
  },

  // The machine or a service, whichever program met it.
  {
    name: "lock",
    blame: "environment",
    line: anyCase`\.lock['"]?: File exists|could not (?:get|acquire) (?:a |the )?lock|database is locked|parallel \S+ is running`,
  },
  {
    name: "sandbox",
    blame: "environment",
    line: anyCase`^(?!.*warning).{0,300}(?:operation not permitted|read-only file system|Sandbox\(|failed in sandbox)`,
  },
  { name: "disk", blame: "environment", line: anyCase`no space left on device` },
  { name: "signing", blame: "environment", line: anyCase`(?:cannot|failed to) (?:auto-)?sign|signing failed` },
  {
    name: "network",
    blame: "environment",
    line: anyCase`could not resolve host|no such host|failure in name resolution|\bENOTFOUND|EAI_AGAIN|network is unreachable|error connecting to|cannot connect to the docker daemon`,
  },

  // A check that never started, since the request was wrong.
  {
    name: "option",
    blame: "mistake",
    line: anyCase`(?:(?:unknown|unrecogni[sz]ed|invalid|illegal|unexpected|no such|bad) (?:shorthand |JSON |compiler )?(?:flag|option|switch|argument|field|primary)s?|flag provided but not defined):? (?:-- )?${WORD}`,
  },
  {
    name: "name",
    blame: "mistake",
    line: anyCase`(?:(?:unknown|unrecogni[sz]ed|no such|invalid) (?:sub)?command|missing script|(?:script|task) not found|no task|no rule to make target|does not contain recipe):? ${WORD}`,
  },
  {
    name: "target",
    blame: "mistake",
    line: anyCase`
      no Go files in|build constraints exclude|directory not found|matched no packages|missing go\.sum entry|updates to go\.mod needed
      |^No tests? (?:files )?found|could not find \W?(?:Cargo\.toml|package\.json|go\.mod)|could not read package\.json|not a git repository
      |externally-managed-environment|^\S*python[\d.]*: No module named`,
  },

  // A check's answer.
  {
    name: "conflict",
    blame: "expected",
    by: /^git (merge|rebase|cherry-pick|pull|stash|apply)/,
    line: line`^CONFLICT \(|[Cc]ould not apply \w+`,
  },
  {
    name: "hook",
    blame: "expected",
    by: /^git (commit|push)/,
    line: anyCase`(?:pre-commit|pre-push|commit-msg) (?:script|hook).{0,20}(?:failed|exited)|^- hook id:`,
  },
  {
    name: "tests",
    blame: "expected",
    by: /test|spec|jest|mocha|unit/,
    line: line`
      ^[^\w\n]{0,8}(?:\[[\w:-]+\] )?(?:FAIL(?:ED|URES!)?\b|\(fail\)|not ok \d)|^(?:[^\w\n]{0,80}|.{0,60}(?:[:,|;] +|  ))[1-9]\d* (?:tests? )?(?:failed|failing|fail$|failures?\b)
      |^=+ [1-9]\d* errors? in |test result: FAILED|(?:Failures|Failed): +[1-9]|^\W{1,3}fail [1-9]`,
  },
  {
    name: "lint",
    blame: "expected",
    by: /lint|ruff|biome|clippy|rubocop|prettier|check(?!out)|mypy|tsc/,
    line: line`\b[1-9]\d* (?:issues?:$|problems? \((?!0 errors)|offenses?\b)|Found [1-9]\d* errors?|^\S+:\d+:\d+: .* \(\w+\)$|Code style issues found|[Ww]ould reformat|^Diff in `,
  },
  {
    name: "build",
    blame: "expected",
    by: /build|vet|tsc|type|check(?!out)|compile|test/,
    line: line`
      error (?:TS|CS)\d+|^error\[E\d+\]|could not compile|^\S+\.\w+:\d+(?::\d+)?: (?:fatal )?error\b|^(?:vet: )?\S+\.go:\d+:\d+: 
      |BUILD FAIL|[Bb]uild (?:failed|FAILED)|Failed to compile|error during build`,
  },
  {
    name: "task",
    blame: "expected",
    line: line`ERROR task failed|ELIFECYCLE|^make(?:\[\d\])?: \*\*\* .*Error|^error: script .* exited|^npm (?:error|ERR!) Lifecycle`,
  },

  // In a test's output these are the test's own business, so they come after the checks.
  {
    name: "service",
    blame: "environment",
    needsExit: true,
    line: anyCase`
      timed out|i/o timeout|ETIMEDOUT|connection (?:refused|reset)|ECONNRE|(?:failed|could not|couldn't) (?:to )?connect|address already in use|EADDRINUSE
      |permission denied|EACCES|rate limit|(?:HTTP|status)\W{1,8}(?:401|403|429|5\d\d)|unauthori[sz]ed|authentication (?:failed|required)|not logged in
      |bad credentials|certificate (?:verify|has expired|signed)|out of memory|^Killed|was deleted|exceeded the timeout`,
  },
  {
    name: "path",
    blame: "mistake",
    line: line`^(?:[\w./-]{1,60}: |fatal: ).{0,400}(?:No such file or directory|did not match any file|does not exist in)`,
  },
  {
    name: "import",
    blame: "mistake",
    line: line`^(?:ModuleNotFoundError|Error(?: \[\w+\])?: Cannot find (?:module|package))`,
  },
  {
    name: "script",
    blame: "mistake",
    by: /^(python|node|ruby|perl|php|tsx|bun|deno)/,
    line: line`^(?:\w+\.)*\w*(?:Error|Exception)(?::|$)`,
  },
  {
    name: "request",
    blame: "mistake",
    line: anyCase`
      ^(?:fatal|error|usage|(?:gh|jq|sed|awk|rg|grep|find|cat|head|tail|cp|mv|rm|mkdir|xargs)):\s(?!.*binary file)|^failed to parse
      |paths are ignored by|No stash entries|! \[rejected\]|^no pull requests found`,
  },
  // `git status` says the same, and is right to.
  {
    name: "nothing",
    blame: "mistake",
    by: /^git commit/,
    needsExit: true,
    line: line`^nothing (?:added )?to commit|^no changes added to commit`,
  },
  {
    name: "request",
    blame: "mistake",
    needsExit: true,
    line: anyCase`^.{0,80}\b(?:not found|no such|does not exist|invalid|must|is required|could not resolve to|already exists)\b`,
  },
];
