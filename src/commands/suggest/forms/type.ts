import { jsonInText } from "../../../core/argument-paths.js";
import type { Issue } from "../../../core/diagnosis.js";
import { LONG_JSON } from "../../../core/options/read-options.js";
import { jsonTypeOf } from "../../../text/json.js";
import { code, joinWords } from "../../../text/words.js";
import { type Form, formAtField, formOfValues, NO_DETAIL } from "../form.js";

// Callers send another type, such as a list for one value, or JSON as text. The detail is the type that they sent,
// or `json`.

const TYPE_NAMES: [type: RegExp, words: string][] = [
  [/^(?:array|list|tuple|\[\]\w+)$/, "a list"],
  [/^(?:object|dict|dictionary|map)$/, "an object"],
  [/^(?:string|str)$/, "a string"],
  [/^(?:integer|int\d*)$/, "a whole number"],
  [/^(?:number|float\d*)$/, "a number"],
  [/^(?:boolean|bool)$/, "true or false"],
  [/^(?:null|none)$/, "null"],
  [/^json$/, "JSON as text"],
];

/** Validators have many names for one type, so we compare types by our own words for them. */
function inWords(type: string): string | undefined {
  return TYPE_NAMES.find(([pattern]) => pattern.test(type))?.[1];
}

function typeSent(value: unknown): string {
  const isJsonText = typeof value === "string" && (value.startsWith(LONG_JSON) || jsonInText(value) !== undefined);
  return isJsonText ? "json" : jsonTypeOf(value);
}

/** Reads `expected string or null`. */
function wantedTypes(issue: Issue | undefined): string[] {
  return (issue?.wanted?.replace(/^expected /, "").split(" or ") ?? []).flatMap((type) => inWords(type) ?? []);
}

export const wrongType: Form = {
  ...formOfValues("type", typeSent),
  provedByRetriesAlone: true,
  holdsForOtherTools: true,

  fromIssue(issue, { args }, tool) {
    const { problem, field, got } = issue;
    if (problem !== "type") return undefined;
    if (!args) return { path: field, detail: got ?? NO_DETAIL };
    const wanted = wantedTypes(issue);
    return formAtField(
      wrongType,
      field,
      args,
      tool,
      (type) => !wanted.includes(inWords(type === "json" ? "string" : type) ?? ""),
    );
  },

  mayBeBlamed: ({ path, details }, { worked }) =>
    details.includes("json") || worked.detailsAt("type", path).some((type) => !details.includes(type)),

  describe({ path, details, issue }, { worked }) {
    const sent = joinWords(
      details.flatMap((type) => inWords(type) ?? []),
      "or",
    );
    const thatWorked = worked.detailsAt("type", path).filter((type) => !details.includes(type));
    const [wanted] = [...wantedTypes(issue), ...thatWorked.map(inWords)].filter((type) => type !== "null");
    const change = details.includes("json")
      ? `Parse ${code(path)} when it arrives as JSON text`
      : `Let ${code(path)} take ${sent || "the type that callers send"}`;
    const right = wanted === "a string" && details.includes("array") ? "one string" : wanted;
    return {
      detail: details.filter(Boolean),
      finding: sent ? `${code(path)} was ${sent}` : `${code(path)} had the wrong type`,
      text: `${change}, or say in its description ${right ? `that it is ${right}` : "which type it takes"}.`,
    };
  },
};
