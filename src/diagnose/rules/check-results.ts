// Failures that are not mistakes. The call was right, and its failure is the answer that it asked for: failing
// tests, lint errors, a broken build or a merge conflict.

import type { Step } from "../../core/diagnosis.js";
import { HOOK_FAILED, LINT_PROBLEMS, MERGE_CONFLICT } from "../causes/check-reports.js";
import { inStep, linePattern, linePatternAnyCase, type MatchedLine, type Rule } from "../rule.js";
import { stepMentionedIn, stepsThatMayHaveFailed } from "../shell/failed-step.js";
import { printsOthersText } from "../shell/programs.js";
import { mainStep } from "../shell/steps.js";

/**
 * `programs` matches the programs that print this kind of output. If a command runs several checks, we blame the one
 * that it matches.
 */
function checkResult(id: string, programs: RegExp | undefined, outputPattern: RegExp): Rule {
  return { id, blame: "expected", outputPattern, readLine: (matched) => inStep(checkThatPrinted(matched, programs)) };
}

function checkThatPrinted(matched: MatchedLine, programs: RegExp | undefined): Step | undefined {
  const isNamedProgram = ({ program }: Step): boolean => programs?.test(program) ?? false;
  const mayHaveFailed = (step: Step): boolean =>
    !matched.isHidden || step.kind === "check" || step.kind === "projectProgram" || isNamedProgram(step);
  const checks = stepsThatMayHaveFailed(matched).filter((step) => !printsOthersText(step) && mayHaveFailed(step));
  const deciding = checks.filter(({ exitCodeLost }) => exitCodeLost === matched.isHidden);
  const gits = checks.filter((step) => isNamedProgram(step) && step.base === "git");
  return (
    stepMentionedIn(gits, matched.near) ??
    deciding.find(isNamedProgram) ??
    checks.find(isNamedProgram) ??
    mainStep(deciding) ??
    mainStep(checks)
  );
}

export const conflict = checkResult(
  "conflict",
  /^git (merge|rebase|cherry-pick|pull|stash|apply)/,
  linePattern`${MERGE_CONFLICT}|[Cc]ould not apply \w+`,
);

/**
 * A hook that rejects commits is doing its job. But if it does so in session after session, the user will want to know.
 */
export const gitHook: Rule = {
  ...checkResult("git-hook", /^git (commit|push)/, linePatternAnyCase`${HOOK_FAILED}`),
  isRefusal: true,
};

/**
 * Matches `FAIL src/a.test.ts`, `not ok 3`, `Tests: 2 failed, 9 passed`, `test result: FAILED` and the like. A search
 * tool's "no matches" is an answer too.
 */
export const redTests: Rule = {
  ...checkResult(
    "red-tests",
    /test|spec|jest|mocha|unit/,
    linePattern`
      ^[^\w\n]{0,8}(?:\[[\w:-]+\] )?(?:(?:TEST )?FAIL(?:ED|URES!)?\b|\(fail\)|not ok \d)
      | fail(?:ed|ing|$|ures?\b)(?<=^(?:[^\w\n]{0,80}|.{0,60}(?:[:,|;] +|  | with ))[1-9]\d*(?: tests?)? \w+)
      |^=+ [1-9]\d* errors? in |test result: FAILED|(?:Failures|Failed): +[1-9]|^\W{1,3}fail [1-9]|^Test [Cc]ase .* failed|^✘ Test `,
  ),
  messagePattern: /^no (?:matches|results)(?: found)?(?: for .*)?$/i,
  matchesCause: ({ isCheckReport }) => isCheckReport,
};

/** Matches `✖ 3 problems (3 errors, 0 warnings)`, `Found 2 errors` and `a.go:3:1: unused variable (govet)`. */
export const lint = checkResult(
  "lint",
  /lint|ruff|biome|clippy|rubocop|prettier|check(?!out)|mypy|tsc/,
  linePattern`\b[1-9]\d* (?:${LINT_PROBLEMS}|offenses?\b)|Found [1-9]\d* errors?|^\S+:\d+:\d+: .* \(\w+\)$`,
);

export const formatting = checkResult(
  "formatting",
  /fmt|format|prettier|black|ruff/,
  linePattern`Code style issues found|[Ww]ould reformat|^Diff in `,
);

const BUILDERS = /build|vet|tsc|type|check(?!out)|compile|test|clippy/;

/** Matches a compiler's error, such as `error TS2304`, `error[E0425]` or `main.c:3:1: error`. */
export const brokenBuild = checkResult(
  "broken-build",
  BUILDERS,
  linePattern`
    error (?:TS|CS)\d+|^error\[E\d+\]|could not compile|: (?:fatal )?error\b(?<=^.{1,300}\.\w+(?::\d+(?::\d+)?|\(\d+,\d+\)| ): (?:fatal )?error)|^(?:vet: )?\S+\.go:\d+:\d+: 
    |Failed to compile|error during build|^error.*\n *--> \S+:\d+`,
);

export const failedBuild = checkResult("failed-build", BUILDERS, linePattern`BUILD FAIL|[Bb]uild (?:failed|FAILED)`);

/**
 * Matches a task runner's last line, such as `make: *** [all] Error 1` or `error: script "test" exited with code 1`.
 */
export const failedTask = checkResult(
  "failed-task",
  undefined,
  linePattern`ERROR task failed|ELIFECYCLE|^make(?:\[\d\])?: \*\*\* .*Error|^error: (?:script .* exited|Recipe .* failed)|^npm (?:error|ERR!) Lifecycle`,
);
