// An interpreter lacks a package. Several missing packages are one finding: it is the wrong interpreter.

import type { Step } from "../../core/diagnosis.js";
import { throughLauncher } from "../advice/sentences.js";
import { recurring } from "../advice/thresholds.js";
import type { Rule } from "../rule.js";
import { line } from "../rule.js";
import { nameOf } from "../shell/programs.js";

export const missingModule: Rule = {
  id: "missing-module",
  blame: "mistake",
  sign: line`^ModuleNotFoundError: No module named|^Error(?: \[\w+\])?: Cannot find (?:module|package)|externally-managed-environment|^Could not find gem |cannot load such file|there is no package called`,
  heading: ({ failed }) => ({ key: interpreterOf(failed.step).replace(/[\d.]+$/, "") }),
  advise({ failures }) {
    const found = recurring(failures, ({ failed }) => interpreterOf(failed.step));
    return found && throughLauncher(found.value, found.failures);
  },
};

function interpreterOf(step: Step | undefined): string {
  return nameOf(step?.words.find((word) => /python[\d.]*$/.test(word)) ?? step?.base);
}

/** `python -m x` never started, whatever `x` is. */
export const missingMainModule: Rule = {
  ...missingModule,
  id: "missing-main-module",
  sign: line`^\S*python[\d.]*(?:\.exe)?: No module named`,
};
