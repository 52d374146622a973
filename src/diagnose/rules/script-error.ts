// An exception ended a script. If the model wrote the script into the call, that is its mistake. If the script is the
// project's own, the exception is an answer.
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
