// Masks the secrets in a result just before it is printed. Most text was masked when its failure was diagnosed, but an
// old saved report and the values in `replay` were not.

import { isSecretName } from "../../text/credentials.js";
import { isObject } from "../../text/json.js";
import { maskAddresses, maskArguments, maskSecrets, maskTokens, maskValue } from "../../text/secrets.js";

/**
 * These keys hold the names of tools, projects and logs. We leave them alone, because masking could make two names the
 * same.
 */
const NAMES = new Set(["tool", "tools", "neverCalled", "replayable", "unmatched", "project", "projects", "file"]);

function maskText(text: string, key: string): string {
  if (NAMES.has(key)) return text;
  // A log may be grouped by a label that holds an API key.
  return key === "group" ? maskTokens(text) : maskSecrets(text);
}

/** Returns a masked copy of a result. Under `--examples 0`, `hidesAddresses` masks addresses too. */
export function withoutSecrets<Value>(value: Value, hidesAddresses = false): Value {
  const walk = (item: unknown, key: string): unknown => {
    if (key === "args") return maskArguments(item);
    if (typeof item === "string") return hidesAddresses ? maskAddresses(maskText(item, key)) : maskText(item, key);
    if (Array.isArray(item)) return item.map((one) => walk(one, key));
    if (!isObject(item)) return item;
    // `replay` lists the values that were sent for a field next to the field's name, which may be `password`.
    const holdsSecrets = typeof item.field === "string" && isSecretName(item.field.replace(/\W+$/, ""));
    const shown = holdsSecrets && Array.isArray(item.values) ? { ...item, values: [] } : item;
    return Object.fromEntries(
      Object.entries(shown).map(([name, inner]) => [name, walk(name === "value" ? maskValue(inner) : inner, name)]),
    );
  };
  return walk(value, "") as Value;
}
