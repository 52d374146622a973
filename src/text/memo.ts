// Logs repeat themselves, so what is worked out from a short text is worth remembering.

import { own } from "./excerpt.js";

const MEMO_ENTRIES = 20_000;
const MEMO_TEXT = 600;

/** Remembers results for short texts, and starts afresh when full. */
export function memoised<Value>(compute: (text: string) => Value): (text: string) => Value {
  const memo = new Map<string, Value>();
  return (text) => {
    const known = text.length > MEMO_TEXT ? undefined : memo.get(text);
    if (known !== undefined) return known;
    const copy = own(text);
    const value = compute(copy);
    if (memo.size >= MEMO_ENTRIES) memo.clear();
    if (text.length <= MEMO_TEXT) memo.set(copy, value);
    return value;
  };
}
