// On Windows, a shell may not pass on a path as it was meant.

import { sentence } from "../advice/evidence.js";
import { inStep, linePattern, type Rule } from "../rule.js";

/** Git Bash drops the backslashes of an unquoted path, so `C:\src\a` fails as `C:srca: No such file`. */
export const lostBackslashes: Rule = {
  id: "lost-backslashes",
  blame: "mistake",
  outputPattern: linePattern`\b(?<subject>[A-Za-z]:[^\s\\/'":]+)['"]?: (?:No such file|command not found)`,
  readLine: ({ steps, subject }) =>
    inStep(
      steps.find(({ typed }) => typed.some((word) => word.includes("\\") && word.replaceAll("\\", "") === subject)),
    ),
  findingKey: () => ({ key: "", pattern: "No such file or directory: bash dropped the backslashes of a Windows path" }),
  isAboutShell: true,
  advise: () =>
    sentence`In bash, write a Windows path with forward slashes, or quote it: unquoted backslashes are dropped.`,
};

/** PowerShell leaves globs for the program to expand, and Windows refuses a path that contains `*`. */
export const unexpandedGlob: Rule = {
  id: "unexpanded-glob",
  blame: "mistake",
  outputPattern: linePattern`^\S+: [^\n:]*\*.*\(os error 123\)`,
  findingKey: () => ({ key: "" }),
  isAboutShell: true,
  advise: () =>
    sentence`PowerShell does not expand \`*\` in a path that is given to a program: name the folder, and give the program its own pattern.`,
};
