// The options that select calls: `--tool`, `--since`, `--until` and `--where`.

import { globMatcher } from "../text/glob.js";
import type { Call } from "./call.js";
import { keyAndValue, labelOf } from "./labels.js";
import type { Options } from "./options/table.js";
import { namesOfTool } from "./tool-names.js";

export function callFilter({ tool: globs, since, until, where }: Options): (call: Call) => boolean {
  const tests = where.map(keyAndValue).map(([key, glob]) => hasLabel(key, glob));
  if (globs.length > 0) {
    const matchesTool = globMatcher(globs);
    tests.push((call) => namesOfTool(call).some(matchesTool));
  }
  if (since !== undefined) tests.push(({ time }) => time !== undefined && time >= since);
  if (until !== undefined) tests.push(({ time }) => time !== undefined && time <= until);
  return tests.length === 0 ? () => true : (call) => tests.every((test) => test(call));
}

export function hasLabel(key: string, glob: string): (call: Call) => boolean {
  const matches = globMatcher([glob]);
  return (call) => {
    const value = labelOf(call, key);
    return value !== undefined && matches(value);
  };
}

export function filtersByTime({ since, until, at }: Options): boolean {
  return since !== undefined || until !== undefined || at !== undefined;
}
