// If an unquoted pattern matches no file, zsh says `no matches found` and runs nothing.

import type { Step } from "../../core/diagnosis.js";
import { aboutFile } from "../advice/about-file.js";
import { sentence } from "../advice/evidence.js";
import { inStep, linePattern, type Rule } from "../rule.js";
import { likeliestStep, SHELL, stepWithWord } from "../shell/failed-step.js";
import { relativeToProject } from "../shell/paths.js";
import { baseName, TAKES_A_PATTERN } from "../shell/programs.js";

/**
 * Matches a word that the program was meant to get as it stands, such as `--include=*.ts`, `a?page=2` or `app/[id]`.
 */
const MEANT_LITERALLY = /^-|\?\w+=|\[[\w.,-]+\]/;

const outputPattern = linePattern`no matches found: (?<=^${SHELL}no matches found: )(?<subject>\S+)`;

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

/** Here the pattern was meant for the shell, and there really is no such file. */
export const unmatchedGlob: Rule = {
  id: "unmatched-glob",
  blame: "mistake",
  outputPattern,
  readLine(matched) {
    const { subject = "", call, isHidden, steps } = matched;
    // In the word that it names, the shell has already expanded variables and `~`.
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
