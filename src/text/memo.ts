// Logs repeat themselves, so it pays to remember what we have worked out from a short text.
import { copyString } from "./excerpt.js";

const MAX_ENTRIES = 20_000;
const MAX_TEXT_LENGTH = 600;

/** Remembers the function's results for short texts. When it has too many, it forgets them all. */
export function memoised<Value>(compute: (text: string) => Value): (text: string) => Value {
  const memo = new Map<string, Value>();
  return (text) => {
    const known = text.length > MAX_TEXT_LENGTH ? undefined : memo.get(text);
    if (known !== undefined) return known;
    const copy = copyString(text);
    const value = compute(copy);
    if (memo.size >= MAX_ENTRIES) memo.clear();
    if (text.length <= MAX_TEXT_LENGTH) memo.set(copy, value);
    return value;
  };
}
