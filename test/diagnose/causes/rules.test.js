// Every listed rule of the causes earns its place: without it, some message of the fixture gets another pattern.
import { expect, test, vi } from "vitest";
import { CASES } from "./cases.js";

const LISTS = [
  ["unwrap", "REPEATED_ARGUMENTS"],
  ["placeholders", "NAME_REPLACEMENTS"],
  ["sentence", "TRIMS"],
  ["error-line", "SUMMARIES"],
  ["clauses", "LAYOUTS"],
  ["binders", "BINDER_REWRITES"],
  ["grammar", "PLACES"],
  ["grammar", "NAMED_KEYS"],
  ["grammar", "SUBJECTS"],
  ["grammar", "PROBLEM_WORDS"],
];

const load = (name) => import(`../../../src/diagnose/causes/${name}.ts`);

test.each(LISTS)("each rule of %s.%s has a sample that needs it", async (file, name) => {
  const idle = [];
  for (const [index, rule] of [...(await load(file))[name].entries()]) {
    // Causes are remembered, so each rule is tried on fresh modules.
    vi.resetModules();
    (await load(file))[name].splice(index, 1);
    const { causeOf } = await load("cause");
    if (CASES.every(({ kind, message, pattern }) => causeOf(kind, message).pattern === pattern))
      idle.push(`${index} ${rule}`);
  }
  vi.resetModules();
  expect(idle).toEqual([]);
});
