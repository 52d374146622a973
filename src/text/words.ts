// The few bits of English that messages in every layer need.

export function formatCount(count: number): string {
  return String(count).replace(/\B(?=(\d{3})+$)/g, ",");
}

export function plural(count: number, one: string, many: string = `${one}s`): string {
  return `${formatCount(count)} ${count === 1 ? one : many}`;
}

/** The first few items, and how many more there are. */
export function listSome(items: string[], shown: number = 3): string {
  const head = items.slice(0, shown).join(", ");
  return items.length > shown ? `${head} and ${formatCount(items.length - shown)} more` : head;
}

/** By code unit, so that the order does not depend on the locale. */
export function alphabetical(a: string, b: string): number {
  return a < b ? -1 : Number(a > b);
}

/** `minSamples` as the user typed it: `--min-samples`. */
export function flagName(option: string): string {
  return `--${option.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`)}`;
}

/** As it must be typed in a shell. */
export function shellQuote(word: string): string {
  return /^[\p{L}\d_./:=@+-]+$/u.test(word) ? word : `'${word.replaceAll("'", `'\\''`)}'`;
}

/** `a, b or c`. */
export function joinWords(items: string[], word: "and" | "or"): string {
  return items.length > 1 ? `${items.slice(0, -1).join(", ")} ${word} ${items.at(-1)}` : items.join("");
}

/** Whether the text has this as a word of its own. */
export function hasWord(text: string, word: string): boolean {
  for (let at = word ? text.indexOf(word) : -1; at >= 0; at = text.indexOf(word, at + 1)) {
    if (!/[\w-]/.test(text.charAt(at - 1)) && !/[\w-]/.test(text.charAt(at + word.length))) return true;
  }
  return false;
}
