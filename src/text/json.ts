// Safe ways to look into parsed JSON, which may have any shape.

const MAX_DEPTH = 40;

/** The value that a text holds, or undefined if it is not JSON. */
export function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

export function isObject(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

/** The value at a path of keys, or undefined where the path ends early. */
export function dig(value: unknown, ...keys: (string | number)[]): unknown {
  let found = value;
  for (const key of keys) {
    if (typeof found !== "object" || found === null) return undefined;
    found = (found as Record<string, unknown>)[key];
  }
  return found;
}

export function listAt(value: unknown, ...keys: (string | number)[]): unknown[] {
  const found = dig(value, ...keys);
  return Array.isArray(found) ? found : [];
}

/** Reads an id, a model's name or the like. A bad value counts as absent, so that it never costs us the whole call. */
export function toName(value: unknown): string | undefined {
  if (typeof value === "string") return value === "" ? undefined : value;
  return typeof value === "number" ? String(value) : undefined;
}

export function nameAt(value: unknown, ...keys: (string | number)[]): string | undefined {
  return toName(dig(value, ...keys));
}

/**
 * Returns the value of the first of these keys that has one. Different programs have different names for the same
 * thing.
 */
export function firstOf(value: unknown, ...keys: string[]): unknown {
  if (!isObject(value)) return undefined;
  for (const key of keys) if (value[key] !== undefined && value[key] !== null) return value[key];
  return undefined;
}

/** Most objects have none of the keys, and looping over those that they do have is faster than looking up each one. */
export function hasAnyKey(value: object, keys: { has(key: string): boolean }): boolean {
  for (const key in value) if (keys.has(key)) return true;
  return false;
}

/** Cuts off anything that is nested so deeply that walking it would overflow the stack. */
export function limitDepth(value: unknown, depth: number = MAX_DEPTH): unknown {
  if (typeof value === "bigint") return String(value);
  if (typeof value !== "object" || value === null) return value;
  if (depth === 0) return "…";
  if (Array.isArray(value)) return value.map((item) => limitDepth(item, depth - 1));
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, limitDepth(item, depth - 1)]));
}

/** Returns a string as it is, an empty string for null, and any other value as JSON. */
export function asText(value: unknown): string {
  if (value === undefined || value === null) return "";
  return typeof value === "string" ? value : (JSON.stringify(limitDepth(value)) ?? "");
}

/**
 * Returns the value at a path such as `a.b`. A key may itself contain dots, and a path may lead into JSON that is
 * stored as text.
 */
export function valueAt(value: unknown, path: string): unknown {
  const parent = typeof value === "string" ? parseJson(value) : value;
  if (typeof parent !== "object" || parent === null) return undefined;
  if (Object.hasOwn(parent, path)) return dig(parent, path);
  for (let dot = path.indexOf("."); dot >= 0; dot = path.indexOf(".", dot + 1)) {
    const found = valueAt(dig(parent, path.slice(0, dot)), path.slice(dot + 1));
    if (found !== undefined) return found;
  }
  return undefined;
}

/** Lists each value that is not an object, with its path, down to this depth. */
export function leavesOf(value: unknown, depth: number, prefix = ""): [path: string, value: unknown][] {
  return Object.entries(isObject(value) ? value : {}).flatMap(([key, item]) =>
    isObject(item) && depth > 1 ? leavesOf(item, depth - 1, `${prefix}${key}.`) : [[prefix + key, item]],
  );
}

export function isNonEmpty(value: unknown): boolean {
  return typeof value === "object" && value !== null ? Object.keys(value).length > 0 : Boolean(value);
}

/** The type's name in JSON Schema. */
export function jsonTypeOf(value: unknown): string {
  if (value === null) return "null";
  return Array.isArray(value) ? "array" : typeof value;
}
