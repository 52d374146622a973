// How programs say that a path is not there, and which path of a command such a line is about.

import type { Step } from "../../core/diagnosis.js";
import { hasWord } from "../../text/words.js";
import type { Seen } from "../rule.js";
import { line } from "../rule.js";
import { isPassedOn, printer, SHELL, SHELL_PREFIX, signer } from "../shell/failed-step.js";

const NO_SUCH =
  /[Nn]o such file or directory|did not match any file|does not exist|path not in the working tree|[Cc]annot find (?:the )?(?:path|file)|\(os error [23]\)|PathNotFound/;
/** Looked for behind the words, which is much quicker than trying it on every line. */
const SIGNATURE = line`${SHELL}|(?:\S{0,200}/)?[\w.\\:-]{1,60}: `;
export const NO_PATH_IN_OUTPUT = line`${NO_SUCH}(?<=^${SIGNATURE}.{0,450})|^The system cannot find the (?:path|file)`;
export const NO_PATH_IN_MESSAGE =
  /no such (?:file|directory)|\b(?:file|path|directory|folder)\b(?: \S+)? (?:does not exist|not found)|did not match any file|文件不存在/i;
/** Either of them may be the one that is missing. */
export const TWO_PATHS = /\b(?:rename|move|link) .* (?:to|->) /;

/** The step that a line is about, and the path as that step wrote it. A path that no step has is undefined. */
export function pathOfLine(seen: Seen): { step: Step; path: string | undefined } | undefined {
  const said = seen.line.replaceAll("\\", "/");
  const namedBy = ({ words, start, program }: Step): string | undefined =>
    words
      .filter(
        (word, index) =>
          !word.startsWith("-") && (index > start ? !program.split(" ").includes(word) : /[\\/]/.test(word)),
      )
      .filter((word) => isSaidOf(word.replaceAll("\\", "/").replace(/^(?:\.|~)\/|\/$/g, ""), said))
      .sort((a, b) => b.length - a.length)[0];
  const step =
    signer(seen) ??
    (SHELL_PREFIX.test(seen.line) ? seen.steps.find(namedBy) : undefined) ??
    printer(seen) ??
    (seen.isHidden ? undefined : seen.steps[0]);
  const path = step && namedBy(step);
  // Where a program that the step started was looking is not known.
  return step && { step, path: path && !isPassedOn(step, seen.line, path) ? path : undefined };
}

/** A line may name a script, and then what the script did not find. */
function isSaidOf(path: string, said: string): boolean {
  if (!hasWord(said, path) || TWO_PATHS.test(said)) return false;
  const after = said.slice(said.lastIndexOf(path) + path.length);
  const [between = ""] = NO_SUCH.test(after) ? after.split(NO_SUCH) : [];
  return !/\w[./]\w|: line \d/.test(between);
}
