// A failure's message -> its cause: what a developer would fix as one thing. A cause depends on its message alone,
// so grouping does not depend on the order of the log.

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

/** Raise it whenever a message gets another cause, so that `compare` does not take the difference for news. */
export const CAUSE_RULES = 1;

type CauseText = Pick<Cause, "kind" | "pattern" | "issues">;

const VALUE = regex("g")`${PLACEHOLDER}`;

export function causeKey({ kind, pattern, issues }: CauseText): string {
  if (issues.length > 0) return `${kind} ${issues.map(issueKey).join("; ")}`;
  // "1 file" and "2 files" are one cause.
  return `${kind} ${pattern
    .replace(/(<n> \w+?)(?:e?s|e)\b/g, "$1")
    .replace(VALUE, "_")
    .toLowerCase()}`;
}

function toCause(text: CauseText, isCheckReport: boolean = false): Cause {
  const { kind, pattern, issues } = text;
  const problems = issues.map(({ problem }) => problem).filter((problem, index, all) => all.indexOf(problem) === index);
  return { kind, pattern, issues, key: causeKey(text), problems, isCheckReport };
}

/** The wording that fits two failures of one cause. The order of the two does not matter. */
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

/** The number that the caller sent never matters, and would make each message a new one to read. */
const NUMBER_SENT = /\d(?<=(?:got |received |was |input_value=)-?\d)\d*/g;

/** A no-break space would split a cause, and a long run of blanks makes every pattern slow. */
const ODD_SPACE = /\s{40,}|[\xa0\u2000-\u200a\u202f]/g;

function withPlainSpaces(text: string): string {
  // Most have none, and a search finds that out faster than a replacement.
  return text.search(ODD_SPACE) < 0 ? text : text.replace(ODD_SPACE, (space) => (space.includes("\n") ? "\n\n" : " "));
}

/** For a message whose secrets are masked. Undefined for a failure without one. */
export function causeOf(kind: Failure, message: string | undefined): Cause | undefined {
  if (!message?.trim()) return undefined;
  const plain = withPlainSpaces(keepBothEnds(message));
  if (kind === "args") return causeOfRejection(plain.replace(NUMBER_SENT, "0"));
  const text = unwrap(plain);
  const general = replaceNumbersAndPaths(text);
  // What a command prints is never the tool's validator, whatever it reads like.
  return kind === "useful" ? causeOfOutput(general) : (causeOfError(general) ?? causeOfToolValidation(text));
}
