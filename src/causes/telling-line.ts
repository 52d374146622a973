// Finds the line of a message that says what went wrong, and trims it to a short sentence.
import { shorten } from "../excerpt.js";
import { maskNames, PLACEHOLDER } from "./mask.js";
import { anyWord, regex, rewrite } from "./regex.js";

const MAX_LINE = 400;
const MAX_PATTERN = 160;

/** Words that say that something failed, but not what. */
const EMPTY_WORD = anyWord(`
  an? the with while in for of to at has was is errors? err exception fatal fail(?:ed|ure)? occurred encountered
  following tool call(?:ing)? execut(?:e|ing|ion) running process(?:ing)? command request operation exit(?:ed)? code
  status non-zero returned output stdout stderr result message details? reason traceback most recent last uncaught
  unhandled mcp npm line caused by 错误 失败 异常 执行 调用 工具 请求`);
const EMPTY = regex(
  "gi",
)`${PLACEHOLDER}|(?<![a-z])${EMPTY_WORD}(?![a-z])|(?<=exit\w* (?:with )?(?:code|status):? )\d+|[^\p{L}\d]`;
const NOTHING = new RegExp(EMPTY.source, "giu");

/** A header such as `Chunk ID: 7f3a` or `Wall time: 0.1 seconds`: a short label, then a number or an id. */
const METADATA = /^[A-Za-z][\w ]{0,24}[:=]? ?[a-f]*<n>[\w<>.-]*(?: \w+)?$/;
/** Stack frames, passing tests, prompts, warnings and rules. */
const ASIDE =
  /^(?:at |File "|[>$+] |[✓✔√]|(?:PASS|ok|hint|note|help|INFO|DEBUG)\b|(?:<n> *)?\| )|\b\w*(?:[Ww]arning|WARN\w*|warn)\b[:\] ]/;
const CARETS = /^[\s|]*[~^]+\s*$/;

const COMMAND = /^\W*(?:Error: )?(?:exit (?:code|status)|(?:command|process) (?:failed|exited))/i;
const EXIT_CODE = /^\W*exit code:? (-?\d+)/i;
const TRACEBACK = /^Traceback \(most recent call last\)/;
const EXCEPTION = /^[\w.]*[A-Z]\w*(?::|$)/;

/** Signs that a line reports a failure, strongest first. */
const SIGNS = [
  regex("i")`
    (?:error|exception|fatal|panic)\b(?: ?\[?[A-Z]+\d+\]?)?:|^npm (?:error|ERR!) (?!code)|panicked at
    |not found|no such|no matches|denied|refused|timed out|syntax error|undefined(?::| reference)|is a directory
    |(?:^|: |\*\* )(?:cannot|can't|could not|couldn't|unable to|failed to|invalid|unknown|unrecognized|no \w+|not )`,
  /\b(?:error|fail(?:ed|s|ure)?|conflict|rejected|abort(?:ed|ing)?|killed|missing|cannot|invalid|not)\b|失败|错误|不存在/i,
];

const WRAPPERS: [RegExp, string][] = [
  [/<\/?(?:tool_use_error|error|stderr|stdout)>/g, ""],
  [
    /\b(?:Error|Failed|An error occurred while) (?:executing|calling|invoking|running|in) (?:the )?tool(?: \S+?)?(?::|\. Please try again\. Error:)/gi,
    "",
  ],
  [/\bMCP error -?(?:\d+|<n>):/g, ""],
];

/** Advice varies with what the tool could suggest, and the failure is the same. */
const ADVICE =
  /(?:[.?!;] +| \(|, )(?:did you mean|perhaps|available|valid \w+ are|note:|hint:|please|try|see|use|make sure|to \w+ \w+)\b.*|[，。]请.*/i;
const SYSTEM_ERROR =
  /^.*: ((?:No such file or|Is a|Not a) directory|Permission denied|File exists|No space left on device)(?: \(os error.*)?$/;
const FAILED_TEST = /^\W*(FAIL(?:ED)?)\b.*?(?: - (.*))?$/;

export function withoutWrappers(text: string): string {
  return rewrite(text, WRAPPERS);
}

function saysSomething(text: string): boolean {
  return text.replace(NOTHING, "") !== "";
}

/** The exception that ends the last Python traceback, and what follows it. */
export function afterTraceback(lines: string[]): string[] {
  const start = lines.findLastIndex((line) => TRACEBACK.test(line));
  const end = start < 0 ? -1 : lines.findIndex((line, index) => index > start && EXCEPTION.test(line));
  return end < 0 ? lines : lines.slice(end);
}

/** For a message whose numbers and paths are masked. `isOutput` marks what a command printed. */
export function tellingLine(message: string, isOutput: boolean): string {
  const text = withoutWrappers(message).trim();
  const all = text.split(/\r\n?|\n/);
  const fromException = afterTraceback(all);
  if (fromException !== all) return trim(fromException[0] ?? "");

  const lines = all
    // A line above carets is source code.
    .filter(
      (_, index) =>
        !CARETS.test(all[index + 1] ?? "") ||
        (SIGNS[0]?.test(all[index] ?? "") === true && !/\bthrow\b/.test(all[index] ?? "")),
    )
    .map((line) => line.slice(0, MAX_LINE).replace(/\s+/g, " ").trim())
    .filter(
      (line) =>
        !METADATA.test(line) && !ASIDE.test(line) && !(COMMAND.test(line) && all.length > 1) && saysSomething(line),
    );
  const isCommand = isOutput || COMMAND.test(text);
  const isSentence = (line: string): boolean => /(?:\p{L}{2,} ){2}\p{L}{2,}|[一-鿿]{4}/u.test(line);
  // A tool's own message leads with the point, and what follows may quote anything. A line that ends in a colon only introduces.
  const lead = lines[0] ?? "";
  if (!isCommand && isSentence(lead) && !lead.endsWith(":") && !/^[\w ]+: .*\.{3}$/.test(lead)) return trim(lead);

  const flagged = SIGNS.map((sign) => lines.findIndex((line) => sign.test(line))).find((index) => index >= 0);
  const index = flagged ?? (isCommand ? lines.findLastIndex(isSentence) : 0);
  const line = lines[index];
  if (line !== undefined) return trim(line.endsWith(":") ? `${line} ${lines[index + 1] ?? ""}` : line);
  const exit = EXIT_CODE.exec(text)?.[1];
  return exit ? `exit code ${exit}, with no error message` : trim(all[0] ?? "") || "no readable message";
}

/** Drops what leads up to the point: programs, places, log levels. An error's class or code is part of the point. */
function trim(line: string): string {
  const whole = line.slice(0, MAX_LINE).replace(/\s+/g, " ").trim();
  const sentence = whole.replace(SYSTEM_ERROR, "$1").replace(FAILED_TEST, "a test failed: $2").replace(ADVICE, "");
  // A message that is all one quotation would be masked away.
  const masked =
    [maskNames(sentence), maskNames(sentence.replace(/["'{}[\]]/g, "")), sentence].find(saysSomething) ?? sentence;
  const segments = masked
    .replace(/^(?:[^\p{L}<'[(]|\[[^\]]*\] (?=\w))+/u, (lead) => (/\d/.test(lead) ? lead : ""))
    .split(": ");
  const isPoint = (segment: string, index: number): boolean =>
    saysSomething(segment) &&
    (/ |[A-Z\d一-鿿]/.test(segment.replace(PLACES, "")) || !segments.slice(index + 1).some(isWordy));
  const start = Math.max(segments.findIndex(isPoint), 0);
  return shorten(
    segments
      .slice(start)
      .join(": ")
      .replace(/[\s.:。]+$/, ""),
    MAX_PATTERN,
  );
}

const PLACES = regex("g")`[:(]?${PLACEHOLDER}\)?`;

function isWordy(segment: string): boolean {
  return /\w \w/.test(segment) && saysSomething(segment);
}
