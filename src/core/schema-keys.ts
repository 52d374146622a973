// Finds which of the keys in a call's arguments a schema declares. Most servers silently drop the others.

import { dig, isObject, listAt } from "../text/json.js";
import { childPath } from "./argument-paths.js";

const MAX_DEPTH = 20;

type SchemaNode = Record<string, unknown>;

/**
 * Each set holds paths such as `edits[].line`. If an object's schema lists no `properties`, its keys are data, and are
 * in none of the sets.
 */
export interface ArgumentKeys {
  declared: Set<string>;
  /** The keys that are not among the `properties` of their object. */
  lacking: Set<string>;
  /** Those of the lacking keys that nothing else in the schema allows. */
  undeclared: Set<string>;
}

export function keysIn(args: unknown, root: unknown): ArgumentKeys {
  const found: ArgumentKeys = { declared: new Set(), lacking: new Set(), undeclared: new Set() };

  /** Returns a schema together with all those that it refers to or combines. */
  function expand(node: unknown, seen: Set<unknown>): SchemaNode[] {
    if (!isObject(node) || seen.has(node)) return [];
    seen.add(node);
    const steps = typeof node.$ref === "string" ? node.$ref.split("/").slice(1) : undefined;
    const combined = ["allOf", "anyOf", "oneOf"].flatMap((word) => listAt(node, word));
    return [
      node,
      ...[steps && dig(root, ...steps), node.then, node.else, ...combined].flatMap((one) => expand(one, seen)),
    ];
  }

  function visit(value: unknown, schemas: unknown[], path: string, depth: number): void {
    if (typeof value !== "object" || depth > MAX_DEPTH) return;
    const expanded = schemas.flatMap((schema) => expand(schema, new Set()));
    if (Array.isArray(value)) {
      const itemSchemas = expanded.map(({ items }) => items);
      for (const item of value) visit(item, itemSchemas, `${path}[]`, depth + 1);
    } else if (isObject(value)) {
      const all = expanded.map(({ properties }) => properties).filter(isObject);
      const declared = all.filter((properties) => !isOtherBranch(properties, value));
      if (declared.length === 0) return;
      const isOpen = expanded.some((form) => form.additionalProperties || form.patternProperties);
      for (const [key, inner] of Object.entries(value)) {
        const keySchemas = declared
          .filter((properties) => Object.hasOwn(properties, key))
          .map((properties) => properties[key]);
        found[keySchemas.length > 0 ? "declared" : "lacking"].add(childPath(path, key));
        if (keySchemas.length > 0) visit(inner, keySchemas, childPath(path, key), depth + 1);
        else if (!isOpen) found.undeclared.add(childPath(path, key));
      }
    }
  }

  visit(args, [root], "", 0);
  return found;
}

/**
 * The branches of a union are told apart by a key with a `const`. The keys of a branch that was not chosen do not count
 * as declared.
 */
function isOtherBranch(properties: SchemaNode, value: SchemaNode): boolean {
  return Object.entries(value).some(([key, sent]) => {
    const tag = dig(properties, key, "const");
    return typeof tag === "string" && tag !== sent;
  });
}
