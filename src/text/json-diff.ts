import { asText, isObject } from "./json.js";

// Compares two JSON values key by key.

export interface KeyChange {
  /** A path such as `files[].path`. */
  key: string;
  change: "added" | "removed" | "changed";
  was: unknown;
  now: unknown;
}

/** The key of a change to a value that is not an object, such as a patch or broken JSON. */
export const ALL_ARGUMENTS = "(all arguments)";

/**
 * Lists the outermost keys that were added or removed, and the keys that were given another value. Each is listed
 * once.
 */
export function changesBetween(before: unknown, after: unknown): KeyChange[] {
  const found = new Map<string, KeyChange>();
  const note = (key: string, change: KeyChange["change"], was: unknown, now: unknown): unknown =>
    found.set(`${change} ${key}`, { key: key || ALL_ARGUMENTS, change, was, now });

  function walk(was: unknown, now: unknown, path: string): void {
    if (isObject(was) && isObject(now)) {
      for (const key of new Set([...Object.keys(was), ...Object.keys(now)])) {
        const below = path ? `${path}.${key}` : key;
        if (!Object.hasOwn(now, key)) note(below, "removed", was[key], undefined);
        else if (!Object.hasOwn(was, key)) note(below, "added", undefined, now[key]);
        else walk(was[key], now[key], below);
      }
    } else if (Array.isArray(was) && Array.isArray(now)) {
      if (was.length !== now.length) note(path, "changed", was, now);
      for (const [index, item] of was.slice(0, now.length).entries())
        walk(item, now[index], isObject(item) ? `${path}[]` : path);
    } else if (was !== now) note(path, "changed", was, now);
  }

  walk(before, after, "");
  return [...found.values()];
}

/** Whether the first key was removed, and the second was added with the same value. */
export function isRenaming(from: KeyChange, to: KeyChange): boolean {
  return from.change === "removed" && to.change === "added" && asText(from.was) === asText(to.now);
}
