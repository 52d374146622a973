// zsh runs nothing when an unquoted pattern matches no file.

import type { Step } from "../../core/diagnosis.js";
import { aboutFile } from "../advice/about-file.js";
import { sentence } from "../advice/evidence.js";
import { inStep, linePattern, type Rule } from "../rule.js";
import { likeliestStep, SHELL, stepWithWord } from "../shell/failed-step.js";
import { relativeToProject } from "../shell/paths.js";
import { baseName, TAKES_A_PATTERN } from "../shell/programs.js";

/** A flag's value, a URL's query, or brackets in a name: the program was meant to get it as it stands. */
const MEANT_LITERALLY = /^-|\?\w+=|\[[\w.,-]+\]/;

const outputPattern = linePattern`^${SHELL}no matches found: (?<subject>\S+)`;

export const unquotedPattern: Rule = {
  id: "unquoted-pattern",
  blame: "mistake",
  outputPattern,
  readLine(matched) {
    const { subject = "" } = matched;
    const step = stepWithWord(matched, subject);
    const before = step?.words[step.words.indexOf(subject) - 1] ?? "";
    return MEANT_LITERALLY.test(subject) || TAKES_A_PATTERN.test(before)
      ? inStep(step ?? likeliestStep(matched))
      : undefined;
  },
  findingKey: ({ text }) => ({ key: "", pattern: `zsh: ${text}` }),
  isAboutShell: true,
  advise: () =>
    sentence`Quote URLs, patterns for a program, and paths with brackets: zsh runs nothing if an unquoted \`*\`, \`?\` or \`[…]\` matches no file.`,
};

/** The pattern was meant for the shell, and there is no such file. */
export const unmatchedGlob: Rule = {
  id: "unmatched-glob",
  blame: "mistake",
  outputPattern,
  readLine(matched) {
    const { subject = "", call, isHidden, steps } = matched;
    // The shell has expanded variables and `~` in the word that it names.
    const hasGlob = ({ typed }: Step): boolean =>
      typed.some((word) => word.includes("*") && word.endsWith(baseName(subject)));
    const step =
      stepWithWord(matched, subject) ?? steps.find(hasGlob) ?? (isHidden ? undefined : likeliestStep(matched));
    const isAnswer = step?.kind === "probe" && step.failureHandled;
    return inStep(step, { subject: relativeToProject(subject, call), blame: isAnswer ? "expected" : "mistake" });
  },
  findingKey: ({ subject }) =>
    aboutFile(subject, `zsh: no matches found: ${subject}`, "zsh: no matches found (various globs)"),
};
