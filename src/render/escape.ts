// Log text stays text, whatever it is written into.
import { stripVTControlCharacters } from "node:util";

/** Control characters, line separators, lone surrogates, and what is invisible but for the joiners of scripts and emoji. */
const UNSAFE =
  /[\p{Cc}\p{Cs}\p{Zl}\p{Zp}]|(?!(?<=(?![\0-~])[\p{L}\p{M}\p{Emoji}])[\u200c\u200d]|(?<=\p{Emoji})\ufe0f)\p{Default_Ignorable_Code_Point}/gu;

/** As JSON writes it: one escape for each UTF-16 unit. */
function escaped(char: string): string {
  return char.replace(/[\s\S]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`);
}

/** One line with nothing that a terminal would obey. What is replaced stays visible, so two names stay two. */
export function printable(text: string): string {
  return text.replace(UNSAFE, (char) => (char === "\n" ? "\\n" : char === "\t" ? "\\t" : escaped(char)));
}

/** A message as running text: without its colours and line breaks. */
export function asOneLine(text: string): string {
  return stripVTControlCharacters(text).replace(/\s+/g, " ").trim();
}

/** JSON.stringify lets some control characters through. */
export function toJson(value: unknown, indent?: number): string {
  return `${JSON.stringify(value, null, indent).replace(UNSAFE, (char) => (char === "\n" ? char : escaped(char)))}\n`;
}

const ENTITIES: Record<string, string> = { "&": "&amp;", "<": "&lt;", ">": "&gt;", '"': "&quot;", "'": "&#39;" };

export function htmlText(text: string): string {
  return printable(text).replace(/[&<>"']/g, (char) => ENTITIES[char] ?? char);
}

/** Underscores inside a word mark nothing up, and are left so that names can be searched for. */
const MARKUP = /[\\`*[\]|~$#]|(?<![\p{L}\d_])_+|(?<!_)_+(?![\p{L}\d_])|:(?=\/\/|\w+:)|(?<=www)\./giu;

export function markdownText(text: string): string {
  return (
    printable(text)
      .replace(MARKUP, (marks) => marks.replace(/./g, "\\$&"))
      .replace(/&|<(?!\.?\d)|(?<! -)>/g, (char) => ENTITIES[char] ?? char)
      // A backslash does not stop a mention or an e-mail link. A zero-width space does.
      .replaceAll("@", "@&#8203;")
  );
}
