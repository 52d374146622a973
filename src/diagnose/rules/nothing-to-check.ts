// A check never ran, because what it was asked to check does not exist, as in `No test files found`. It gave no answer,
// so this is not a failing test.
import { inStep, linePatternAnyCase, type Rule } from "../rule.js";
import { likeliestStep, stepNamedInLine } from "../shell/failed-step.js";
import { adviseOnComplaint } from "./complaint.js";

export const nothingToCheck: Rule = {
  id: "nothing-to-check",
  blame: "mistake",
  outputPattern: linePatternAnyCase`
    no Go files in|build constraints exclude|directory not found|matched no packages|missing go\.sum entry|updates to go\.mod needed
    |^(?:error: |> )?No (?:tests?|library|bin|example) (?:files |targets? )?(?:found|named)|error MSB1\d{3}|exec format error
    |^Error: Cannot find module(?=[\s\S]{0,2000}requireStack: \[\])`,
  readLine: (matched) => inStep(stepNamedInLine(matched) ?? likeliestStep(matched)),
  advise: adviseOnComplaint,
};
