import type { Call } from "../core/call.js";
import { maskedArgsOf } from "../core/call-masks.js";
import { copyString, shorten } from "../text/excerpt.js";
import { asText } from "../text/json.js";
import type { Example } from "./types.js";

// The examples of a failure that a report keeps.

const MAX_EXAMPLE_LENGTH = 2000;

export function exampleOf(call: Call, showsArgs: boolean): Example {
  const message = copyString(shorten(call.diagnosis?.message ?? "", MAX_EXAMPLE_LENGTH));
  const example = { file: call.file, line: call.line, message };
  const args = showsArgs ? maskedArgsOf(call) : undefined;
  if (args === undefined) return example;
  const text = asText(args);
  return { ...example, args: text.length > MAX_EXAMPLE_LENGTH ? copyString(shorten(text, MAX_EXAMPLE_LENGTH)) : args };
}
