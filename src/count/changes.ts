// What differs between the arguments of two calls.
import { isObject } from "../text/json.js";

export interface KeyChange {
  /** A path such as `files[].path`. */
  key: string;
  change: "added" | "removed" | "changed";
}

/** Stands for arguments that are not an object, such as a patch or broken JSON. */
const WHOLE = "(all arguments)";

/** The outermost keys that were added or removed, and those that were given another value. Each once. */
export function changesBetween(before: unknown, after: unknown): KeyChange[] {
  const found = new Map<string, KeyChange>();
  const note = (key: string, change: KeyChange["change"]): unknown =>
    found.set(`${change} ${key}`, { key: key || WHOLE, change });

  function walk(was: unknown, now: unknown, path: string): void {
    if (isObject(was) && isObject(now)) {
      for (const key of new Set([...Object.keys(was), ...Object.keys(now)])) {
        const below = path ? `${path}.${key}` : key;
        if (!Object.hasOwn(now, key)) note(below, "removed");
        else if (!Object.hasOwn(was, key)) note(below, "added");
        else walk(was[key], now[key], below);
      }
    } else if (Array.isArray(was) && Array.isArray(now)) {
      if (was.length !== now.length) note(path, "changed");
      for (const [index, item] of was.slice(0, now.length).entries())
        walk(item, now[index], isObject(item) ? `${path}[]` : path);
    } else if (was !== now) note(path, "changed");
  }

  walk(before, after, "");
  return [...found.values()];
}
