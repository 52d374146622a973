// JSON as loggers write it: with Python's extra numbers, or after other text.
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

/** A key, the start of an object, a line of a pretty-printed one, or a brace that closes nothing. */
const PIECE_OF_JSON = /":|\{\s*(?:["']|$)|^[\]"]|^[^{]*\}/;

/** A line that does not start as JSON: the record after its prefix, as Docker and loggers write it, or else text. */
export function readTextLine(text: string, line: number): ParsedItem {
  const start = text.search(/\{\s*"/);
  // After a piece of JSON, an object is part of a record whose start was lost.
  if (start > 0 && !text.slice(0, start).includes('":')) {
    const value = parseRecord(text.slice(start, text.lastIndexOf("}") + 1));
    if (value !== undefined) return { value, line, array: 0, prefixed: true };
  }
  return {
    line,
    damaged: PIECE_OF_JSON.test(text) || (/^(?:null|\[[^A-Za-z:]*\])\s*$/.test(text) && parseJson(text) !== undefined),
  };
}
