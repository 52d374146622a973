// Finds the line of a message that says what went wrong.
import { regex } from "../../text/regex.js";
import { saysSomething, toSentence } from "./sentence.js";

const MAX_LINE = 400;

/** A header such as `Chunk ID: 7f3a` or `Wall time: 0.1 seconds`: a short label, then a number or an id. */
const METADATA = /^[A-Za-z][\w ]{0,24}[:=] ?[a-f]*<n>[\w<>.-]*(?: \w+)?$/;
/** Stack frames, test names, prompts, source excerpts, hints and warnings. */
const NOT_THE_ERROR = regex()`
  ^(?:at |File "|[>$+] |[✓✔√●✕]|(?:PASS|ok|hint|note|help|INFO|DEBUG)\b|(?:<n> *)?\| |throw )
  |(?:[Ww]arning|WARN|\bwarn)\b[:\] ]`;

const EXIT = /\bexit(?:ed)? (?:with )?(?:code|status):? (-?\d+)|^[^\w\n]*(?:Error: )?Command failed/im;
const TRACEBACK = /^Traceback \(most recent call last\)/;
const EXCEPTION = /^(?:[\w.]|<n>)*[A-Z]\w*(?::|$)/;
const FAILED_TESTS = /^[^\w\n]*FAIL(?:ED)?\b|<n> (?:tests? )?fail(?:ed|ing)\b/m;
/** A check's own findings differ at every run, and what it found is not the tool's fault. They outrank failed tests. */
export const SUMMARIES: [RegExp, string][] = [
  [
    /(?:pre-commit|pre-push|commit-msg) (?:script|hook).{0,20}(?:failed|exited)|^- hook id:|^\[FAILED\] /m,
    "a commit hook failed",
  ],
  [/^CONFLICT \(/m, "merge conflict"],
  [/<n> (?:issues?:$|problems? \()/m, "lint found problems"],
];
const ABOUT_A_TEST = /assert|expect|^\W*FAIL/i;
const SENTENCE = /(?:\p{L}{2,} ){2}\p{L}{2,}|[一-鿿]{4}/u;
/** A line that only announces the next one. */
const INTRODUCTION =
  /(?:fail(?:ed|ure)|errors?|exception|following|reasons?|issues?|occurred|because|returned|said)\b[^:]{0,30}:$/i;

const CLEAR_ERROR = regex("iu")`
  (?:error|exception|fatal|panic)\b(?: ?\[?[A-Z]+\d+\]?)?:|^npm (?:error|ERR!) (?!code)|panicked at|^❌
  |not found|no such|no matches|denied|refused|timed out|syntax error|undefined(?::| reference)|is a directory
  |(?:^|: |\*\* )(?:cannot|can't|could not|couldn't|unable to|failed to|invalid|unknown|unrecognized|no \w+|not )`;
const POSSIBLE_ERROR =
  /\b(?:error|fail(?:ed|s|ure)?|conflict|rejected|abort(?:ed|ing)?|killed|missing|cannot|invalid|not)\b|失败|错误|不存在/i;

/** From the exception that ends the last Python traceback. Without one, nothing. */
export function fromException(lines: string[]): string[] | undefined {
  const start = lines.findLastIndex((line) => TRACEBACK.test(line));
  const end = start < 0 ? -1 : lines.findIndex((line, index) => index > start && EXCEPTION.test(line));
  return end < 0 ? undefined : lines.slice(end);
}

/** For a message whose numbers and paths are masked. `isOutput` marks what a command printed. */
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
  if (line !== undefined)
    return { text: toSentence(INTRODUCTION.test(line) ? `${line} ${lines[index + 1] ?? ""}` : line) };
  if (testsFailed) return { text: "tests ran and failed", isReport: true };
  const code = isCommand ? EXIT.exec(message)?.[1] : undefined;
  return { text: code ? `exit code ${code}, with no error message` : toSentence(tidy(all[0] ?? "")) };
}

function chooseLine(lines: string[], isCommand: boolean): number {
  // A tool's own message leads with the point, and what follows may quote anything.
  if (!isCommand && SENTENCE.test(lines[0] ?? "") && !lines[0]?.endsWith("...")) return 0;
  for (const pattern of [CLEAR_ERROR, POSSIBLE_ERROR]) {
    const index = lines.findIndex((line) => pattern.test(line));
    if (index >= 0) return index;
  }
  // A command's last sentence is the likeliest reason. The lines of a listing are no sentences.
  return isCommand ? lines.findLastIndex((line) => SENTENCE.test(line) || /^\S+: \S/.test(line)) : 0;
}

function tidy(line: string): string {
  return line.slice(0, MAX_LINE).replace(/\s+/g, " ").trim();
}
