// One first try against the old schema and the new: all that a replay needs to know of it.

import type { Call } from "../../model/call.js";
import { argsOf, isFailure } from "../../model/call.js";
import type { Issue } from "../../model/diagnosis.js";
import { hasWord } from "../../text/words.js";
import { PROBLEM_NAMES } from "../causes/issues.js";
import type { Schema } from "./schema.js";
import { undeclaredIn } from "./undeclared.js";
import type { Violation } from "./violations.js";
import { violationsIn } from "./violations.js";

export interface Checked {
  /** What the old schema finds. Undefined without one. */
  was: Violation[] | undefined;
  now: Violation[];
  undeclared: string[];
}

/** How loggers end a text that they have shortened. */
const CUT_SHORT = /(?:…|truncated[^\n]{0,30}[\])>]|\.\.\. ?\(?\d+ more \w+\)?)$/i;
const NOT_JSON: Violation = { kind: "json", field: "", pattern: PROBLEM_NAMES.json };

/** Undefined if the log lacks the call's arguments, or holds them cut short. */
export function check(call: Call, schema: Schema, old: Schema | undefined): Checked | undefined {
  const { outcome, message = "" } = call.result;
  const issues = call.diagnosis?.cause?.issues ?? [];
  const args = argsOf(call);
  // A log may hold what a framework put in place of the broken JSON.
  if (issues.some(({ problem }) => problem === "json")) return { was: [NOT_JSON], now: [NOT_JSON], undeclared: [] };
  if (args === undefined || typeof args === "string") return undefined;
  // Many servers strip an extra key that their schema forbids, so it explains a failure only if the message says so.
  const counts = ({ extraKey }: Violation): boolean =>
    extraKey === undefined || !isFailure(outcome) || complainsOf(extraKey, issues, message);
  const now = violationsIn(args, schema).filter(counts);
  if (now.some(({ value }) => typeof value === "string" && CUT_SHORT.test(value.slice(-50)))) return undefined;
  const was = old === schema ? now : old && violationsIn(args, old).filter(counts);
  const undeclared = undeclaredIn(args, schema);
  const [missing, ...others] = now.filter(({ instead }) => instead === null);
  if (missing && others.length === 0 && undeclared.length === 1) missing.instead = undeclared[0] ?? null;
  return { was, now, undeclared: isFailure(outcome) ? [] : undeclared };
}

/** A validator's message may echo every argument, so where it was understood only its issues count. */
function complainsOf(key: string, issues: Issue[], message: string): boolean {
  if (issues.some(({ problem, field }) => problem === "unknown" && (field === null || hasWord(message, key))))
    return true;
  const fields = issues.flatMap(({ field }) => field ?? []);
  return hasWord(fields.length > 0 ? fields.join(" ") : message, key);
}
