// Logs repeat themselves, so what is worked out from a short text is worth remembering.
import { copyString } from "./excerpt.js";

const MAX_ENTRIES = 20_000;
const MAX_TEXT_LENGTH = 600;

/** Remembers results for short texts, and starts afresh when full. */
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
