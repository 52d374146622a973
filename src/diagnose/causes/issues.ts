// Reads a validator's message as a list of issues, each of which is one problem with one field.

import type { ArgumentProblem, Issue } from "../../core/diagnosis.js";
import { shorten } from "../../text/excerpt.js";
import { regex } from "../../text/regex.js";
import { alphabetical } from "../../text/words.js";
import { clauses, FIELD } from "./clauses.js";
import {
  BAD_JSON,
  NAMED_KEYS,
  PLACES,
  PROBLEM_WORDS,
  RECEIVED,
  REJECTED_VALUE,
  SUBJECTS,
  TYPE,
  WANTED,
} from "./grammar.js";
import { replaceNames, replaceNumbersAndPaths } from "./placeholders.js";

/**
 * Our own words for each problem. We use them if the validator's are unknown, or differ between the failures of one
 * cause.
 */
export const PROBLEM_NAMES: Record<ArgumentProblem, string> = {
  missing: "required but missing",
  unknown: "not a known argument",
  type: "wrong type",
  choice: "not an allowed value",
  range: "out of range",
  format: "wrong format",
  invalid: "invalid",
  json: "the arguments are not valid JSON",
};

const MAX_WANTED = 80;
const QUOTED = /(?<!\w)(?:"[^"]*"|'[^']*'|`[^`]*`)/g;
const TICKED_TYPE = regex("g")`\x60(${TYPE}|never)\x60`;
const FIELDS = regex("g")`${FIELD}|[一-鿿]+`;
/**
 * Matches what separates the types of a union: `string or array`, `string|array`, `string,array` or
 * `'string', 'array'`.
 */
const OR = / or (?:an? )?| ?\| ?|,(?! )|', '/;
/** Matches `expected string` and `should be a valid integer`, and captures the type. */
const EXPECTED_TYPE = regex(
  "i",
)`(?:expected|type|be|not|应为|必须[是为]|期望)(?: (?:as|of|an?|valid|type(?:\(s\))?|to|be|value))*:? ?\W?((?:\[\])?${TYPE}(?:${OR}${TYPE})*)(?![a-z])`;
const SENT_TYPE = regex("i")`(?:unmarshal|invalid type:) (${TYPE})\b`;
const TYPE_ALONE = regex("i")`^(?:an? )?\x60?(${TYPE})\x60?[).]*$`;

export function readIssues(message: string): Issue[] {
  if (BAD_JSON.test(message)) return [{ problem: "json", field: null, wanted: null, got: null }];
  const all = clauses(message).flatMap(readClause);
  // If any clause names a field, the clauses without one are only headings or hints.
  const named = all.filter(({ field }) => field !== null);
  const issues = new Map<string, Issue>();
  // We keep only the first complaint about each field. Later ones follow from it, as a missing value is also not a
  // string.
  for (const issue of named.length > 0 ? named : all) {
    const subject = issue.field ?? issueKey(issue);
    if (!issues.has(subject)) issues.set(subject, issue);
  }
  return [...issues.values()].sort((a, b) => alphabetical(issueKey(a), issueKey(b)));
}

/**
 * The key is the same for issues that one fix would remove. If there is no field or no known problem, we can only go by
 * the wording.
 */
export function issueKey({ problem, field, wanted }: Issue): string {
  return `${field ?? ""} ${problem} ${field === null || problem === "invalid" ? wanted : ""}`;
}

/** Keeps only what two messages with the same cause agree on. */
export function sharedIssues(a: Issue[], b: Issue[]): Issue[] {
  return a.map((issue, index) => {
    const wanted = issue.wanted === b[index]?.wanted ? issue.wanted : null;
    return { ...issue, wanted, got: wanted !== null && issue.got === b[index]?.got ? issue.got : null };
  });
}

export function describeIssues(issues: Issue[]): string {
  const described = issues.map(({ problem, field, wanted, got }) => {
    const what = `${wanted ?? PROBLEM_NAMES[problem]}${got ? `, got ${got}` : ""}`;
    return field === null ? what : `${field}: ${what}`;
  });
  return described.length > 3
    ? `${described.slice(0, 3).join("; ")}; ${described.length - 3} more`
    : described.join("; ");
}

function readClause(clause: string): Issue[] {
  const place = locate(PLACES, clause);
  const named = locate(place.found ? NAMED_KEYS : [...NAMED_KEYS, ...SUBJECTS], place.rest.replace(REJECTED_VALUE, ""));
  const received = RECEIVED.exec(named.rest);
  const rest = (received ? named.rest.slice(0, received.index) : named.rest).trim();
  const value = received?.groups?.value ?? "";
  const words = rest.replace(TICKED_TYPE, "$1").replace(QUOTED, "''");
  const absent = /^\W?(undefined|missing|nothing)\b/.test(value);
  const problem = absent ? "missing" : (PROBLEM_WORDS.find(([, pattern]) => pattern.test(words))?.[0] ?? "invalid");

  const parent = normalise(place.found ?? "");
  const names = (named.found?.replace(/\band\b/g, "").match(FIELDS) ?? []).map(normalise);
  const fields = fieldsOf(parent, names, problem === "missing" || problem === "unknown");
  if (fields.length === 0 && problem === "invalid") return [];
  const got = problem === "type" ? (TYPE_ALONE.exec(value) ?? SENT_TYPE.exec(rest))?.[1]?.toLowerCase() : undefined;
  return (fields.length > 0 ? fields : [null]).map((field) => {
    return { problem, field, wanted: wantedIn(rest, problem, field !== null) ?? null, got: got ?? null };
  });
}

/**
 * Finds the field with the first pattern that matches. It also returns the text without the field, so that a field
 * called `format` is not read as a problem.
 */
function locate(patterns: RegExp[], text: string): { found?: string; rest: string } {
  for (const pattern of patterns) {
    const match = pattern.exec(text);
    const found = match?.groups?.field;
    if (!match || !found) continue;
    const start = match.index + match[0].lastIndexOf(found);
    const rest = `${text.slice(0, start).replace(/(?: -)? (?:at|@) $/, "")}${text.slice(start + found.length)}`;
    return { found, rest: rest.replace(/^[\s:：-]+/, "") };
  }
  return { rest: text };
}

function fieldsOf(parent: string, names: string[], namesAreKeys: boolean): string[] {
  if (parent && (!namesAreKeys || names.length === 0)) return [parent];
  const under = (name: string): string => (parent.endsWith(name) ? parent : `${parent}.${name}`);
  return names.filter(Boolean).map((name) => (parent ? under(name) : name));
}

/**
 * Writes a path in one way, such as `edits[].line`. It drops the validator's name for the arguments as a whole, such as
 * `data` or `$`.
 */
function normalise(path: string): string {
  const keys = path
    .replace(/^(?:data(?=$|[/[])|params(?=$|\/)|instance(?=$|[.[])|\$(?!\w))/, "")
    .replaceAll("[]", ".0");
  const parts = keys.match(/[\w$一-鿿-]+/g) ?? [];
  return parts.map((part, index) => (/^\d+$/.test(part) ? "[]" : index === 0 ? part : `.${part}`)).join("");
}

function wantedIn(rest: string, problem: ArgumentProblem, hasField: boolean): string | undefined {
  const generalised = (): string =>
    shorten(replaceNames(replaceNumbersAndPaths(rest)).replace(/\s+/g, " "), MAX_WANTED);
  if (problem === "missing" || problem === "unknown") return hasField ? undefined : generalised();
  if (problem === "invalid") return generalised();
  const type = problem === "type" ? EXPECTED_TYPE.exec(rest.replace(SENT_TYPE, ""))?.[1] : undefined;
  if (type) return `expected ${type.toLowerCase().split(OR).join(" or ")}`;
  const wanted = WANTED.exec(rest)?.[0].replace(/(?<!values|of)[:：].*|, not .*| at line .*|\.$/g, "");
  if (!wanted) return hasField ? undefined : generalised();
  return shorten(
    wanted.replace(/^[A-Z]/, (letter) => letter.toLowerCase()),
    MAX_WANTED,
  );
}
