// How programs say that a path is not there, and which path of a command such a line is about.

import type { Step } from "../../core/diagnosis.js";
import { hasWord } from "../../text/words.js";
import { linePattern, type MatchedLine } from "../rule.js";
import { isFromInnerProgram, SHELL, SHELL_PREFIX, stepNamedInLine, stepThatPrinted } from "./failed-step.js";

const NO_SUCH =
  /[Nn]o such file or directory|did not match any file|does not exist|path not in the working tree|[Cc]annot find (?:the )?(?:path|file)|\(os error [23]\)|PathNotFound/;
/** Looked for behind the words, which is much quicker than trying it on every line. */
const PROGRAM_PREFIX = linePattern`${SHELL}|(?:\S{0,200}/)?[\w.\\:-]{1,60}: `;
export const NO_PATH_IN_OUTPUT = linePattern`${NO_SUCH}(?<=^${PROGRAM_PREFIX}.{0,450})|^The system cannot find the (?:path|file)`;
export const NO_PATH_IN_MESSAGE =
  /no such (?:file|directory)|\b(?:file|path|directory|folder)\b(?: \S+)? (?:does not exist|not found)|did not match any file|文件不存在/i;
/** Either of them may be the one that is missing. */
export const TWO_PATHS = /\b(?:rename|move|link) .* (?:to|->) /;

/** The step that a line is about, and the path as that step wrote it. A path that no step has is undefined. */
export function pathOfLine(matched: MatchedLine): { step: Step; path: string | undefined } | undefined {
  const line = matched.line.replaceAll("\\", "/");
  const namedBy = ({ words, start, program }: Step): string | undefined =>
    words
      .filter(
        (word, index) =>
          !word.startsWith("-") && (index > start ? !program.split(" ").includes(word) : /[\\/]/.test(word)),
      )
      .filter((word) => isAboutThisPath(word.replaceAll("\\", "/").replace(/^(?:\.|~)\/|\/$/g, ""), line))
      .sort((a, b) => b.length - a.length)[0];
  const step =
    stepNamedInLine(matched) ??
    (SHELL_PREFIX.test(matched.line) ? matched.steps.find(namedBy) : undefined) ??
    stepThatPrinted(matched) ??
    (matched.isHidden ? undefined : matched.steps[0]);
  const path = step && namedBy(step);
  // Where a program that the step started was looking is not known.
  return step && { step, path: path && !isFromInnerProgram(step, matched.line, path) ? path : undefined };
}

/** A line may name a script, and then what the script did not find. */
function isAboutThisPath(path: string, line: string): boolean {
  if (!hasWord(line, path) || TWO_PATHS.test(line)) return false;
  const after = line.slice(line.lastIndexOf(path) + path.length);
  const [between = ""] = NO_SUCH.test(after) ? after.split(NO_SUCH) : [];
  return !/\w[./]\w|: line \d/.test(between);
}
