import { isListItem, lastKey } from "../../../core/argument-paths.js";
import { dig, isObject, listAt } from "../../../text/json.js";
import { code, joinWords } from "../../../text/words.js";
import { type Form, formAtField, formOfValues } from "../form.js";
import type { ToolCalls, ToolFailure } from "../tool-calls.js";

// Callers send `null`, `""` or `[]` for an argument that they do not use.

const byValue = formOfValues("empty", (value) => {
  if (value === null || value === "") return JSON.stringify(value);
  return Array.isArray(value) && value.length === 0 ? "[]" : undefined;
});

export const emptyValue: Form = {
  ...byValue,
  provedByRetriesAlone: true,
  holdsForOtherTools: true,

  detailsIn: (args, path, tool) => (mayBeOptional(path, tool) ? byValue.detailsIn(args, path, tool) : []),

  fromIssue({ problem, field, got }, { args }, tool) {
    if (problem === "unknown" || problem === "missing") return undefined;
    if (args) return formAtField(emptyValue, field, args, tool);
    return got === "null" ? { path: field, detail: "null" } : undefined;
  },

  isHintedAt: ({ details }, message) => details.includes("null") && /\b(?:NoneType|None|null|nil)\b/.test(message),

  describe({ path, details }) {
    const values = joinWords(details.map(code), "or");
    return {
      finding: `${code(path)} was ${values}`,
      text: `Treat ${values} for ${code(path)} as not given, or say in its description to leave it out when it is not needed.`,
    };
  },
};

/** It would not help to treat a required argument as not given. */
function mayBeOptional(path: string, { worked, schema, failures }: ToolCalls): boolean {
  if (isListItem(path) || listAt(schema, "required").includes(path)) return false;
  if (worked.timesLeftOut(path)) return true;
  return (
    isObject(dig(schema, "properties", path)) || (worked.timesPossible(path) === 0 && !isCalledRequired(path, failures))
  );
}

const requiredFields = new WeakMap<ToolFailure[], Set<string>>();

function isCalledRequired(path: string, failures: ToolFailure[]): boolean {
  let keys = requiredFields.get(failures);
  if (!keys) {
    const issues = failures.flatMap(({ diagnosis }) => diagnosis.cause?.issues ?? []);
    keys = new Set(issues.filter(({ problem }) => problem === "missing").map(({ field }) => lastKey(field ?? "")));
    requiredFields.set(failures, keys);
  }
  return keys.has(lastKey(path));
}
