// The lines by which we know a check's report. They are used both to name its cause and to decide its blame.

/** Matches `husky - pre-commit script failed (code 1)` and pre-commit's `- hook id: ruff`. */
export const HOOK_FAILED = /(?:pre-commit|pre-push|commit-msg) (?:script|hook).{0,20}(?:failed|exited)|^- hook id:/;

/** Matches `CONFLICT (content): Merge conflict in a.ts`. */
export const MERGE_CONFLICT = /^CONFLICT \(/;

/** Matches what follows the number in `3 issues:` and in `3 problems (2 errors, 1 warning)`. */
export const LINT_PROBLEMS = /issues?:$|problems? \((?!0 errors)/;
