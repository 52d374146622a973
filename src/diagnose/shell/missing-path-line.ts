// Recognises the ways in which programs say that a path does not exist, and finds which path of the command they mean.

import type { Step } from "../../core/diagnosis.js";
import { hasWord } from "../../text/words.js";
import { linePattern, type MatchedLine } from "../rule.js";
import { isFromInnerProgram, SHELL, SHELL_PREFIX, stepNamedInLine, stepThatPrinted } from "./failed-step.js";

const NO_SUCH =
  /[Nn]o such file or directory|did not match any file|does not exist|path not in the working tree|[Cc]annot find (?:the )?(?:path|file)|\(os error [23]\)|PathNotFound/;
/**
 * Matches `cat: ` or a shell's prefix. We check it in a lookbehind, after the words are found, which is much faster
 * than trying it on every line.
 */
const PROGRAM_PREFIX = linePattern`${SHELL}|(?:\S{0,200}/)?[\w.\\:-]{1,60}: `;
/** Matches `cat: notes.txt: No such file or directory`. */
export const NO_PATH_IN_OUTPUT = linePattern`${NO_SUCH}(?<=^${PROGRAM_PREFIX}.{0,450})|^The system cannot find the (?:path|file)`;
/** Matches a tool's message such as `File does not exist.` */
export const NO_PATH_IN_MESSAGE =
  /no such (?:file|directory)|\b(?:file|path|directory|folder)\b(?: \S+)? (?:does not exist|not found)|did not match any file|文件不存在/i;
/** Matches an error such as `rename a to b: no such file`, where we cannot tell which path is missing. */
export const TWO_PATHS = /\b(?:rename|move|link) .* (?:to|->) /;

/**
 * Finds the step that the line is about, and the path as that step wrote it. The path is undefined if the step does not
 * contain it.
 */
export function pathOfLine(matched: MatchedLine): { step: Step; path: string | undefined } | undefined {
  const line = matched.line.replaceAll("\\", "/");
  const namedBy = ({ words, start, program }: Step): string | undefined => {
    const mayBePath = (word: string, index: number): boolean =>
      !word.startsWith("-") && (index > start ? !program.split(" ").includes(word) : /[\\/]/.test(word));
    // An error may leave out a leading `./` or `~/`, and a trailing slash.
    const bare = (word: string): string => word.replaceAll("\\", "/").replace(/^(?:\.|~)\/|\/$/g, "");
    const named = words.filter(mayBePath).filter((word) => isAboutThisPath(bare(word), line));
    return named.sort((a, b) => b.length - a.length)[0];
  };
  const step =
    stepNamedInLine(matched) ??
    (SHELL_PREFIX.test(matched.line) ? matched.steps.find(namedBy) : undefined) ??
    stepThatPrinted(matched) ??
    (matched.isHidden ? undefined : matched.steps[0]);
  const path = step && namedBy(step);
  // If the step started another program, we do not know in which folder that one was looking.
  return step && { step, path: path && !isFromInnerProgram(step, matched.line, path) ? path : undefined };
}

/** In `run.sh: line 3: data.csv: No such file`, the script is named, but it is not what is missing. */
function isAboutThisPath(path: string, line: string): boolean {
  if (!hasWord(line, path) || TWO_PATHS.test(line)) return false;
  const after = line.slice(line.lastIndexOf(path) + path.length);
  const [between = ""] = NO_SUCH.test(after) ? after.split(NO_SUCH) : [];
  return !/\w[./]\w|: line \d/.test(between);
}
