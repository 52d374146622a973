// Helpers for building long regular expressions out of named parts and word lists.

/**
 * A template tag for a regular expression, in which each `${…}` is another expression. Line breaks and the indentation
 * after them are ignored.
 */
export function regex(flags = ""): (text: TemplateStringsArray, ...parts: RegExp[]) => RegExp {
  return (text, ...parts) => {
    const raw = text.raw.map((piece) => piece.replace(/\n\s*/g, ""));
    return new RegExp(String.raw({ raw }, ...parts.map((part) => `(?:${part.source})`)), flags);
  };
}

/** Matches any of the words, which are separated by white space. */
export function anyWord(words: string): RegExp {
  return new RegExp(words.trim().split(/\s+/).join("|"));
}

/** Applies each replacement in turn. Most do not match, and searching first is faster than replacing. */
export function applyRewrites(text: string, rules: readonly (readonly [RegExp, string])[]): string {
  let result = text;
  for (const rule of rules) if (result.search(rule[0]) >= 0) result = result.replace(rule[0], rule[1]);
  return result;
}

/** The source of a regular expression that matches this text. */
export function escapeRegex(text: string): string {
  return text.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");
}
