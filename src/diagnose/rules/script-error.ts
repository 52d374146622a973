// An exception ended a script. In a script that the model wrote into the call that is its mistake; in the project's, an answer.
import { inStep, linePattern, type Rule } from "../rule.js";
import { stepsThatMayHaveFailed } from "../shell/failed-step.js";

export const scriptError: Rule = {
  id: "script-error",
  blame: "mistake",
  outputPattern: linePattern`^(?:\w+\.)*\w*(?:Error|Exception)(?::|$)|^-e:\d+:`,
  readLine(matched) {
    const step = stepsThatMayHaveFailed(matched).findLast(
      ({ kind }) => kind === "inline" || (kind === "projectProgram" && !matched.isHidden),
    );
    return inStep(step, step?.kind === "projectProgram" ? { blame: "expected" } : {});
  },
};
