// A build tool was run where there is no project of its kind.

import { agreed, ifMostlyFails, recurring, sentence } from "../advice.js";
import { isInProject } from "../paths.js";
import { likeliest, printer, signer } from "../shell/failed-step.js";
import { USE } from "../uses.js";
import type { Rule } from "./rule.js";
import { inStep, lineInAnyCase } from "./rule.js";

export const missingManifest: Rule = {
  id: "missing-manifest",
  blame: "mistake",
  sign: lineInAnyCase`
    (?:could not|couldn't|cannot) (?:find|read|locate) (?:an? )?\W?(?:Cargo\.toml|package\.json|go\.mod|pyproject\.toml|Package\.swift|Gemfile|project to run)
    |\bno (?:package\.json|POM|\W?pyproject\.toml|configuration file provided)|go\.mod file not found|does not contain (?:main module|an Xcode project|a Gradle build)
    |not a git repository|no makefile found|error MSB1003`,
  readLine: (seen) => inStep(signer(seen) ?? (seen.line.includes("git repo") ? printer(seen) : likeliest(seen))),
  heading: ({ failed }) => ({ key: `${failed.step?.base}` }),
  advise(evidence) {
    const found = recurring(evidence.failures, ({ failed }) => failed.directory);
    if (!found) return undefined;
    const { value: wrong, failures } = found;
    const step = failures[0]?.failed.step;
    const right = agreed(failures, ({ action: { directory } }) =>
      directory !== wrong && isInProject(directory) ? directory : undefined,
    );
    const advice =
      right === "."
        ? sentence`Run ${step?.base} in the project's root folder.`
        : sentence`Run ${step?.base} in ${right}.`;
    return ifMostlyFails({ ...evidence, failures }, USE.directory(step?.program ?? "", wrong), advice);
  },
};
