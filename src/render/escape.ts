// Escapes text from a log, so that it stays plain text in a terminal, in JSON, in HTML and in Markdown.
import { stripVTControlCharacters } from "node:util";

/**
 * Matches control characters, line separators, lone surrogates and invisible characters. It spares the joiners that
 * some scripts and emoji need.
 */
const UNSAFE =
  /[\p{Cc}\p{Cs}\p{Zl}\p{Zp}]|(?!(?<=(?![\0-~])[\p{L}\p{M}\p{Emoji}])[\u200c\u200d]|(?<=\p{Emoji})\ufe0f)\p{Default_Ignorable_Code_Point}/gu;

/** Escapes a character as JSON does, with one `\u` for each UTF-16 unit. */
function escaped(char: string): string {
  return char.replace(/[\s\S]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`);
}

/**
 * Makes a text one line with nothing that a terminal would obey. We escape such characters rather than drop them, so
 * that two different names still look different.
 */
export function printable(text: string): string {
  return text.replace(UNSAFE, (char) => (char === "\n" ? "\\n" : char === "\t" ? "\\t" : escaped(char)));
}

/** Removes a message's colours and line breaks. */
export function asOneLine(text: string): string {
  return stripVTControlCharacters(text).replace(/\s+/g, " ").trim();
}

/** Matches the start of `##[error]`, `##vso[…]` or `##teamcity[…]`, which a CI runner obeys anywhere in a line. */
const CI_COMMAND = /##(?=\w*\[)/g;

/**
 * Breaks up anything in our output that a CI runner would take for a command. GitHub's start with `::`, as
 * `::error::` does.
 */
export function withoutCiCommands(output: string): string {
  return output.replace(CI_COMMAND, "# #").replace(/^([^\S\n]*):(?=:)/gm, "$1: ");
}

/** JSON.stringify lets some control characters through, so we escape those too. */
export function toJson(value: unknown, indent?: number): string {
  return `${JSON.stringify(value, null, indent)
    .replace(UNSAFE, (char) => (char === "\n" ? char : escaped(char)))
    .replace(CI_COMMAND, "#\\u0023")}\n`;
}

const ENTITIES: Record<string, string> = { "&": "&amp;", "<": "&lt;", ">": "&gt;", '"': "&quot;", "'": "&#39;" };

export function htmlText(text: string): string {
  return printable(text).replace(/[&<>"']/g, (char) => ENTITIES[char] ?? char);
}

/**
 * Matches what Markdown would treat as markup or as a link. An underscore inside a word is harmless, and we leave it so
 * that names can be searched for.
 */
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
