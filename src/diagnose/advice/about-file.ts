// Groups failures that are about one file. A file gets its own finding only if several sessions stumble on it. All the
// others go into one routine finding, or they would fill the list and teach nothing.

import { serverOf } from "../../core/labels.js";
import type { FailedCall, FindingKey } from "../failed-call.js";
import { isInProject } from "../shell/paths.js";
import { MIN_SESSIONS } from "./evidence.js";

/** With one of these options, a program may look in a different folder than the shell's. */
const CHOOSES_FOLDER = /^--(?:dir|cwd|prefix|filter|workspace)/;

/** `alone` is the heading for a file that gets its own finding, and `together` is the heading for all the others. */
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

/**
 * Returns the failure's subject if it is a path inside the project. We never assume that of an MCP tool, whose paths
 * may be in any repository or store.
 */
export function projectPathOf({ subject, failed: { step, path, tool } }: FailedCall): string | undefined {
  const isLocal = step
    ? !step.words.some((word) => CHOOSES_FOLDER.test(word))
    : path !== undefined && serverOf(tool) === undefined;
  return isLocal && subject !== undefined && isInProject(subject) ? subject : undefined;
}
