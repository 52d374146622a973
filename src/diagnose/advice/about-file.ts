// Failures that are about one file. Many unrelated files would top the list and teach nothing, so they are routine.

import { serverOf } from "../../core/labels.js";
import type { FailedCall, FindingKey } from "../../fixes/describe-failure.js";
import { isInProject } from "../shell/paths.js";
import { MIN_SESSIONS } from "./evidence.js";

/** With one of these, a program or its launcher may look in another folder than the shell's. */
const CHOOSES_FOLDER = /^--(?:dir|cwd|prefix|filter|workspace)/;

/** `alone` heads the finding of a file that enough sessions stumble on, and `together` that of all the others. */
export function aboutFile(
  path: string | undefined,
  alone: string,
  together: string,
  key: string = together,
): Partial<FindingKey> {
  return {
    key: path ?? "",
    pattern: alone,
    routine: { file: path, key, pattern: together, standsAloneAt: MIN_SESSIONS },
  };
}

/** The failure's subject, if the model gave it as a path in the project. An MCP server's path may be in any repository or store. */
export function projectPathOf({ subject, failed: { step, path, tool } }: FailedCall): string | undefined {
  const isLocal = step
    ? !step.words.some((word) => CHOOSES_FOLDER.test(word))
    : path !== undefined && serverOf(tool) === undefined;
  return isLocal && subject !== undefined && isInProject(subject) ? subject : undefined;
}
