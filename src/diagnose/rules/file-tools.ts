// Rules that an agent's own file tools enforce, such as reading a file before editing it. The message says what to do
// and the model recovers without help, so these failures are routine.

import type { Call } from "../../core/call.js";
import { regex } from "../../text/regex.js";
import type { Rule } from "../rule.js";
import { resolveInProject, targetOf } from "../shell/paths.js";

/** Matches `File has not been read yet`, `String to replace not found` and `Found 2 matches of the string`. */
const ENFORCED = regex("i")`
  not been read|must (?:first )?read|since (?:it was last )?read|no changes to|(?:string|text) to replace|old_?(?:str|string|text)\b
  |failed to find (?:expected|context)|could not find (?:the )?(?:exact|string)|^no match found|(?:occurrences?|matches) (?:found|of the)|multiple matches`;

export const fileTool: Rule = {
  id: "file-tool",
  blame: "mistake",
  messagePattern: ENFORCED,
  readCall: (call, message) => ({ subject: targetOf(call) ?? pathInPatchError(call, message) }),
  findingKey: ({ subject, pattern, patternKey }) => ({
    key: `${patternKey} ${subject}`,
    pattern: `${subject}: ${pattern}`,
    routine: { file: subject, key: patternKey, pattern },
  }),
};

/** A patch has no path among its arguments, so we take it from the error. */
function pathInPatchError(call: Call, message: string): string | undefined {
  const path = /expected lines in (\S+):/.exec(message)?.[1];
  return path && resolveInProject(path, call);
}
