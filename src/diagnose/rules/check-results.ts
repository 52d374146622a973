// The call was right, and its failure is the answer: red tests, lint, a build that breaks, a conflict.

import type { Step } from "../../core/diagnosis.js";
import { inStep, linePattern, linePatternAnyCase, type MatchedLine, type Rule } from "../rule.js";
import { stepMentionedIn, stepsThatMayHaveFailed } from "../shell/failed-step.js";
import { printsOthersText } from "../shell/programs.js";
import { mainStep } from "../shell/steps.js";

/** `by` names the programs that print the sign. Where a command has several checks, it is theirs. */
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
  linePattern`^CONFLICT \(|[Cc]ould not apply \w+`,
);

/** A hook that rejects commits in session after session is worth knowing of, though it is right to. */
export const gitHook: Rule = {
  ...checkResult(
    "git-hook",
    /^git (commit|push)/,
    linePatternAnyCase`(?:pre-commit|pre-push|commit-msg) (?:script|hook).{0,20}(?:failed|exited)|^- hook id:`,
  ),
  isRefusal: true,
};

export const redTests: Rule = {
  ...checkResult(
    "red-tests",
    /test|spec|jest|mocha|unit/,
    linePattern`
      ^[^\w\n]{0,8}(?:\[[\w:-]+\] )?(?:(?:TEST )?FAIL(?:ED|URES!)?\b|\(fail\)|not ok \d)|^(?:[^\w\n]{0,80}|.{0,60}(?:[:,|;] +|  | with ))[1-9]\d* (?:tests? )?(?:failed|failing|fail$|failures?\b)
      |^=+ [1-9]\d* errors? in |test result: FAILED|(?:Failures|Failed): +[1-9]|^\W{1,3}fail [1-9]|^Test [Cc]ase .* failed|^✘ Test `,
  ),
  messagePattern: /^no (?:matches|results)(?: found)?(?: for .*)?$/i,
  matchesCause: ({ isCheckReport }) => isCheckReport,
};

export const lint = checkResult(
  "lint",
  /lint|ruff|biome|clippy|rubocop|prettier|check(?!out)|mypy|tsc/,
  linePattern`\b[1-9]\d* (?:issues?:$|problems? \((?!0 errors)|offenses?\b)|Found [1-9]\d* errors?|^\S+:\d+:\d+: .* \(\w+\)$`,
);

export const formatting = checkResult(
  "formatting",
  /fmt|format|prettier|black|ruff/,
  linePattern`Code style issues found|[Ww]ould reformat|^Diff in `,
);

const BUILDERS = /build|vet|tsc|type|check(?!out)|compile|test|clippy/;

export const brokenBuild = checkResult(
  "broken-build",
  BUILDERS,
  linePattern`
    error (?:TS|CS)\d+|^error\[E\d+\]|could not compile|^.{1,300}\.\w+(?::\d+(?::\d+)?|\(\d+,\d+\)| ): (?:fatal )?error\b|^(?:vet: )?\S+\.go:\d+:\d+: 
    |Failed to compile|error during build|^error.*\n *--> \S+:\d+`,
);

export const failedBuild = checkResult("failed-build", BUILDERS, linePattern`BUILD FAIL|[Bb]uild (?:failed|FAILED)`);

export const failedTask = checkResult(
  "failed-task",
  undefined,
  linePattern`ERROR task failed|ELIFECYCLE|^make(?:\[\d\])?: \*\*\* .*Error|^error: (?:script .* exited|Recipe .* failed)|^npm (?:error|ERR!) Lifecycle`,
);
