// What differs between the arguments of two calls.

import type { Call } from "../../model/call.js";
import { argsOf } from "../../model/call.js";
import { isObject, shallow } from "../../text/json.js";
import { names } from "./fix.js";

export interface KeyChange {
  /** A path such as `files[].path`. */
  key: string;
  change: "added" | "removed" | "changed";
  was: unknown;
  now: unknown;
}

/** Stands for arguments that are not an object, such as a patch or broken JSON. */
export const WHOLE = "(all arguments)";

/** The model rewords these at every call. */
const INCIDENTAL =
  /^(description|explanation|justification|reason(ing)?|thought|intent|summary|prefix_rule|max_output_tokens|yield_time_ms)$/;

/** The outermost keys that were added or removed, and those that were given another value. Each once. */
export function changesBetween(before: unknown, after: unknown): KeyChange[] {
  const found = new Map<string, KeyChange>();
  const note = (key: string, change: KeyChange["change"], was: unknown, now: unknown): unknown =>
    found.set(`${change} ${key}`, { key: key || WHOLE, change, was, now });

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

/** Without the incidental ones, unless the failure is about them. None if the log lacks either call's arguments. */
export function tellingChanges(failed: Call, worked: Call): KeyChange[] {
  const [before, after] = [argsOf(failed), argsOf(worked)];
  if (before === undefined || after === undefined) return [];
  const isBlamed = (key: string): boolean =>
    failed.result.outcome !== "useful" && names(failed.result.message ?? "", key);
  return changesBetween(shallow(before), shallow(after)).filter(({ key }) => !INCIDENTAL.test(key) || isBlamed(key));
}
