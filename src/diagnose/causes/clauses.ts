// A validator's message -> one clause for each issue. Layouts differ much more than wording does, so each layout is
// first rewritten as lines of "field: what is wrong".

import { STRING_LITERAL, unquote } from "../../text/literals.js";
import { anyWord, applyRewrites, regex } from "../../text/regex.js";
import { fromException } from "./error-line.js";

/** A field's path as validators write it: `a.b`, `a[0].b`, `a.0.b`, `/a/0/b`, `$.a`, `['a'][0]`. */
export const FIELD = /(?:#?\/|\$?\.)?(?:[A-Za-z_$][\w$-]*|\[['"][\w$-]+['"]\])(?:[./][\w$-]+|\[['"]?[\w$-]*['"]?\])*/;

const MAX_CLAUSES = 50;
const MAX_CLAUSE = 400;

const PATH_KEY = anyWord("path loc instancePath dataPath field property param pointer");
const ISSUE_PART = regex("g")`
  ["']${PATH_KEY}["']:\s*(?<path>[[(][^\])]*[\])]|${STRING_LITERAL})
  |["'](?:message|msg|issue|reason|error)["']:\s*(?<message>${STRING_LITERAL})
  |["']additionalPropert(?:y|ies)["']:\s*\[?\s*(?<extra>${STRING_LITERAL})`;
/** Zod's flatten, marshmallow, Django and Laravel map each field to its messages. */
const MESSAGES_BY_FIELD = regex("g")`["'](${FIELD})["']:\s*\[\s*(?:ErrorDetail\(string=)?(${STRING_LITERAL})`;

/** Lists of issues, in JSON or as Python prints them. A path and a message that follow each other are one issue. */
function clausesFromJson(text: string): string[] {
  if (!text.includes("{")) return [];
  const found: string[] = [];
  let issue: { path?: string; message?: string; extra?: string } = {};
  for (const { groups: { path, message, extra } = {} } of text.matchAll(ISSUE_PART)) {
    if (path) issue.path = path.match(/[\w$-]+/g)?.join(".") ?? "";
    if (message) issue.message = unquote(message);
    if (extra) issue.extra = `unknown field ${extra}`;
    if (issue.path === undefined || issue.message === undefined) continue;
    found.push(`${issue.path}: ${issue.extra ?? issue.message}`);
    issue = {};
  }
  if (found.length > 0 || !/^[^\n]*\{\s*["']/.test(text) || /[}\]] is (not|too) |input_value=/.test(text)) return found;
  return [...text.matchAll(MESSAGES_BY_FIELD)]
    .map(
      ([, field = "", message = ""]) =>
        `${field.replace(/^(formErrors|_errors|errors|_schema)$/, "")}: ${unquote(message)}`,
    )
    .filter((clause) => /: .*( |Required)/.test(clause));
}

const CLAUSE_START = regex()`["'\x60]?${FIELD}["'\x60]?(?: (?:must|should|is|cannot) |: (?!["'\d]))`;

export const LAYOUTS: [RegExp, string][] = [
  // Pydantic: the field on a line of its own, then the message, indented.
  [/ \[type=\w+, input_value=.*| \(type=[\w.]+[;)].*|^ *For further information.*|(?<=^ +)Value error, /gm, ""],
  [/(?<=\w) -> (?=\w)/g, "."],
  [regex("gm")`^(${FIELD})(?:\.\S+)?\n +(?=\S)`, "$1: "],
  // Zod's and Valibot's summaries: the field below the message.
  [/\n\s*→ at /g, " at "],
  // Python's jsonschema: the field below a copy of the schema.
  [/^(?:.*Error: )?(.*)\n\nFailed validating[\s\S]*\nOn (instance.*):\n[\s\S]*/, "$2: $1"],
  // Effect Schema: the path below the message, in brackets.
  [/SchemaError\((.*)\n\s*at (\[.*\])\)\.?/g, "\n$2: $1"],
  // Python's TypeError.
  [/\b\w+\(\) (?:got (?:an )?)?/g, ""],
  // msgspec.
  [/ - at `(\S+)`/g, " at $1"],
  // Superstruct, and Go's validator.
  [/At path: (\S+) --/g, "$1:"],
  [/Key: '\w+\.([^']+)' Error:Field validation for '[^']*' failed on the '(\w+)' tag/g, "$1: must pass $2"],
  // Several issues on one line.
  [regex("g")`(?<=: |, )(${FIELD}) \(([A-Z][^()]*)\)`, "\n$1: $2"],
  [
    regex(
      "g",
    )`(?:[;,.；] |；)(?!(?:it|which|that|this|but|got|received|expected|found|value|\w+ed)\b)(?=${CLAUSE_START})`,
    "\n",
  ],
  [regex("g")`[;,] (?<= at ["']?${FIELD}["']?..)`, "\n"],
];

const HEADING_WORD = anyWord(`
  invalid bad wrong validation validating validate error errors failed failure to parse parsing arguments? args params?
  parameters? input request body schema type tool call function the following issues? due json with mcp \\d+`);
/** What introduces the issues: "Invalid arguments for tool x:", "ValidationError:", "2 validation errors for X". */
const HEADING = regex("i")`
  ^(?:[^\w"'\x60/$#.[{<一-鿿]|\d+\. )+
  |^(?:[\w.]*(?:Error|Exception)|json|\w+ failed due to [\w ]+)(?::|$)
  |^(?!(?:invalid|wrong|bad) type\b)${HEADING_WORD}(?: ${HEADING_WORD})+(?: (?:for|in|of) (?!field|param|arg|prop|["'\x60])(?:tool )?\S+?)?(?::|$)
  |^Tool '[^']+' parameter validation failed:
  |^(?:参数|请求|输入)?(?:校验|验证)?(?:错误|失败)[:：]`;

export function clauses(message: string): string[] {
  const all = message.split(/\r?\n/);
  const text = (fromException(all) ?? all).join("\n");
  const list = clausesFromJson(text);
  const lines = list.length > 0 ? list : applyRewrites(text.replace(/^(.{2000}).+/gm, "$1"), LAYOUTS).split("\n");
  return lines.slice(0, MAX_CLAUSES).map(withoutHeadings).filter(Boolean);
}

function withoutHeadings(line: string): string {
  // The field may be named at the very end.
  let clause = line.length > MAX_CLAUSE ? `${line.slice(0, MAX_CLAUSE / 2)} ${line.slice(-MAX_CLAUSE / 2)}` : line;
  while (HEADING.test(clause)) clause = clause.replace(HEADING, "");
  return clause.trim();
}
