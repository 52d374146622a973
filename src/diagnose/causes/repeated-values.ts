// Finds the argument values that a failure's message repeats, so that `--examples 0` can keep them out of its pattern.

import { copyString } from "../../text/excerpt.js";
import { limitDepth } from "../../text/json.js";
import { escapeRegex } from "../../text/regex.js";
import { alphabetical } from "../../text/words.js";

const MIN_PIECE = 3;
const MAX_PIECES = 400;
/** A message may cut a long value short, so we look for this many characters from its start. */
const START = 16;
const WORD = /[\p{L}\d]+/gu;

const atWordStart = (source: string): RegExp => new RegExp(`(?<![A-Za-z\\d])${source}`, "g");
const wholeWord = (text: string): RegExp => atWordStart(`${escapeRegex(text)}(?![A-Za-z\\d])`);

function stringsIn(value: unknown): string[] {
  if (typeof value === "object" && value !== null) return Object.values(value).flatMap(stringsIn);
  return typeof value === "string" || typeof value === "number" ? [String(value)] : [];
}

/** The pieces that a message might repeat: each line of a text, and each word of a command, a path or a name. */
function piecesOf(args: unknown, command: string | undefined): string[] {
  const lines = stringsIn(limitDepth(args)).flatMap((text) => text.split("\n").map((line) => line.trim()));
  const words = [command ?? "", ...lines.filter((line) => !line.includes(" "))].flatMap(
    (text) => text.match(WORD) ?? [],
  );
  return [...new Set([...lines, ...words])].filter(({ length }) => length >= MIN_PIECE);
}

/**
 * Returns the pieces that the message repeats. It also returns their separate words, unless the message uses them
 * elsewhere too.
 */
export function repeatedValuesIn(message: string, args: unknown, command: string | undefined): string[] {
  const found = piecesOf(args, command)
    .filter((piece) => message.includes(piece.slice(0, START)))
    .slice(0, MAX_PIECES);
  let rest = message;
  const pieces: string[] = [];
  for (const piece of found) {
    const isCutShort = piece.length > START && !rest.includes(piece);
    const pattern = isCutShort
      ? atWordStart(`${escapeRegex(piece.slice(0, START))}.*`)
      : wholeWord(piece.slice(0, 2000));
    const without = rest.replace(pattern, " ");
    if (without !== rest) pieces.push(piece);
    rest = without;
  }
  // In a pattern the digits of a value are already placeholders, so we must also hide the letters between them.
  const lettersOf = (text: string): string[] => text.match(/\p{L}{3,}/gu) ?? [];
  const otherWords = new Set(lettersOf(rest));
  return [...new Set([...pieces, ...pieces.flatMap(lettersOf).filter((word) => !otherWords.has(word))])].map(copyOf);
}

function copyOf(text: string): string {
  return copyString(text.slice(0, 200));
}

export function withoutRepeatedValues(text: string, values: Iterable<string>): string {
  const longestFirst = [...values].sort((a, b) => b.length - a.length || alphabetical(a, b));
  const replaced = longestFirst.reduce(
    (rest, value) => rest.replace(atWordStart(`(?<!<)${escapeRegex(value)}(?![A-Za-z>])`), "<name>"),
    text,
  );
  return replaced.replace(/<name>(?:[ _./-]*<name>)+/g, "<name>");
}
