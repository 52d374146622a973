// Shortens and copies text from a log, so that one huge value cannot use up our memory or time.

const KEPT_AT_EACH_END = 4000;
const GAP = "\n…\n";

/** In V8, a slice of a string keeps the whole string in memory. Copy a slice with this before you store it. */
export function copyString(text: string): string {
  return ` ${text}`.slice(1);
}

export function shorten(text: string, length: number): string {
  if (text.length <= length) return text;
  return `${text.slice(0, length - 1).replace(/[\ud800-\udbff]$/, "")}…`;
}

/**
 * When we cut a text, we drop the word that the cut falls in, because it could be part of a secret. We look back no
 * further than this for its start.
 */
const MAX_WORD = 400;
/**
 * Matches the broken start of a text after a cut. That is the rest of its line, or else the rest of its word and the
 * next word, which may be a secret value.
 */
const PARTIAL_START = new RegExp(`^(?:.{0,${MAX_WORD}}\\n|\\S{0,${MAX_WORD}} ?\\S{0,${MAX_WORD}})`);

/** Returns at most `length` characters from the start, ending at a whole word. */
export function cutAtWord(text: string, length: number): string {
  if (text.length <= length) return text;
  let end = length;
  while (end > Math.max(length - MAX_WORD, 0) && !/\s/.test(text.charAt(end))) end--;
  return text.slice(0, end);
}

/**
 * Keeps the start and the end of a long message, which is where errors are printed. Applying it twice changes nothing.
 */
export function keepBothEnds(text: string): string {
  if (text.length <= 2 * KEPT_AT_EACH_END + GAP.length) return text;
  return copyString(cutAtWord(text, KEPT_AT_EACH_END) + GAP + text.slice(-KEPT_AT_EACH_END).replace(PARTIAL_START, ""));
}

/** The number of characters with which both texts start. */
export function sharedStart(a: string, b: string): number {
  let length = 0;
  while (length < a.length && a[length] === b[length]) length++;
  return length;
}
