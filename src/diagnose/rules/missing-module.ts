// An interpreter lacks a package, as in `ModuleNotFoundError: No module named 'yaml'`. All the missing packages form
// one finding, because the usual cause is that it is the wrong interpreter.

import type { Step } from "../../core/diagnosis.js";
import { recurringGroup } from "../advice/evidence.js";
import { adviseLauncher } from "../advice/sentences.js";
import { linePattern, type Rule } from "../rule.js";
import { programBaseName } from "../shell/programs.js";

export const missingModule: Rule = {
  id: "missing-module",
  blame: "mistake",
  outputPattern: linePattern`^ModuleNotFoundError: No module named|^Error(?: \[\w+\])?: Cannot find (?:module|package)|externally-managed-environment|^Could not find gem |cannot load such file|there is no package called`,
  findingKey: ({ failed }) => ({ key: interpreterOf(failed.step).replace(/[\d.]+$/, "") }),
  advise({ failures }) {
    const found = recurringGroup(failures, ({ failed }) => interpreterOf(failed.step));
    return found && adviseLauncher(found.value, found.failures);
  },
};

function interpreterOf(step: Step | undefined): string {
  return programBaseName(step?.words.find((word) => /python[\d.]*$/.test(word)) ?? step?.base);
}

/** `python -m x` could not find `x`, so it never started, even if `x` is a test runner. */
export const missingMainModule: Rule = {
  ...missingModule,
  id: "missing-main-module",
  outputPattern: linePattern`^\S*python[\d.]*(?:\.exe)?: No module named`,
};
