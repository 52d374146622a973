import { LONG_VALUE } from "../core/options/read-options.js";
import type { Action } from "../diagnose/failed-call.js";
import { PATH_KEYS } from "../diagnose/shell/paths.js";
import { isSecretName } from "../text/credentials.js";
import { sharedStart, shorten } from "../text/excerpt.js";
import { maskValue } from "../text/secrets.js";

// Two long values are shown cut short, and could then read the same. This cuts both to the place where they differ.

const SHOWN = 56;
/** How much of the shared text comes before the difference. */
const CONTEXT = 16;

export function cutToDifferences(failed: Action, worked: Action): [Action, Action] {
  const [failedArgs, workedArgs] = cutValues(failed.args, worked.args, "");
  if (!failed.step || !worked.step)
    return [
      { ...failed, args: failedArgs },
      { ...worked, args: workedArgs },
    ];
  // Only a script or a message is cut. The other words of a command are short, and are shown whole.
  const [before, after] = [[...failed.step.typed], [...worked.step.typed]];
  for (const [index, word] of before.entries()) {
    const other = after[index];
    if (other !== undefined && /\s/.test(word) && /\s/.test(other))
      [before[index], after[index]] = cutTexts(word, other);
  }
  return [
    { ...failed, args: failedArgs, step: { ...failed.step, typed: before } },
    { ...worked, args: workedArgs, step: { ...worked.step, typed: after } },
  ];
}

function cutValues(a: unknown, b: unknown, key: string): [unknown, unknown] {
  // A secret must be masked while it is still whole. A path is no use in part.
  if (typeof a === "string" && typeof b === "string" && !PATH_KEYS.includes(key))
    return cutTexts(`${maskValue(a, key)}`, `${maskValue(b, key)}`);
  if (typeof a !== "object" || typeof b !== "object" || !a || !b || isSecretName(key)) return [a, b];
  const [one, other] = [a, b].map((value) => Object.assign(Array.isArray(value) ? [] : {}, value)) as [
    Record<string, unknown>,
    Record<string, unknown>,
  ];
  for (const name of Object.keys(one)) {
    if (Object.hasOwn(other, name)) [one[name], other[name]] = cutValues(one[name], other[name], name);
  }
  return [one, other];
}

function cutTexts(a: string, b: string): [string, string] {
  if (a === b || a.startsWith(LONG_VALUE) || b.startsWith(LONG_VALUE) || Math.max(a.length, b.length) <= SHOWN)
    return [a, b];
  const start = Math.max(sharedStart(a, b) - CONTEXT, 0);
  const cut = (text: string): string => (start > 0 ? "…" : "") + shorten(text.slice(start), SHOWN);
  return [cut(a), cut(b)];
}
