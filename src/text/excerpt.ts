// Bounded copies of what a log holds, so that neither memory nor time follows the size of one value.

const KEPT_AT_EACH_END = 4000;
const GAP = "\n…\n";

/** A slice keeps its whole parent string alive. Copy it before storing it. */
export function copyString(text: string): string {
  return ` ${text}`.slice(1);
}

export function shorten(text: string, length: number): string {
  if (text.length <= length) return text;
  return `${text.slice(0, length - 1).replace(/[\ud800-\udbff]$/, "")}…`;
}

/** A cut drops the word that it falls in, which could be part of a secret. One longer than this is cut anyway. */
const MAX_WORD = 400;
/** The rest of the line that a cut fell in, or of the word and the one after it, which may be its value. */
const PARTIAL_START = new RegExp(`^(?:.{0,${MAX_WORD}}\\n|\\S{0,${MAX_WORD}} ?\\S{0,${MAX_WORD}})`);

/** At most `length` characters from the start, in whole words. */
export function cutAtWord(text: string, length: number): string {
  if (text.length <= length) return text;
  let end = length;
  while (end > Math.max(length - MAX_WORD, 0) && !/\s/.test(text.charAt(end))) end--;
  return text.slice(0, end);
}

/** Both ends of a long message, where errors are printed. Applying it twice changes nothing. */
export function keepBothEnds(text: string): string {
  if (text.length <= 2 * KEPT_AT_EACH_END + GAP.length) return text;
  return copyString(cutAtWord(text, KEPT_AT_EACH_END) + GAP + text.slice(-KEPT_AT_EACH_END).replace(PARTIAL_START, ""));
}
