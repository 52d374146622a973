// Finds the line of a message that says what went wrong.
import { regex } from "../../text/regex.js";
import { HOOK_FAILED, LINT_PROBLEMS, MERGE_CONFLICT } from "./check-reports.js";
import { saysSomething, toSentence } from "./sentence.js";

const MAX_LINE = 400;

/**
 * Matches a header such as `Chunk ID: 7f3a` or `Wall time: 0.1 seconds`, which is a short label followed by a number or
 * an id.
 */
const METADATA = /^[A-Za-z][\w ]{0,24}[:=] ?[a-f]*<n>[\w<>.-]*(?: \w+)?$/;
/**
 * Matches lines that are never the error itself: stack frames, test names, prompts, quoted source, hints and warnings.
 */
const NOT_THE_ERROR = regex()`
  ^(?:at |File "|[>$+] |[✓✔√●✕]|(?:PASS|ok|hint|note|help|INFO|DEBUG)\b|(?:<n> *)?\| |throw )
  |(?:[Ww]arning|WARN|\bwarn)\b[:\] ]`;

const EXIT = /\bexit(?:ed)? (?:with )?(?:code|status):? (-?\d+)|^[^\w\n]*(?:Error: )?Command failed/im;
const TRACEBACK = /^Traceback \(most recent call last\)/;
const EXCEPTION = /^(?:[\w.]|<n>)*[A-Z]\w*(?::|$)/;
const FAILED_TESTS = /^[^\w\n]*FAIL(?:ED)?\b|<n> (?:tests? )?fail(?:ed|ing)\b/m;
/**
 * What a check finds is different in every run, so we replace its whole report with one phrase. These are tried
 * before failed tests.
 */
export const SUMMARIES: [RegExp, string][] = [
  [regex("m")`${HOOK_FAILED}|^\[FAILED\] `, "a commit hook failed"],
  [regex("m")`${MERGE_CONFLICT}`, "merge conflict"],
  [regex("m")`<n> ${LINT_PROBLEMS}`, "lint found problems"],
];
const ABOUT_A_TEST = /assert|expect|^\W*FAIL/i;
const SENTENCE = /(?:\p{L}{2,} ){2}\p{L}{2,}|[一-鿿]{4}/u;
/** Matches a line that only announces the next one, such as `The following errors occurred:`. */
const INTRODUCTION =
  /(?:fail(?:ed|ure)|errors?|exception|following|reasons?|issues?|occurred|because|returned|said)\b[^:]{0,30}:$/i;

/** Matches a line that is certainly an error, such as `TypeError: …`, `permission denied` or `cannot open a.txt`. */
const CLEAR_ERROR = regex("iu")`
  (?:error|exception|fatal|panic)\b(?: ?\[?[A-Z]+\d+\]?)?:|^npm (?:error|ERR!) (?!code)|panicked at|^❌
  |not found|no such|no matches|denied|refused|timed out|syntax error|undefined(?::| reference)|is a directory
  |(?:^|: |\*\* )(?:cannot|can't|could not|couldn't|unable to|failed to|invalid|unknown|unrecognized|no \w+|not )`;
const POSSIBLE_ERROR =
  /\b(?:error|fail(?:ed|s|ure)?|conflict|rejected|abort(?:ed|ing)?|killed|missing|cannot|invalid|not)\b|失败|错误|不存在/i;

/** Returns the lines from the exception that ends the last Python traceback, or undefined if there is none. */
export function fromException(lines: string[]): string[] | undefined {
  const start = lines.findLastIndex((line) => TRACEBACK.test(line));
  const end = start < 0 ? -1 : lines.findIndex((line, index) => index > start && EXCEPTION.test(line));
  return end < 0 ? undefined : lines.slice(end);
}

/**
 * The message must already have placeholders for its numbers and paths. `isOutput` says that it is a command's output.
 */
export function errorLine(message: string, isOutput: boolean): { text: string; isReport?: boolean } {
  const all = message
    .trim()
    .replace(/, std(?:out|err): /g, "\n")
    .split(/\r\n?|\n/);
  const exception = fromException(all)?.[0];
  if (exception !== undefined) return { text: toSentence(tidy(exception)) };

  const isCommand = isOutput || EXIT.test(all.slice(0, 4).join("\n"));
  const summary = isCommand ? SUMMARIES.find(([pattern]) => pattern.test(message))?.[1] : undefined;
  if (summary) return { text: summary, isReport: true };
  const testsFailed = all.length > 1 && FAILED_TESTS.test(message);
  const lines = all.map(tidy).filter((line) => {
    const isHeader = METADATA.test(line) || (all.length > 1 && EXIT.test(line));
    return !isHeader && !NOT_THE_ERROR.test(line) && !(testsFailed && ABOUT_A_TEST.test(line)) && saysSomething(line);
  });
  const index = testsFailed ? lines.findIndex((line) => CLEAR_ERROR.test(line)) : chooseLine(lines, isCommand);
  const line = lines[index];
  if (line !== undefined) return { text: toSentence(withWhatItIntroduces(line, lines[index + 1])) };
  if (testsFailed) return { text: "tests ran and failed", isReport: true };
  const code = isCommand ? EXIT.exec(message)?.[1] : undefined;
  return { text: code ? `exit code ${code}, with no error message` : toSentence(tidy(all[0] ?? "")) };
}

/** A line such as `Error:` says nothing without the one that follows it. */
export function withWhatItIntroduces(line: string, next = ""): string {
  return INTRODUCTION.test(line) ? `${line} ${next.trim()}`.trim() : line;
}

function chooseLine(lines: string[], isCommand: boolean): number {
  // A tool's own message starts with its point, and the rest may quote anything.
  if (!isCommand && SENTENCE.test(lines[0] ?? "") && !lines[0]?.endsWith("...")) return 0;
  for (const pattern of [CLEAR_ERROR, POSSIBLE_ERROR]) {
    const index = lines.findIndex((line) => pattern.test(line));
    if (index >= 0) return index;
  }
  // In a command's output, the last sentence is the likeliest reason. This skips the lines of a listing, which are not
  // sentences.
  return isCommand ? lines.findLastIndex((line) => SENTENCE.test(line) || /^\S+(?: '…'| <url>)?: \S/.test(line)) : 0;
}

function tidy(line: string): string {
  return line.slice(0, MAX_LINE).replace(/\s+/g, " ").trim();
}
