// One call against the old schema and the new: all that a replay needs to know of it.

import { argsOf, type Call } from "../../../core/call.js";
import type { Issue } from "../../../core/diagnosis.js";
import { isFailure } from "../../../core/outcome.js";
import { PROBLEM_NAMES } from "../../../diagnose/causes/issues.js";
import { hasWord } from "../../../text/words.js";
import { keysIn } from "./keys.js";
import type { CompiledSchema } from "./schema.js";
import { type Violation, violationsIn } from "./violations.js";

export interface CheckedCall {
  /** The kinds of violation that the old schema finds. Undefined without one. */
  oldKinds: string[] | undefined;
  /** Of those, the kinds at a field that the failure's message names. */
  namedKinds: string[];
  newViolations: Violation[];
  /** These two are empty for a failure. */
  undeclared: string[];
  dropped: string[];
}

/** How loggers end a text that they have shortened. */
const CUT_SHORT = /(?:…|truncated[^\n]{0,30}[\])>]|\.\.\. ?\(?\d+ more \w+\)?)$/i;
const NOT_JSON: Violation = { kind: "json", field: "", pattern: PROBLEM_NAMES.json };

/** Undefined if the log lacks the call's arguments, if they cannot be checked, or if all that is wrong is that it cut them. */
export function checkCall(
  call: Call,
  schema: CompiledSchema,
  old: CompiledSchema | undefined,
): CheckedCall | undefined {
  const { outcome, message = "" } = call.result;
  const issues = call.diagnosis?.cause?.issues ?? [];
  const [args, hasFailed] = [argsOf(call), isFailure(outcome)];
  // A log may hold what a framework put in place of the broken JSON.
  if (issues.some(({ problem }) => problem === "json"))
    return { oldKinds: [NOT_JSON.kind], namedKinds: [], newViolations: [NOT_JSON], undeclared: [], dropped: [] };
  if (args === undefined || typeof args === "string") return undefined;
  const inNew = violationsIn(args, schema);
  const inOld = old === schema ? inNew : old && violationsIn(args, old);
  if (!inNew || (old && !inOld)) return undefined;

  // Many servers strip an extra key that their schema forbids, so it explains a failure only if the message says so.
  const matters = ({ extraKey }: Violation): boolean =>
    extraKey === undefined || !hasFailed || isNamedByError(extraKey, issues, message);
  const was = inOld?.filter(matters);
  // What the old schema finds in a call that worked, its server does not enforce.
  const isTolerated = ({ kind }: Violation): boolean => !hasFailed && (was?.some((one) => one.kind === kind) ?? false);
  const enforced = inNew.filter((one) => matters(one) && !isTolerated(one));
  const newViolations = enforced.filter((one) => !isInCutValue(one));
  const { lacking, undeclared } = keysIn(args, schema);
  const declaredBefore = old && !hasFailed ? keysIn(args, old).declared : new Set();
  const dropped = [...lacking].filter((key) => declaredBefore.has(key));
  if (enforced.length > 0 && newViolations.length === 0 && dropped.length === 0) return undefined;

  const [missing, ...others] = newViolations.filter(({ instead }) => instead === null);
  if (missing && others.length === 0 && undeclared.size === 1) missing.instead = [...undeclared][0] ?? null;
  const kinds = (violations: Violation[]): string[] => [...new Set(violations.map(({ kind }) => kind))];
  return {
    oldKinds: was && kinds(was),
    namedKinds: kinds(was?.filter(({ field }) => issues.some((issue) => issue.field === field)) ?? []),
    newViolations,
    undeclared: hasFailed ? [] : [...undeclared],
    dropped,
  };
}

/** A text that was cut is still a text, so a wrong type stands. */
function isInCutValue({ kind, value }: Violation): boolean {
  return typeof value === "string" && CUT_SHORT.test(value.slice(-50)) && !kind.endsWith(" type");
}

/** A validator's message may echo every argument, so where it was understood only its issues count. */
function isNamedByError(key: string, issues: Issue[], message: string): boolean {
  if (issues.some(({ problem, field }) => problem === "unknown" && (field === null || hasWord(message, key))))
    return true;
  const fields = issues.flatMap(({ field }) => field ?? []);
  return hasWord(fields.length > 0 ? fields.join(" ") : message, key);
}
