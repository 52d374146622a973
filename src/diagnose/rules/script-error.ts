// An exception ended a script. In a script that the model wrote into the call that is its mistake; in the project's, an answer.

import type { Rule } from "../rule.js";
import { inStep, line } from "../rule.js";
import { suspects } from "../shell/failed-step.js";

export const scriptError: Rule = {
  id: "script-error",
  blame: "mistake",
  sign: line`^(?:\w+\.)*\w*(?:Error|Exception)(?::|$)|^-e:\d+:`,
  readLine(seen) {
    const step = suspects(seen).findLast(({ kind }) => kind === "inline" || (kind === "own" && !seen.isHidden));
    return inStep(step, step?.kind === "own" ? { blame: "expected" } : {});
  },
};
