// A build tool was run in a folder that has no project of its kind, as in `could not find Cargo.toml` or
// `not a git repository`.

import { adviseDirectory } from "../advice/sentences.js";
import { inStep, linePatternAnyCase, type Rule } from "../rule.js";
import { likeliestStep, stepNamedInLine, stepThatPrinted } from "../shell/failed-step.js";

export const missingManifest: Rule = {
  id: "missing-manifest",
  blame: "mistake",
  outputPattern: linePatternAnyCase`
    (?:could not|couldn't|cannot) (?:find|read|locate) (?:an? )?\W?(?:Cargo\.toml|package\.json|go\.mod|pyproject\.toml|Package\.swift|Gemfile|project to run)
    |\bno (?:package\.json|POM|\W?pyproject\.toml|configuration file provided)|go\.mod file not found|does not contain (?:main module|an Xcode project|a Gradle build)
    |not a git repository|no makefile found|error MSB1003`,
  readLine: (matched) =>
    inStep(
      stepNamedInLine(matched) ??
        (matched.line.includes("git repo") ? stepThatPrinted(matched) : likeliestStep(matched)),
    ),
  findingKey: ({ failed }) => ({ key: `${failed.step?.base}` }),
  advise: (evidence) => adviseDirectory(evidence, ({ base }) => base),
};
