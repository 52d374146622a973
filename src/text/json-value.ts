// Converts a value that a program holds in memory to what a JSON log would hold.

const MAX_DEPTH = 100;

/**
 * This is like a round trip through JSON, except that an Error keeps its message, and cycles and BigInts do not throw.
 */
export function toJsonValue(root: unknown): unknown {
  /** A value's entry is undefined while we are still copying it, which is what stops a cycle. */
  const copies = new Map<object, unknown>();

  function copy(value: unknown, depth: number): unknown {
    if (typeof value === "bigint") return String(value);
    if (typeof value === "function" || depth > MAX_DEPTH || ArrayBuffer.isView(value)) return undefined;
    if (typeof value !== "object" || value === null) return value;
    if (!copies.has(value)) {
      copies.set(value, undefined);
      copies.set(value, copyObject(value, depth + 1));
    }
    return copies.get(value);
  }

  function copyObject(value: object, depth: number): unknown {
    if (Array.isArray(value)) return value.map((item) => copy(item, depth));
    const replacement =
      "toJSON" in value && typeof value.toJSON === "function" && !(value instanceof Error) ? value.toJSON() : value;
    if (replacement !== value) return copy(replacement, depth);
    const errorFields = value instanceof Error ? { name: value.name, message: value.message } : {};
    const entries = Object.entries({ ...value, ...errorFields }).map(([key, item]) => [key, copy(item, depth)]);
    return Object.fromEntries(entries.filter(([, item]) => item !== undefined));
  }

  return copy(root, 0);
}
