// Turns a failure's message into its cause, which is something that a developer would fix as one thing. A cause depends
// only on its own message, so the grouping does not depend on the order of the log.

import type { Cause } from "../../core/diagnosis.js";
import type { Failure } from "../../core/outcome.js";
import { keepBothEnds } from "../../text/excerpt.js";
import { memoised } from "../../text/memo.js";
import { regex } from "../../text/regex.js";
import { readsLikeValidator } from "../../text/validator-text.js";
import { errorLine } from "./error-line.js";
import { describeIssues, issueKey, readIssues, sharedIssues } from "./issues.js";
import { PLACEHOLDER, replaceNumbersAndPaths } from "./placeholders.js";
import { unwrap } from "./unwrap.js";

/**
 * A release that gives some message a different cause must increase this or `COUNTING_RULES`. `compare` then knows not
 * to report the difference as a new cause.
 */
export const CAUSE_RULES = 1;

type CauseText = Pick<Cause, "kind" | "pattern" | "issues">;

const VALUE = regex("g")`${PLACEHOLDER}`;

export function causeKey({ kind, pattern, issues }: CauseText): string {
  if (issues.length > 0) return `${kind} ${issues.map(issueKey).join("; ")}`;
  // "1 file" and "2 files" are the same cause.
  const singular = pattern.replace(/(<n> \w+?)(?:e?s|e)\b/g, "$1");
  return `${kind} ${singular.replace(VALUE, "_").toLowerCase()}`;
}

function toCause(text: CauseText, isCheckReport: boolean = false): Cause {
  const { kind, pattern, issues } = text;
  const problems = issues.map(({ problem }) => problem).filter((problem, index, all) => all.indexOf(problem) === index);
  return { kind, pattern, issues, key: causeKey(text), problems, isCheckReport };
}

/** Given two failures with the same cause, returns a wording that fits both. Their order does not matter. */
export function sharedCause(a: Cause, b: Cause): Cause {
  if (a === b || a.pattern === b.pattern) return a;
  if (a.issues.length === 0) return a.pattern < b.pattern ? a : b;
  const issues = sharedIssues(a.issues, b.issues);
  return { ...a, issues, pattern: describeIssues(issues) };
}

function fromLine(kind: Failure, general: string): Cause {
  const { text, isReport } = errorLine(general, kind === "useful");
  return toCause({ kind, pattern: text || "no readable message", issues: [] }, isReport);
}

function fromValidator(kind: Failure, text: string): Cause {
  const issues = readIssues(text);
  return issues.length > 0
    ? toCause({ kind, pattern: describeIssues(issues), issues })
    : fromLine(kind, replaceNumbersAndPaths(text));
}

const causeOfRejection = memoised((message) => fromValidator("args", unwrap(message)));
const causeOfToolValidation = memoised((text) => fromValidator("error", text));
const causeOfOutput = memoised((general) => fromLine("useful", general));
const causeOfError = memoised((general) => (readsLikeValidator(general) ? null : fromLine("error", general)));

/**
 * Matches the number in `got 57`. It never matters to the cause, and without it far more messages are ones that we have
 * already read.
 */
const NUMBER_SENT = /\d(?<=(?:got |received |was |input_value=)-?\d)\d*/g;

/** A no-break space would split one cause in two, and a long run of blanks would make every pattern slow. */
const ODD_SPACE = /\s{40,}|[\xa0\u2000-\u200a\u202f]/g;

function withPlainSpaces(text: string): string {
  // Most messages have none, and searching is faster than replacing.
  return text.search(ODD_SPACE) < 0 ? text : text.replace(ODD_SPACE, (space) => (space.includes("\n") ? "\n\n" : " "));
}

/** The message must already have its secrets masked. Returns undefined if there is no message. */
export function causeOf(kind: Failure, message: string | undefined): Cause | undefined {
  if (!message?.trim()) return undefined;
  const plain = withPlainSpaces(keepBothEnds(message));
  if (kind === "args") return causeOfRejection(plain.replace(NUMBER_SENT, "0"));
  const text = unwrap(plain);
  const general = replaceNumbersAndPaths(text);
  // A command's output is never the tool's own validator speaking, however much it sounds like one.
  return kind === "useful" ? causeOfOutput(general) : (causeOfError(general) ?? causeOfToolValidation(text));
}
