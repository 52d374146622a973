// `--map` lets us read a log whose keys have other names, by turning each record into a native line.

import { BUILT_IN_LABELS, keyAndValue } from "../../../core/labels.js";
import type { ReadOptions } from "../../../core/options/read-options.js";
import { UserError } from "../../../core/user-error.js";
import { asText, isNonEmpty, leavesOf, valueAt } from "../../../text/json.js";
import { isNearSpelling } from "../../../text/nearest.js";
import { type CsvHeader, headersIn } from "../../input/csv.js";
import type { FileSummary } from "../../summary.js";
import { NATIVE_KEYS, namesOfKey } from "./keys.js";

export interface Mapping {
  field: string;
  path: string;
  /**
   * Set for a mapping such as `ok=status==done`, where the field is true or false according to the value at the path.
   */
  test: { equal: boolean; value: string } | undefined;
}

export function mappingsOf({ map }: Pick<ReadOptions, "map">): Mapping[] {
  const fields = [
    ...Object.keys(NATIVE_KEYS),
    "id",
    "denied",
    ...BUILT_IN_LABELS.filter((label) => !(label in NATIVE_KEYS)),
  ];
  return map.map((text) => {
    const [given, source] = keyAndValue(text);
    const field = fields.find((name) => namesOfKey(name).includes(given));
    if (!field) throw new UserError(`--map cannot fill "${given}". The fields are: ${fields.join(", ")}.`);
    const [, path = source, sign, value = ""] = /^(.+?)([=!])=(.*)$/s.exec(source) ?? [];
    return { field, path, test: sign ? { equal: sign === "=", value } : undefined };
  });
}

/**
 * Returns the record with the mapped fields filled in. It also notes in `found` which paths and values the record had,
 * so that we can warn of a misspelt one.
 */
export function applyMappings(
  record: Record<string, unknown>,
  mappings: Mapping[],
  found?: MappingsFound,
): Record<string, unknown> {
  if (mappings.length === 0) return record;
  const line = { ...record };
  for (const { field, path, test } of mappings) {
    const value = valueAt(record, path);
    if (found) noteWhatWasFound(found, record, path, value, test?.value);
    for (const name of namesOfKey(field)) delete line[name];
    line[field] = test ? flagOf(value, test) : value;
  }
  return line;
}

type MappingsFound = Pick<FileSummary, "mappedPaths" | "mappedValues" | "similarPaths">;

const MAX_VALUES_NOTED = 50;

function noteWhatWasFound(found: MappingsFound, record: object, path: string, value: unknown, wanted = ""): void {
  if (value !== undefined) found.mappedPaths.add(path);
  if (!found.mappedPaths.has(path)) {
    for (const other of pathsAsDeepAs(path, record))
      if (isNearSpelling(other, path)) found.similarPaths.add(`${path}==${other}`);
  }
  if (!wanted || !isNonEmpty(value)) return;
  const text = asText(value).toLowerCase();
  const isWorthNoting =
    found.mappedValues.size < MAX_VALUES_NOTED || text === wanted.toLowerCase() || isNearSpelling(text, wanted);
  if (isWorthNoting && text.length < 100) found.mappedValues.add(`${path}==${text}`);
}

function pathsAsDeepAs(path: string, record: object): string[] {
  return leavesOf(record, path.split(".").length).map(([leaf]) => leaf);
}

/**
 * An absent value counts as empty. But it does not count as different from a given value, or `ok=status!=error` would
 * make every record without a status a success.
 */
function flagOf(value: unknown, test: { equal: boolean; value: string }): boolean | undefined {
  if (test.value === "") return !isNonEmpty(value) === test.equal;
  if (value === undefined || value === null) return undefined;
  const isEqual = asText(value).toLowerCase() === test.value.toLowerCase();
  return isEqual === test.equal;
}

/** Finds the header of a CSV file whose columns are native keys or mapped ones. Letter case does not matter. */
export function nativeHeader(head: Buffer, readOptions: ReadOptions): CsvHeader | undefined {
  const mappings = mappingsOf(readOptions);
  const paths = mappings.flatMap(({ path }) => [path, path.split(".")[0] ?? ""]);
  const known = [...paths, ...readOptions.labels, ...Object.keys(NATIVE_KEYS).flatMap(namesOfKey), ...BUILT_IN_LABELS];
  const knownSpelling = (name: string): string => known.find((key) => key.toLowerCase() === name.toLowerCase()) ?? name;
  const isColumn = (names: string[], field: string): boolean => {
    const path = mappings.findLast((mapping) => mapping.field === field)?.path ?? field;
    return names.some((name) => path === name || path.startsWith(`${name}.`));
  };
  return headersIn(head)
    .map((header) => ({ ...header, names: header.names.map(knownSpelling) }))
    .find(({ names }) => isColumn(names, "tool") && (mappings.length > 0 || isColumn(names, "ok")));
}
