// Hashes for telling values apart. They are not meant to keep anything secret.

const MAX_DEPTH = 40;

/** A 31-bit hash. It is FNV-1a with a final mix, so that names such as `run1` and `run2` spread evenly. */
export function hashOf(text: string, seed: number = 0x811c9dc5): number {
  // We make it a 32-bit integer from the start, or the loop would run on floats.
  let hash = seed | 0;
  for (let at = 0; at < text.length; at++) hash = Math.imul(hash ^ text.charCodeAt(at), 0x01000193);
  hash = Math.imul(hash ^ (hash >>> 15), 0x85ebca6b);
  return (hash ^ (hash >>> 13)) >>> 1;
}

/** Hashes any JSON value. The order of an object's keys makes no difference. */
export function hashOfValue(value: unknown, seed: number = 1, depth: number = MAX_DEPTH): number {
  if (typeof value !== "object" || value === null)
    return hashOf(String(value), typeof value === "string" ? seed : ~seed);
  let hash = seed;
  if (depth > 0)
    for (const [key, item] of Object.entries(value)) hash ^= hashOfValue(item, hashOf(key, seed), depth - 1);
  return hash;
}

/** A 62-bit hash, for a value that must be told apart from millions of others. */
export function digestOf(value: unknown): string {
  return `${hashOfValue(value, 1).toString(36)}.${hashOfValue(value, 2).toString(36)}`;
}
