// Splits a validator's message into one clause for each issue. Validators differ much more in layout than in wording,
// so we first rewrite each layout as lines of the form "field: what is wrong".

import { STRING_LITERAL, unquote } from "../../text/literals.js";
import { anyWord, applyRewrites, regex } from "../../text/regex.js";
import { BINDER_REWRITES, FROM_A_BINDER } from "./binders.js";
import { fromException } from "./error-line.js";

/** A field's path as validators write it: `a.b`, `a[0].b`, `a.0.b`, `/a/0/b`, `$.a`, `['a'][0]`. */
export const FIELD = /(?:#?\/|\$?\.)?(?:[A-Za-z_$][\w$-]*|\[['"][\w$-]+['"]\])(?:[./][\w$-]+|\[['"]?[\w$-]*['"]?\])*/;

const MAX_CLAUSES = 50;
const MAX_CLAUSE = 400;

const PATH_KEY = anyWord("path loc instancePath dataPath field property param pointer");
/** Matches one key of an issue in JSON, such as `"path": ["a", 0]` or `"message": "Required"`. */
const ISSUE_PART = regex("g")`
  ["']${PATH_KEY}["']:\s*(?<path>[[(][^\])]*[\])]|${STRING_LITERAL})
  |["'](?:message|msg|issue|reason|error)["']:\s*(?<message>${STRING_LITERAL})
  |["']additionalPropert(?:y|ies)["']:\s*\[?\s*(?<extra>${STRING_LITERAL})`;
/** Matches `"email": ["This field is required."]`, as Zod's flatten, marshmallow, Django and Laravel write it. */
const MESSAGES_BY_FIELD = regex("g")`["'](${FIELD})["']:\s*\[\s*(?:ErrorDetail\(string=)?(${STRING_LITERAL})`;

/**
 * Reads a list of issues, in JSON or as Python prints it. A path and a message that are next to each other are one
 * issue.
 */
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
  if (found.length > 0) return found;

  // In these two cases the JSON is the value that was rejected, and not a list of messages.
  const quotesValue = /[}\]] is (not|too) |input_value=/.test(text);
  if (quotesValue || !/^[^\n]*\{\s*["']/.test(text)) return [];
  const byField = [...text.matchAll(MESSAGES_BY_FIELD)].map(([, field = "", message = ""]) => {
    const name = field.replace(/^(formErrors|_errors|errors|_schema)$/, "");
    return `${name}: ${unquote(message)}`;
  });
  // A message has several words. A single word is more likely to be data.
  return byField.filter((clause) => /: .*( |Required)/.test(clause));
}

/** Matches the start of a new clause, such as `limit must` or `"path": `. */
const CLAUSE_START = regex()`["'\x60]?${FIELD}["'\x60]?(?: (?:must|should|is|cannot) |: (?!["'\d]))`;

/** These rewrites are applied in order, and leave one issue on each line. */
export const LAYOUTS: [RegExp, string][] = [
  // Pydantic puts the field on a line of its own, with the message indented below it.
  [/ \[type=\w+, input_value=.*| \(type=[\w.]+[;)].*|^ *For further information.*|(?<=^ +)Value error, /gm, ""],
  [/(?<=\w) -> (?=\w)/g, "."],
  [regex("gm")`^(${FIELD})(?:\.\S+)?\n +(?=\S)`, "$1: "],
  // Zod and Valibot put the field below the message: `✖ Invalid input\n  → at limit`.
  [/\n\s*→ at /g, " at "],
  // Python's jsonschema puts the field below a copy of the schema: `On instance['limit']:`.
  [/^(?:.*Error: )?(.*)\n\nFailed validating[\s\S]*\nOn (instance.*):\n[\s\S]*/, "$2: $1"],
  // Effect Schema puts the path below the message: `SchemaError(Expected string\n  at ["path"])`.
  [/SchemaError\((.*)\n\s*at (\[.*\])\)\.?/g, "\n$2: $1"],
  // Python's TypeError starts with the function: `search() got an unexpected keyword argument 'q'`.
  [/\b\w+\(\) (?:got (?:an )?)?/g, ""],
  // msgspec ends with the path: "Expected `int`, got `str` - at `$.limit`".
  [/ - at `(\S+)`/g, " at $1"],
  // Superstruct writes `At path: limit -- Expected a number`, and Go's validator
  // `Key: 'Args.Limit' Error:Field validation…`.
  [/At path: (\S+) --/g, "$1:"],
  [/Key: '\w+\.([^']+)' Error:Field validation for '[^']*' failed on the '(\w+)' tag/g, "$1: must pass $2"],
  // The last three split a line that has several issues, such as `a (Required), b (Too long)` or
  // `a must be set; b is too long`.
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
/**
 * Matches what introduces the issues, such as `Invalid arguments for tool x:`, `ValidationError:` or
 * `2 validation errors for X`.
 */
const HEADING = regex("i")`
  ^(?:[^\w"'\x60/$#.[{<一-鿿]|\d+\. )+
  |^(?:[\w.]*(?:Error|Exception)|json|\w+ failed due to [\w ]+)(?::|$)
  |^(?!(?:invalid|wrong|bad) type\b)${HEADING_WORD}(?: ${HEADING_WORD})+(?: (?:for|in|of) (?!field|param|arg|prop|["'\x60])(?:tool )?\S+?)?(?::|$)
  |^Tool '[^']+' parameter validation failed:
  |^(?:参数|请求|输入)?(?:校验|验证)?(?:错误|失败)[:：]`;

export function clauses(message: string): string[] {
  const plain = FROM_A_BINDER.test(message) ? applyRewrites(message.trim(), BINDER_REWRITES) : message;
  const all = plain.split(/\r?\n/);
  const text = (fromException(all) ?? all).join("\n");
  const list = clausesFromJson(text);
  const lines = list.length > 0 ? list : applyRewrites(text.replace(/^(.{2000}).+/gm, "$1"), LAYOUTS).split("\n");
  return lines.slice(0, MAX_CLAUSES).map(withoutHeadings).filter(Boolean);
}

function withoutHeadings(line: string): string {
  // We keep both ends of a long line, because the field may be named at the very end.
  let clause = line.length > MAX_CLAUSE ? `${line.slice(0, MAX_CLAUSE / 2)} ${line.slice(-MAX_CLAUSE / 2)}` : line;
  while (HEADING.test(clause)) clause = clause.replace(HEADING, "");
  return clause.trim();
}
