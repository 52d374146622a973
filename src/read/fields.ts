// Schemas for the fields that several formats have.
import * as z from "zod";
import { parseTime } from "../time.js";

const error = "must be a name";

export const toolName = z.string({ error }).trim().min(1, { error });

/** An id, a model's name or the like. A bad one counts as absent, and never costs the call. */
export const label = z.unknown().transform(toLabel).optional();

export const time = z
  .unknown()
  .transform((value) => parseTime(value instanceof Date ? value.getTime() : value))
  .optional();

export const anything = z.unknown().optional();

function toLabel(value: unknown): string | undefined {
  if (typeof value === "string") return value === "" ? undefined : value;
  return typeof value === "number" ? String(value) : undefined;
}

/** The value at a path of keys, or undefined where the path ends early. */
export function dig(value: unknown, ...keys: (string | number)[]): unknown {
  let found = value;
  for (const key of keys) found = typeof found === "object" && found !== null ? Reflect.get(found, key) : undefined;
  return found;
}

export function listAt(value: unknown, ...keys: (string | number)[]): unknown[] {
  const found = dig(value, ...keys);
  return Array.isArray(found) ? found : [];
}

export function labelAt(value: unknown, ...keys: (string | number)[]): string | undefined {
  return toLabel(dig(value, ...keys));
}
