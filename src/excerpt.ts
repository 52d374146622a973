// Bounded copies of what a log holds, so that neither memory nor time follows the size of one value.

const MESSAGE_END = 4000;
const GAP = "\n…\n";
const MAX_DEPTH = 40;

/** A slice keeps its whole parent string alive. Copy it before storing it. */
export function own(text: string): string {
  return ` ${text}`.slice(1);
}

export function shorten(text: string, length: number): string {
  if (text.length <= length) return text;
  return `${text.slice(0, length - 1).replace(/[\ud800-\udbff]$/, "")}…`;
}

/** Both ends of a long message, where errors are printed. Applying it twice changes nothing. */
export function bothEnds(text: string): string {
  if (text.length <= 2 * MESSAGE_END + GAP.length) return text;
  return own(text.slice(0, MESSAGE_END) + GAP + text.slice(-MESSAGE_END));
}

export function isObject(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

/** A JSON value without the depth that would overflow the stack of whatever walks it. */
export function shallow(value: unknown, depth: number = MAX_DEPTH): unknown {
  if (typeof value === "bigint") return String(value);
  if (typeof value !== "object" || value === null) return value;
  if (depth === 0) return "…";
  if (Array.isArray(value)) return value.map((item) => shallow(item, depth - 1));
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, shallow(item, depth - 1)]));
}

/** A string as it is, nothing for null, and any other value as JSON. */
export function asText(value: unknown): string {
  if (value === undefined || value === null) return "";
  return typeof value === "string" ? value : (JSON.stringify(shallow(value)) ?? "");
}

/** The value that a text holds, or undefined if it is not JSON. */
export function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}
