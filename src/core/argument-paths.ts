import { isObject, parseJson } from "../text/json.js";

// Flattens a call's arguments into paths, so that calls can be compared one argument at a time. For example,
// `{"files": [{"path": "a"}]}` has the paths `files`, `files[]` and `files[].path`.

const MAX_DEPTH = 6;
const MAX_PATHS = 200;
const MAX_ITEMS = 20;

export interface FlatArguments {
  /** The values at each path. A path inside a list has one for each item. */
  values: Map<string, unknown[]>;
  /** The number of objects at each path. The arguments as a whole have the empty path. */
  objects: Map<string, number>;
}

/**
 * Also looks inside JSON that was sent as text. A key with a dot or a bracket in it is passed over, because it would
 * read as a path.
 */
export function flattenArguments(args: Record<string, unknown>): FlatArguments {
  const flat: FlatArguments = { values: new Map(), objects: new Map() };

  function add(path: string, value: unknown, depth: number): void {
    const known = flat.values.get(path);
    if (known) known.push(value);
    else if (flat.values.size < MAX_PATHS) flat.values.set(path, [value]);
    else return;
    if (depth < MAX_DEPTH) addChildren(path, jsonInText(value) ?? value, depth + 1);
  }

  function addChildren(path: string, value: unknown, depth: number): void {
    if (Array.isArray(value)) {
      for (const item of value.slice(0, MAX_ITEMS)) add(`${path}[]`, item, depth);
    } else if (isObject(value)) {
      flat.objects.set(path, (flat.objects.get(path) ?? 0) + 1);
      for (const key in value) if (key !== "" && !/[.[]/.test(key)) add(childPath(path, key), value[key], depth);
    }
  }

  addChildren("", args, 1);
  return flat;
}

/** The object or list that a string holds, if it holds one. */
export function jsonInText(value: unknown): unknown {
  return typeof value === "string" && /^\s*[[{]/.test(value) && /[\]}]\s*$/.test(value.slice(-20))
    ? parseJson(value)
    : undefined;
}

/** Whether some object in the call could have had this argument, but does not. */
export function lacksArgument({ values, objects }: FlatArguments, path: string): boolean {
  // If we had to leave some paths out, we cannot tell what is absent.
  if (isListItem(path) || values.size >= MAX_PATHS) return false;
  return (objects.get(parentPath(path)) ?? 0) > (values.get(path)?.length ?? 0);
}

export function isListItem(path: string): boolean {
  return path.endsWith("[]");
}

export function childPath(parent: string, key: string): string {
  return parent ? `${parent}.${key}` : key;
}

/** Returns `files[]` for `files[].path`, and the empty path for `files`. */
export function parentPath(path: string): string {
  return path.slice(0, Math.max(path.lastIndexOf("."), 0));
}

/** Returns `path` for `files[].path`, and `tags` for `tags[]`. */
export function lastKey(path: string): string {
  return path.slice(path.lastIndexOf(".") + 1).replaceAll("[]", "");
}

/**
 * Whether a validator could mean this path by that field. It may give only the end of the path, or put a name such as
 * `body` in front.
 */
export function fitsField(path: string, field: string): boolean {
  return path === field || path.endsWith(`.${field}`) || field.endsWith(`.${path}`);
}

/** The paths that a validator could mean by this field, with the best fit first. */
export function pathsForField(paths: Iterable<string>, field: string): string[] {
  const distance = (path: string): number => Math.abs(path.length - field.length);
  return [...paths].filter((path) => fitsField(path, field)).sort((a, b) => distance(a) - distance(b));
}
