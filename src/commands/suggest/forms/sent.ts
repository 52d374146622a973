import { isListItem } from "../../../core/argument-paths.js";
import { asText } from "../../../text/json.js";
import { code, hasWord } from "../../../text/words.js";
import { type Form, formAtField, NO_DETAIL } from "../form.js";
import type { ToolFailure } from "../tool-calls.js";

// Callers send an argument with which no call has worked. We never say to remove it, because it may only need to be
// parsed.

const NOT_FOUND = /not found|no such|not exist|no (?:\w+ )?(?:found|match)/i;

export const harmfulArgument: Form = {
  name: "sent",
  detailsIn: (args, path, { worked }) =>
    args.values.has(path) && !isListItem(path) && worked.timesSent(path) === 0 ? [NO_DETAIL] : [],
  timesWorked: (path, _, { worked }) => worked.timesSent(path),

  fromIssue({ problem, field }, { args }, tool) {
    if (problem !== "unknown") return undefined;
    return args ? formAtField(harmfulArgument, field, args, tool) : { path: field, detail: NO_DETAIL };
  },

  // "No customer found for ann@example.com" is about the user's data. The argument did its job.
  mayBeBlamed: ({ path, failures }) => !failures.every((failure) => isFailedLookup(path, failure)),

  describe: ({ path, issue }) => ({
    finding: `${code(path)} was sent`,
    text: issue
      ? `Let the tool take ${code(path)}, or say in the description what to send instead.`
      : `Check how ${code(path)} is declared and handled, or say in the description when it cannot be used.`,
  }),
};

function isFailedLookup(path: string, { args, diagnosis: { message } }: ToolFailure): boolean {
  const [value] = args?.values.get(path) ?? [];
  return NOT_FOUND.test(message) && hasWord(message, asText(value));
}
