// Small helpers for writing English messages.

export function formatCount(count: number): string {
  return String(count).replace(/\B(?=(\d{3})+$)/g, ",");
}

export function plural(count: number, one: string, many: string = `${one}s`): string {
  return `${formatCount(count)} ${count === 1 ? one : many}`;
}

/** Lists the first few items, and says how many more there are. */
export function listSome(items: string[], shown: number = 3): string {
  const head = items.slice(0, shown).join(", ");
  return items.length > shown ? `${head} and ${formatCount(items.length - shown)} more` : head;
}

/** Compares by code unit, so that the order does not depend on the locale. */
export function alphabetical(a: string, b: string): number {
  return a < b ? -1 : Number(a > b);
}

/** Turns `minSamples` into `--min-samples`. */
export function flagName(option: string): string {
  return `--${option.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`)}`;
}

/** Quotes a word for a shell, if it needs it. */
export function shellQuote(word: string): string {
  return /^[\p{L}\d_./:=@+-]+$/u.test(word) ? word : `'${word.replaceAll("'", `'\\''`)}'`;
}

/** Joins the items as in `a, b or c`. */
export function joinWords(items: string[], word: "and" | "or"): string {
  return items.length > 1 ? `${items.slice(0, -1).join(", ")} ${word} ${items.at(-1)}` : items.join("");
}

/** Whether the text contains this as a whole word. */
export function hasWord(text: string, word: string): boolean {
  for (let at = word ? text.indexOf(word) : -1; at >= 0; at = text.indexOf(word, at + 1)) {
    if (!/[\w-]/.test(text.charAt(at - 1)) && !/[\w-]/.test(text.charAt(at + word.length))) return true;
  }
  return false;
}

/** Marks a word as code, as Markdown does. */
export function code(word: string): string {
  return `\`${word}\``;
}
