// The call was right, and its failure is the answer: red tests, lint, a build that breaks, a conflict.

import type { Step } from "../../core/diagnosis.js";
import type { Rule, Seen } from "../rule.js";
import { inStep, line, lineInAnyCase } from "../rule.js";
import { spokenOf, suspects } from "../shell/failed-step.js";
import { isQuoting } from "../shell/programs.js";
import { mainStep } from "../shell/steps.js";

/** `by` names the programs that print the sign. Where a command has several checks, it is theirs. */
function answer(id: string, by: RegExp | undefined, sign: RegExp): Rule {
  return { id, blame: "expected", sign, readLine: (seen) => inStep(checkThatSaid(seen, by)) };
}

function checkThatSaid(seen: Seen, by: RegExp | undefined): Step | undefined {
  const isTheirs = ({ program }: Step): boolean => by?.test(program) ?? false;
  const mayAnswer = (step: Step): boolean =>
    !seen.isHidden || step.kind === "check" || step.kind === "own" || isTheirs(step);
  const checks = suspects(seen).filter((step) => !isQuoting(step) && mayAnswer(step));
  const deciding = checks.filter(({ masked }) => masked === seen.isHidden);
  const gits = checks.filter((step) => isTheirs(step) && step.base === "git");
  return (
    spokenOf(gits, seen.near) ??
    deciding.find(isTheirs) ??
    checks.find(isTheirs) ??
    mainStep(deciding) ??
    mainStep(checks)
  );
}

export const conflict = answer(
  "conflict",
  /^git (merge|rebase|cherry-pick|pull|stash|apply)/,
  line`^CONFLICT \(|[Cc]ould not apply \w+`,
);

/** A hook that rejects commits in session after session is worth knowing of, though it is right to. */
export const gitHook: Rule = {
  ...answer(
    "git-hook",
    /^git (commit|push)/,
    lineInAnyCase`(?:pre-commit|pre-push|commit-msg) (?:script|hook).{0,20}(?:failed|exited)|^- hook id:`,
  ),
  isRefusal: true,
};

export const redTests: Rule = {
  ...answer(
    "red-tests",
    /test|spec|jest|mocha|unit/,
    line`
      ^[^\w\n]{0,8}(?:\[[\w:-]+\] )?(?:(?:TEST )?FAIL(?:ED|URES!)?\b|\(fail\)|not ok \d)|^(?:[^\w\n]{0,80}|.{0,60}(?:[:,|;] +|  | with ))[1-9]\d* (?:tests? )?(?:failed|failing|fail$|failures?\b)
      |^=+ [1-9]\d* errors? in |test result: FAILED|(?:Failures|Failed): +[1-9]|^\W{1,3}fail [1-9]|^Test [Cc]ase .* failed|^✘ Test `,
  ),
  wording: /^no (?:matches|results)(?: found)?(?: for .*)?$/i,
  fits: ({ isReport }) => isReport,
};

export const lint = answer(
  "lint",
  /lint|ruff|biome|clippy|rubocop|prettier|check(?!out)|mypy|tsc/,
  line`\b[1-9]\d* (?:issues?:$|problems? \((?!0 errors)|offenses?\b)|Found [1-9]\d* errors?|^\S+:\d+:\d+: .* \(\w+\)$`,
);

export const formatting = answer(
  "formatting",
  /fmt|format|prettier|black|ruff/,
  line`Code style issues found|[Ww]ould reformat|^Diff in `,
);

const BUILDERS = /build|vet|tsc|type|check(?!out)|compile|test|clippy/;

export const brokenBuild = answer(
  "broken-build",
  BUILDERS,
  line`
    error (?:TS|CS)\d+|^error\[E\d+\]|could not compile|^.{1,300}\.\w+(?::\d+(?::\d+)?|\(\d+,\d+\)| ): (?:fatal )?error\b|^(?:vet: )?\S+\.go:\d+:\d+: 
    |Failed to compile|error during build|^error.*\n *--> \S+:\d+`,
);

export const failedBuild = answer("failed-build", BUILDERS, line`BUILD FAIL|[Bb]uild (?:failed|FAILED)`);

export const failedTask = answer(
  "failed-task",
  undefined,
  line`ERROR task failed|ELIFECYCLE|^make(?:\[\d\])?: \*\*\* .*Error|^error: (?:script .* exited|Recipe .* failed)|^npm (?:error|ERR!) Lifecycle`,
);
