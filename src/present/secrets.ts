// Every result passes through here once, before any renderer or caller sees it.
import { isObject } from "../text/json.js";
import { isSecretName, MASK, maskSecrets } from "../text/secrets.js";

/** A copy in which every text is masked, keys too. `hidesAddresses` is for `--examples 0`. */
export function withoutSecrets<Value>(value: Value, hidesAddresses = false): Value {
  const known = new Map<string, string>();
  const mask = (text: string): string => {
    if (!known.has(text)) known.set(text, maskSecrets(text, hidesAddresses));
    return known.get(text) ?? MASK;
  };
  const walk = (item: unknown, isSecret: boolean): unknown => {
    if (isSecret && (typeof item === "string" || typeof item === "number")) return MASK;
    if (typeof item === "string") return mask(item);
    if (Array.isArray(item)) return item.map((one) => walk(one, isSecret));
    if (!isObject(item)) return item;
    // A replay lists the values that were sent for a field beside its name.
    const holdsSecrets = typeof item.field === "string" && isSecretName(item.field.replace(/\W+$/, ""));
    const shown = holdsSecrets && Array.isArray(item.values) ? { ...item, values: [] } : item;
    return Object.fromEntries(
      Object.entries(shown).map(([key, inner]) => [mask(key), walk(inner, isSecret || isSecretName(key))]),
    );
  };
  return walk(value, false) as Value;
}
