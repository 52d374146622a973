// A validator rejected a tool's arguments.

import { flattenArguments, pathsForField } from "../../core/argument-paths.js";
import type { Issue } from "../../core/diagnosis.js";
import { isObject } from "../../text/json.js";
import { changesBetween, isRenaming } from "../../text/json-diff.js";
import {
  type Advice,
  type AdviceEvidence,
  agreedByRetries,
  ifMostlyFails,
  MIN_SESSIONS,
  sentence,
  sessionsIn,
} from "../advice/evidence.js";
import { SUCCESS_KEY } from "../advice/what-worked.js";
import { sharedIssues } from "../causes/issues.js";
import type { FailedCall, SuccessfulRetry } from "../failed-call.js";
import type { Rule } from "../rule.js";

const TYPE = /^expected (string|number|integer|boolean|array|object)$/;
/** Matches the allowed values at the end of a validator's message, such as `one of "a", "b"` or `expected a | b`. */
const LISTED =
  /(?:one of|expected|must be):? ?\[?((?:["']?[\w.-]+["']?(?: ?\| ?|, | or )){1,11}["']?[\w.-]+["']?)\]?$/i;

export const rejectedArguments: Rule = {
  id: "rejected-arguments",
  blame: "mistake",
  matchesCause: ({ kind }) => kind === "args",
  findingKey: ({ failed, patternKey }) => ({ key: `${failed.tool} ${patternKey}`, namesProgram: false }),
  advise(evidence) {
    const { failures } = evidence;
    const { failed, issues = [] } = failures[0] ?? {};
    const tool = failed?.tool ?? "";
    const [wrong = "", right] = agreedByRetries(failures, renaming)?.split("\n") ?? [];
    if (issues.some(({ field }) => field === wrong || field === right))
      return ifMostlyFails(
        evidence,
        SUCCESS_KEY.word(tool, wrong),
        sentence`${tool} has no argument ${wrong}; it is ${right}.`,
      );
    const [issue, ...others] = failures.map((failure) => failure.issues).reduce(sharedIssues);
    if (!issue?.field || others.length > 0) return undefined;
    const agreeing = failures.filter((failure) => callAgrees(failure, issue));
    return sessionsIn(agreeing) >= MIN_SESSIONS
      ? aboutArgument({ ...evidence, failures: agreeing }, tool, issue.field, issue)
      : undefined;
  },
};

/**
 * A complaint about a key that the call never held is the server's own bug. To forbid a key, we must have seen it.
 */
function callAgrees({ failed: { args } }: FailedCall, { field, problem }: Issue): boolean {
  if (!isObject(args)) return problem !== "unknown";
  return pathsForField(flattenArguments(args).values.keys(), field ?? "").length > 0;
}

/** If the retry only gave one value a different key, returns the old and the new key, on two lines. */
function renaming({ removed, added, action }: SuccessfulRetry, { failed }: FailedCall): string | undefined {
  if (removed.length !== 1 || added.length !== 1) return undefined;
  const changes = changesBetween(failed.args, action.args);
  const wrong = changes.find(({ key, change }) => change === "removed" && key === removed[0]);
  const right = changes.find(({ key, change }) => change === "added" && key === added[0]);
  return wrong && right && isRenaming(wrong, right) ? `${wrong.key}\n${right.key}` : undefined;
}

/** Returns the allowed values, or undefined if the list trails off and so is not complete. */
function listedIn(wanted: string | null): string[] | undefined {
  const list = LISTED.exec(wanted ?? "")?.[1];
  return /(?:\betc|\.\.)$/.test(list ?? "") ? undefined : (list?.match(/(?!or\b)\b[\w.-]+/g) ?? undefined);
}

function aboutArgument(
  evidence: AdviceEvidence,
  tool: string,
  field: string,
  { problem, wanted, got }: Issue,
): Advice | undefined {
  if (problem === "unknown")
    return ifMostlyFails(evidence, SUCCESS_KEY.word(tool, field), sentence`${tool} has no argument ${field}.`);
  if (problem === "choice") return sentence`The argument ${field} of ${tool} must be ${listedIn(wanted)}.`;
  const type = problem === "type" ? TYPE.exec(wanted ?? "")?.[1] : undefined;
  const advice = sentence`The argument ${field} of ${tool} must be of type ${type}.`;
  return got ? ifMostlyFails(evidence, SUCCESS_KEY.type(tool, field, got), advice) : advice;
}
