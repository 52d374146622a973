// Failures that are about one file. Many unrelated files would top the list and teach nothing, so they are routine.

import { MIN_SESSIONS } from "../advice.js";
import type { Heading } from "../occurrence.js";

/** `alone` heads the finding of a file that enough sessions stumble on, and `together` that of all the others. */
export function aboutFile(
  path: string | undefined,
  alone: string,
  together: string,
  key: string = together,
): Partial<Heading> {
  return {
    key: path ?? "",
    pattern: alone,
    routine: { file: path, key, pattern: together, standsAloneAt: MIN_SESSIONS },
  };
}
