// A failure's message -> its cause: what a developer would fix as one thing. A cause depends on its message alone,
// so grouping does not depend on the order of the log.
import type { Blame, Failure, Result } from "../../model/call.js";
import { isFailure } from "../../model/call.js";
import type { ArgumentProblem } from "../../model/report.js";
import { bothEnds, own } from "../../text/excerpt.js";
import { regex } from "../../text/regex.js";
import { blameOfPattern } from "../blame.js";
import { describeIssues, type Issue, issueKey, readIssues, sharedIssues } from "./issues.js";
import { maskNumbersAndPaths, PLACEHOLDER } from "./mask.js";
import { tellingLine } from "./telling-line.js";
import { unwrap } from "./unwrap.js";
import { readsLikeValidator } from "./validator-text.js";

export interface Wording {
  kind: Failure;
  pattern: string;
  /** Empty unless the message is a validator's. */
  issues: Issue[];
}

export interface Cause extends Wording {
  /** Equal for the failures of one cause, whose patterns may differ in detail. */
  key: string;
  /** Of its issues, each once. */
  problems: ArgumentProblem[];
  blame: Blame;
}

const VALUE = regex("g")`${PLACEHOLDER}`;

export function causeKey({ kind, pattern, issues }: Wording): string {
  if (issues.length > 0) return `${kind} ${issues.map(issueKey).join("; ")}`;
  // "1 file" and "2 files" are one cause.
  return `${kind} ${pattern
    .replace(/(<n> \w+?)(?:e?s|e)\b/g, "$1")
    .replace(VALUE, "_")
    .toLowerCase()}`;
}

function toCause(wording: Wording): Cause {
  const { kind, pattern, issues } = wording;
  const problems = issues.map(({ problem }) => problem).filter((problem, index, all) => all.indexOf(problem) === index);
  return { kind, pattern, issues, key: causeKey(wording), problems, blame: blameOfPattern(kind, pattern) };
}

/** The wording that fits two failures of one cause. The order of the two does not matter. */
export function shared(a: Cause, b: Cause): Cause {
  if (a === b || a.pattern === b.pattern) return a;
  if (a.issues.length === 0) return a.pattern < b.pattern ? a : b;
  const issues = sharedIssues(a.issues, b.issues);
  return { ...a, issues, pattern: describeIssues(issues) };
}

const MEMO_ENTRIES = 20_000;
const MEMO_TEXT = 600;

/** Remembers results for short texts, and starts afresh when full. */
function memoised<Value>(compute: (text: string) => Value): (text: string) => Value {
  const memo = new Map<string, Value>();
  return (text) => {
    const known = text.length > MEMO_TEXT ? undefined : memo.get(text);
    if (known !== undefined) return known;
    const copy = own(text);
    const value = compute(copy);
    if (memo.size >= MEMO_ENTRIES) memo.clear();
    if (text.length <= MEMO_TEXT) memo.set(copy, value);
    return value;
  };
}

function fromLine(kind: Failure, masked: string): Cause {
  return toCause({ kind, pattern: tellingLine(masked, kind === "useful") || "no readable message", issues: [] });
}

function fromValidator(kind: Failure, text: string): Cause {
  const issues = readIssues(text);
  return issues.length > 0
    ? toCause({ kind, pattern: describeIssues(issues), issues })
    : fromLine(kind, maskNumbersAndPaths(text));
}

const rejected = memoised((message) => fromValidator("args", unwrap(message)));
const rejectedByTool = memoised((text) => fromValidator("error", text));
const printed = memoised((masked) => fromLine("useful", masked));
const raised = memoised((masked) => (readsLikeValidator(masked) ? null : fromLine("error", masked)));

/** The number that the caller sent never matters, and would make each message a new one to read. */
const NUMBER_SENT = /\d(?<=(?:got |received |was |input_value=)-?\d)\d*/g;

/** A no-break space would split a cause, and a long run of blanks makes every pattern slow. */
const ODD_SPACE = /\s{40,}|[\xa0\u2000-\u200a\u202f]/g;

function withPlainSpaces(text: string): string {
  // Most have none, and a search finds that out faster than a replacement.
  return text.search(ODD_SPACE) < 0 ? text : text.replace(ODD_SPACE, (space) => (space.includes("\n") ? "\n\n" : " "));
}

/** Undefined for a failure without a message. */
export function causeOf(kind: Failure, message: string | undefined): Cause | undefined {
  if (!message?.trim()) return undefined;
  const plain = withPlainSpaces(bothEnds(message));
  if (kind === "args") return rejected(plain.replace(NUMBER_SENT, "0"));
  const text = unwrap(plain);
  const masked = maskNumbersAndPaths(text);
  // What a command prints is never the tool's validator, whatever it reads like.
  return kind === "useful" ? printed(masked) : (raised(masked) ?? rejectedByTool(text));
}

/** Undefined for a call that did not fail, openly or hidden. `cause` spares looking it up again. */
export function blameOf({ outcome, hidden, blame, message }: Result, cause?: Cause): Blame | undefined {
  if (!isFailure(outcome) && !hidden) return undefined;
  if (blame || outcome === "args") return blame ?? "mistake";
  return (cause ?? causeOf(isFailure(outcome) ? outcome : "useful", message))?.blame ?? "unknown";
}
