// Builds the long patterns of this folder from named parts and word lists.

/** A tag for a regular expression whose `${…}` are other expressions. Line breaks and indentation are only layout. */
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

/** Applies each replacement in turn. */
export function rewrite(text: string, rules: readonly (readonly [RegExp, string])[]): string {
  return rules.reduce((result, [pattern, replacement]) => result.replace(pattern, replacement), text);
}
