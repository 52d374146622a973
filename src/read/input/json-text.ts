// Parses JSON as loggers really write it: with Python's NaN and Infinity, or with other text before it on the line.
import { parseJson } from "../../text/json.js";
import type { ParsedItem } from "./parsed-item.js";

const QUOTE_OR_NAN = /\\.|"|NaN|-?Infinity/g;

/** Python's json module writes NaN and Infinity, which JSON does not have. They are read as null. */
function withoutNaN(text: string): string {
  let inString = false;
  return text.replace(QUOTE_OR_NAN, (token) => {
    if (token === '"') inString = !inString;
    return inString || token === '"' || token.startsWith("\\") ? token : "null";
  });
}

export function parseRecord(text: string): unknown {
  return parseJson(text) ?? (/NaN|Infinity/.test(text) ? parseJson(withoutNaN(text)) : undefined);
}

/**
 * Matches the remains of a damaged record: a key such as `ok":`, the start of an object, a line of a pretty-printed
 * one, or a brace that closes nothing.
 */
const PIECE_OF_JSON = /":|\{\s*(?:["']|$)|^[\]"]|^[^{]*\}/;

/**
 * Reads a line that does not start with JSON. It may be a record after a prefix, such as `web-1 | {"tool":…}`, or it
 * may be plain text.
 */
export function readTextLine(text: string, line: number): ParsedItem {
  const start = text.search(/\{\s*"/);
  // If the prefix is itself a piece of JSON, the object is only part of a record whose start was lost.
  if (start > 0 && !text.slice(0, start).includes('":')) {
    const value = parseRecord(text.slice(start, text.lastIndexOf("}") + 1));
    if (value !== undefined) return { value, line, array: 0, prefixed: true };
  }
  const isJsonButNoRecord = /^(?:null|\[[^A-Za-z:]*\])\s*$/.test(text) && parseJson(text) !== undefined;
  return { line, damaged: PIECE_OF_JSON.test(text) || isJsonButNoRecord };
}
