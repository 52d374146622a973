// The mask at the exit. A failure is masked when it is diagnosed, but old reports and `replay` hold raw text.

import { isObject } from "../../text/json.js";
import { isSecretName, maskAddresses, maskSecrets, maskTokens, maskValue } from "../../text/secrets.js";

/** These keys hold names of tools, projects and logs. Masked, two names could become one. */
const NAMES = new Set(["tool", "tools", "neverCalled", "replayable", "unmatched", "project", "projects", "file"]);

function maskText(text: string, key: string): string {
  if (NAMES.has(key)) return text;
  // A log may be grouped by a label that holds an API key.
  return key === "group" ? maskTokens(text) : maskSecrets(text);
}

/** A masked copy of a result. `hidesAddresses` is for `--examples 0`. */
export function withoutSecrets<Value>(value: Value, hidesAddresses = false): Value {
  const walk = (item: unknown, key: string): unknown => {
    if (key === "args") return maskValue(item);
    if (typeof item === "string") return hidesAddresses ? maskAddresses(maskText(item, key)) : maskText(item, key);
    if (Array.isArray(item)) return item.map((one) => walk(one, key));
    if (!isObject(item)) return item;
    // A replay lists the values that were sent for a field beside its name.
    const holdsSecrets = typeof item.field === "string" && isSecretName(item.field.replace(/\W+$/, ""));
    const shown = holdsSecrets && Array.isArray(item.values) ? { ...item, values: [] } : item;
    return Object.fromEntries(
      Object.entries(shown).map(([name, inner]) => [name, walk(name === "value" ? maskValue(inner) : inner, name)]),
    );
  };
  return walk(value, "") as Value;
}
