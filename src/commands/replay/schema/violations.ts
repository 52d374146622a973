// Lists what is wrong with a call's arguments according to a schema.

import type { ErrorObject } from "ajv";
import { childPath } from "../../../core/argument-paths.js";
import { PROBLEM_NAMES } from "../../../diagnose/causes/issues.js";
import { shorten } from "../../../text/excerpt.js";
import { asText, firstOf, jsonTypeOf, listAt } from "../../../text/json.js";
import { joinWords, listSome } from "../../../text/words.js";
import { withinLimits } from "./limits.js";
import type { CompiledSchema } from "./schema.js";

export interface Violation {
  /** A path and a keyword, such as `limit maximum`. A server either enforces each kind or does not. */
  kind: string;
  /** A path such as `edits[].line`. It is empty for the arguments as a whole. */
  field: string;
  pattern: string;
  /** The value that was sent. There is none if a key is missing or extra. */
  value?: unknown;
  /** Set if the violation is a key that the schema does not allow. */
  extraKey?: string;
  /** Set if the violation is a missing key. It is the one undeclared key that was sent instead, or else null. */
  instead?: string | null;
}

const CHOICES_SHOWN = 12;
const MAX_PROBLEM = 100;
const MAX_VIOLATIONS = 1000;

/** Returns undefined if the arguments are too slow or too deeply nested to check. */
export function violationsIn(args: unknown, schema: CompiledSchema): Violation[] | undefined {
  return withinLimits(schema, () =>
    withoutBranches(schema.errorsIn(args))
      .slice(0, MAX_VIOLATIONS)
      .map((error) => violationOf(error, schema)),
  );
}

/** Keeps only the first complaint about each field, because later ones follow from it. */
export function firstOfEachField(violations: Violation[]): Violation[] {
  return violations.filter(({ field }, index) => violations.findIndex((other) => other.field === field) === index);
}

/**
 * Ajv reports why each branch of a union failed, and then that the union did. We replace all of that with what matters.
 */
function withoutBranches(errors: ErrorObject[]): ErrorObject[] {
  const kept: ErrorObject[] = [];
  for (const error of errors) {
    const { keyword, instancePath } = error;
    if (keyword === "anyOf" || keyword === "oneOf" || keyword === "contains") {
      const outside = kept.findLastIndex((one) => !`${one.instancePath}/`.startsWith(`${instancePath}/`));
      kept.push(...ofUnion(error, kept.splice(outside + 1)));
    } else if (keyword !== "if") kept.push(error);
  }
  return kept;
}

/** If only one branch has the value's type, that is the branch that the model meant, and we report its errors. */
function ofUnion(union: ErrorObject, inBranches: ErrorObject[]): ErrorObject[] {
  const branches = listAt(union, "schema").length;
  if (branches === 0 || union.params.passingSchemas) return [union];
  const here = inBranches.filter(({ instancePath }) => instancePath === union.instancePath);
  const wrongTypes = here.filter(({ keyword }) => keyword === "type");
  const others = inBranches.filter((error) => !wrongTypes.includes(error));
  if (wrongTypes.length >= branches)
    return [{ ...union, keyword: "type", params: { type: wrongTypes.flatMap(({ params }) => params.type) } }];
  if (others.length > 0 && others.every((error) => here.includes(error) && choicesOf(error)))
    return [{ ...union, keyword: "enum", params: { allowedValues: others.flatMap((one) => choicesOf(one) ?? []) } }];
  return wrongTypes.length === branches - 1 && others.length > 0 ? others : [union];
}

function choicesOf({ keyword, params }: ErrorObject): unknown[] | undefined {
  return keyword === "enum" ? params.allowedValues : keyword === "const" ? [params.allowedValue] : undefined;
}

function violationOf(error: ErrorObject, { keys }: CompiledSchema): Violation {
  const { keyword, instancePath, params, data } = error;
  const steps = instancePath.split("/").slice(1);
  let path = "";
  for (const step of steps) {
    const name = step.replaceAll("~1", "/").replaceAll("~0", "~");
    // A key that the schema does not declare belongs to a map. It is data, just as an array's index is.
    if (keys.has(name)) path = childPath(path, name);
    else path = /^\d+$/.test(name) ? `${path}[]` : childPath(path, "*");
  }
  const extraKey: string | undefined = params.additionalProperty ?? params.unevaluatedProperty;
  const key: string | undefined = extraKey ?? params.missingProperty;
  const field = key === undefined ? path : childPath(path, key);
  const describe = (problem: string): string => `${field || "the arguments"}: ${problem}`;
  if (extraKey !== undefined)
    return { kind: `${path} ${keyword}`, field, pattern: describe(PROBLEM_NAMES.unknown), extraKey };
  if (key !== undefined)
    return { kind: `${field} ${keyword}`, field, pattern: describe(PROBLEM_NAMES.missing), instead: null };
  return {
    kind: `${field} ${choicesOf(error) ? "enum" : keyword}`,
    field,
    pattern: describe(problemOf(error)),
    value: data,
  };
}

function problemOf(error: ErrorObject): string {
  const { keyword, params, data, message = PROBLEM_NAMES.invalid } = error;
  const choices = choicesOf(error)?.map((choice) => (choice === null ? "null" : asText(choice)));
  if (choices) return `expected ${choices.length > 1 ? "one of " : ""}${listSome(choices, CHOICES_SHOWN)}`;
  if (keyword === "type")
    return `expected ${joinWords([...new Set<string>([params.type].flat())], "or")}, got ${jsonTypeOf(data)}`;
  // zod lists a format together with its pattern, and the format's name is much easier to read.
  const format = firstOf(error.parentSchema, "format", "patternFormat");
  if ((keyword === "format" || keyword === "pattern") && format) return `expected the format ${format}`;
  if (keyword === "anyOf" || keyword === "oneOf")
    return `matches ${params.passingSchemas ? "more than one" : "none"} of the allowed forms`;
  return shorten(message.replace("NOT", "not"), MAX_PROBLEM);
}
