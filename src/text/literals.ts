// Reads the string literals of JSON, Python and JavaScript. We match them rather than parse the text around them,
// because that is often cut off.

/** Matches `"a \"b\""` and `'a'`, and also a literal that is cut off at the end of the text. */
export const STRING_LITERAL = /"(?:[^"\\]|\\[\s\S])*(?:"|\\?$)|'(?:[^'\\]|\\[\s\S])*(?:'|\\?$)/;

const ESCAPES: Record<string, string> = { n: "\n", t: "\t", r: "\r" };

export function unquote(literal: string): string {
  return literal
    .slice(1, literal.length > 1 && literal.endsWith(literal.charAt(0)) ? -1 : undefined)
    .replace(/\\(?:u([\da-f]{4})|(.))/gi, (_, hex?: string, char = "") =>
      hex ? String.fromCharCode(Number.parseInt(hex, 16)) : (ESCAPES[char] ?? char),
    );
}
