// Compiles a JSON Schema as tools really write them, which is often not quite to the standard. Nothing is fetched,
// coerced or filled in.

import { Ajv2019 } from "ajv/dist/2019.js";
import { Ajv2020, type ErrorObject, type Format, type Options } from "ajv/dist/2020.js";
import formats from "ajv-formats";
import { isObject } from "../../../text/json.js";

export interface CompiledSchema {
  /** The schema after our adjustments. */
  json: unknown;
  /** Every key that it declares, at any depth. */
  keys: Set<string>;
  /** Its patterns that JavaScript cannot compile. They are not checked. */
  skippedPatterns: string[];
  /** The schema has a keyword, such as `pattern`, that can be slow to check even on short arguments. */
  mayBeSlow: boolean;
  errorsIn(args: unknown): ErrorObject[];
}

/**
 * We try a pattern with the Unicode flag and then without it. `^[\w-.]+$` is an error with the flag, but `\p{L}` needs
 * it.
 */
function loosePattern(source: string, flags: string): RegExp {
  try {
    return new RegExp(source, flags);
  } catch {
    return new RegExp(source);
  }
}

function compiles(source: unknown): boolean {
  try {
    return Boolean(loosePattern(String(source), "u"));
  } catch {
    return false;
  }
}

/** For these formats Ajv is stricter than zod, which is what most servers really check with. */
const LENIENT_FORMATS: Record<string, Format> = {
  uri: (text) => URL.canParse(text),
  url: (text) => URL.canParse(text),
  "uri-reference": true,
  time: formats.default.get("iso-time"),
};
/** zod lists these formats together with the pattern that it really checks, and the pattern may allow more. */
const FORMATS_WITH_PATTERN = new Set<unknown>(["date-time", "time", "duration", "email"]);

const SLOW_KEYWORD = /"(?:pattern|patternProperties|format|uniqueItems|\$\w*[Rr]ef)":/;

const LOOSE: Options = {
  // In floating point, 19.99 / 0.01 is not quite whole.
  multipleOfPrecision: 6,
  strict: false,
  meta: false,
  validateSchema: false,
  logger: false,
  allErrors: true,
  verbose: true,
  ownProperties: true,
  code: { regExp: Object.assign(loosePattern, { code: "loosePattern" }) },
};

/** Keywords whose value is a schema or a list of them, and keywords whose value maps names to schemas. */
const SCHEMA_KEYWORDS =
  "items prefixItems additionalItems additionalProperties anyOf oneOf allOf not if then else".split(" ");
const SCHEMA_MAP_KEYWORDS = ["properties", "patternProperties", "$defs", "definitions"];

/** If the schema does not compile, this throws an error that `whyNotCompiled` can explain. */
export function compileSchema(listed: unknown): CompiledSchema {
  const keys = new Set<string>();
  const skippedPatterns: string[] = [];
  let hasTuple = false;

  function prepared(node: unknown): unknown {
    if (typeof node === "boolean") return node;
    if (!isObject(node)) throw new Error(`${JSON.stringify(node)} is where a schema should be`);
    // We drop `id`, which Ajv treats as an error, and `$async`, which would make every call valid.
    const { id: _id, $async: _async, nullable, ...copy } = node;
    hasTuple ||= Array.isArray(node.items);
    if (copy.pattern !== undefined && !compiles(copy.pattern)) {
      skippedPatterns.push(String(copy.pattern));
      copy.pattern = undefined;
    }
    const badKeys = Object.keys(Object(copy.patternProperties)).filter((source) => !compiles(source));
    if (badKeys.length > 0) copy.patternProperties = { "": true };
    skippedPatterns.push(...badKeys);
    if (copy.pattern !== undefined && FORMATS_WITH_PATTERN.has(copy.format)) {
      copy.patternFormat = copy.format;
      copy.format = undefined;
    }
    for (const word of SCHEMA_KEYWORDS) {
      const held = copy[word];
      if (held !== undefined) copy[word] = Array.isArray(held) ? held.map(prepared) : prepared(held);
    }
    for (const word of SCHEMA_MAP_KEYWORDS) {
      const map = copy[word];
      if (isObject(map)) copy[word] = Object.fromEntries(Object.entries(map).map(([key, one]) => [key, prepared(one)]));
    }
    if (isObject(node.properties)) for (const key in node.properties) keys.add(key);
    // Ajv takes OpenAPI's `nullable` only beside a `type`.
    if (nullable !== true) return copy;
    return node.type === undefined ? { anyOf: [copy, { type: "null" }] } : { ...copy, nullable };
  }

  const json = prepared(listed) as object;
  // The drafts of JSON Schema write a tuple differently. We go by what the schema does, because its `$schema` is often
  // absent or wrong.
  const ajv = hasTuple ? new Ajv2019(LOOSE) : new Ajv2020(LOOSE);
  formats.default(ajv);
  for (const [name, format] of Object.entries(LENIENT_FORMATS)) ajv.addFormat(name, format);
  const validate = ajv.compile(json);
  return {
    json,
    keys,
    skippedPatterns,
    mayBeSlow: SLOW_KEYWORD.test(JSON.stringify(json)),
    errorsIn: (args) => (validate(args) ? [] : (validate.errors ?? [])),
  };
}

/** Explains an error that `compileSchema` threw. */
export function whyNotCompiled(error: unknown): string {
  const { missingRef, missingSchema, message } = error as Error & { missingRef?: string; missingSchema?: string };
  if (missingRef === undefined) return message;
  return `its $ref ${missingRef} ${missingSchema ? "is outside it, and nothing is fetched" : "points at nothing"}`;
}
