// Checks one call against both the old schema and the new one.

import { argsOf, type Call } from "../../../core/call.js";
import type { Issue } from "../../../core/diagnosis.js";
import { isFailure } from "../../../core/outcome.js";
import { keysIn } from "../../../core/schema-keys.js";
import { PROBLEM_NAMES } from "../../../diagnose/causes/issues.js";
import { secretsInArguments } from "../../../text/argument-secrets.js";
import { limitDepth } from "../../../text/json.js";
import { maskValue } from "../../../text/secrets.js";
import { hasWord } from "../../../text/words.js";
import type { CompiledSchema } from "./schema.js";
import { type Violation, violationsIn } from "./violations.js";

export interface CheckedCall {
  /** The kinds of violation that the old schema finds. This is undefined if there is no old schema. */
  oldKinds: string[] | undefined;
  /** Those of the old kinds that are at a field which the error message names. */
  namedKinds: string[];
  newViolations: Violation[];
  /**
   * The keys that the new schema does not declare, and those that only the old one did. Both are empty for a failed
   * call.
   */
  undeclared: string[];
  dropped: string[];
}

/** Matches the ways in which loggers end a string that they have shortened, such as `…` or `[truncated 900 chars]`. */
const CUT_SHORT = /(?:…|truncated[^\n]{0,30}[\])>]|\.\.\. ?\(?\d+ more \w+\)?)$/i;
const NOT_JSON: Violation = { kind: "json", field: "", pattern: PROBLEM_NAMES.json };

/**
 * Returns undefined if the call cannot be checked. That is so if the log lacks its arguments, if the check takes too
 * long, or if the only violations are in strings that the logger cut short.
 */
export function checkCall(
  call: Call,
  schema: CompiledSchema,
  old: CompiledSchema | undefined,
): CheckedCall | undefined {
  const { outcome, message = "" } = call.result;
  const issues = call.diagnosis?.cause?.issues ?? [];
  const [args, hasFailed] = [argsOf(call), isFailure(outcome)];
  // If the model sent broken JSON, the log may hold whatever the framework put in its place, so we go by the message.
  if (issues.some(({ problem }) => problem === "json"))
    return { oldKinds: [NOT_JSON.kind], namedKinds: [], newViolations: [NOT_JSON], undeclared: [], dropped: [] };
  if (args === undefined || typeof args === "string") return undefined;
  const inNew = violationsIn(args, schema);
  const inOld = old === schema ? inNew : old && violationsIn(args, old);
  if (!inNew || (old && !inOld)) return undefined;

  // Many servers silently strip an extra key that their schema forbids. So such a key explains a failure only if the
  // message says so.
  const matters = ({ extraKey }: Violation): boolean =>
    extraKey === undefined || !hasFailed || isNamedByError(extraKey, issues, message);
  const was = inOld?.filter(matters);
  // If a call worked although the old schema finds a violation in it, the server does not enforce that rule.
  const isTolerated = ({ kind }: Violation): boolean => !hasFailed && (was?.some((one) => one.kind === kind) ?? false);
  const enforced = inNew.filter((one) => matters(one) && !isTolerated(one));
  const newViolations = withoutSecretValues(
    enforced.filter((one) => !isInCutValue(one)),
    args,
  );
  const { lacking, undeclared } = keysIn(args, schema.json);
  const declaredBefore = old && !hasFailed ? keysIn(args, old.json).declared : new Set();
  const dropped = [...lacking].filter((key) => declaredBefore.has(key));
  if (enforced.length > 0 && newViolations.length === 0 && dropped.length === 0) return undefined;

  // If one key is missing and one unknown key was sent, the model used the wrong name.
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

function withoutSecretValues(violations: Violation[], args: unknown): Violation[] {
  const secrets = violations.length > 0 ? secretsInArguments(args) : [];
  if (secrets.length === 0) return violations;
  return violations.map((one) =>
    "value" in one ? { ...one, value: maskValue(limitDepth(one.value), "", secrets) } : one,
  );
}

/** A string that was cut short is still a string, so a complaint about its type stands. */
function isInCutValue({ kind, value }: Violation): boolean {
  return typeof value === "string" && CUT_SHORT.test(value.slice(-50)) && !kind.endsWith(" type");
}

/** A validator's message may repeat every argument, so if we could read its issues we look only at those. */
function isNamedByError(key: string, issues: Issue[], message: string): boolean {
  if (issues.some(({ problem, field }) => problem === "unknown" && (field === null || hasWord(message, key))))
    return true;
  const fields = issues.flatMap(({ field }) => field ?? []);
  return hasWord(fields.length > 0 ? fields.join(" ") : message, key);
}
