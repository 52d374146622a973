// A build tool was run where there is no project of its kind.

import { inDirectory } from "../advice/sentences.js";
import type { Rule } from "../rule.js";
import { inStep, lineInAnyCase } from "../rule.js";
import { likeliest, printer, signer } from "../shell/failed-step.js";

export const missingManifest: Rule = {
  id: "missing-manifest",
  blame: "mistake",
  sign: lineInAnyCase`
    (?:could not|couldn't|cannot) (?:find|read|locate) (?:an? )?\W?(?:Cargo\.toml|package\.json|go\.mod|pyproject\.toml|Package\.swift|Gemfile|project to run)
    |\bno (?:package\.json|POM|\W?pyproject\.toml|configuration file provided)|go\.mod file not found|does not contain (?:main module|an Xcode project|a Gradle build)
    |not a git repository|no makefile found|error MSB1003`,
  readLine: (seen) => inStep(signer(seen) ?? (seen.line.includes("git repo") ? printer(seen) : likeliest(seen))),
  heading: ({ failed }) => ({ key: `${failed.step?.base}` }),
  advise: (evidence) => inDirectory(evidence, ({ base }) => base),
};
