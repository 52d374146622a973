// Bounded copies of what a log holds, so that neither memory nor time follows the size of one value.

const MESSAGE_END = 4000;
const GAP = "\n…\n";

/** A slice keeps its whole parent string alive. Copy it before storing it. */
export function own(text: string): string {
  return ` ${text}`.slice(1);
}

export function shorten(text: string, length: number): string {
  if (text.length <= length) return text;
  return `${text.slice(0, length - 1).replace(/[\ud800-\udbff]$/, "")}…`;
}

/** Both ends of a long message, where errors are printed. Applying it twice changes nothing. */
export function bothEnds(text: string): string {
  if (text.length <= 2 * MESSAGE_END + GAP.length) return text;
  return own(text.slice(0, MESSAGE_END) + GAP + text.slice(-MESSAGE_END));
}
