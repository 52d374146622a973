// Trims one line of a message down to a short sentence, with placeholders for the parts that vary.

import { shorten } from "../../text/excerpt.js";
import { anyWord, applyRewrites, regex } from "../../text/regex.js";
import { PLACEHOLDER, replaceNames } from "./placeholders.js";

const MAX_PATTERN = 160;

/** Words that say that something failed, but not what. */
const EMPTY_WORD = anyWord(`
  an? the with while in for of to at has was is errors? err exception fatal fail(?:ed|ure)? occurred encountered
  following tool call(?:ing)? execut(?:e|ing|ion) running process(?:ing)? command request operation exit(?:ed)? code
  status non zero returned output stdout stderr result message details? reason traceback most recent last uncaught
  unhandled npm line caused by`);
const EMPTY_CHINESE = /错误|失败|异常|执行|调用|工具|请求/g;
/**
 * Matches anything informative: a word that is neither empty nor a placeholder, a code that is not an exit code, or a
 * letter of another script.
 */
const SOMETHING = regex("i")`
  (?<![a-z<])(?!${EMPTY_WORD}(?![a-z]))[a-z]|\d(?<!\d\d|exit\w* (?:with )?(?:code|status):? \d)|[\u0370-\u1fff\u3040-\ud7ff]`;

/**
 * Whether a line says what went wrong. If a bare header such as `ERROR:` became the pattern, unrelated causes would be
 * merged.
 */
export function saysSomething(text: string): boolean {
  return SOMETHING.test(text.replace(EMPTY_CHINESE, ""));
}

const SYSTEM_ERROR = /(?:No such file or|Is a|Not a) directory|Permission denied|File exists|No space left on device/;
const ADVICE = anyWord(
  String.raw`did\syou\smean you\smay maybe perhaps available valid\s\w+\sare note: hint: please try see use make\ssure to\s\w+\s\w+`,
);

export const TRIMS: [RegExp, string][] = [
  // Drop a leading time, log level or bullet.
  [/^\[?<n>(?:[-:.,/ TZ+]|<n>)*\]? (?=\[?[A-Z]{4,5}\b)|^(?:\[?<n>(?:[-:.,TZ+]|<n>){4,}\]? )/, ""],
  [/^(?:\[?(?:ERROR|FATAL|E|npm (?:error|ERR!))\]? (?!\d)|[^\p{L}\d<'"`[({./]+)+/u, ""],
  [/(?<=: )\*+ /, ""],
  // Drop an exception's module, as in `requests.exceptions.HTTPError`.
  [/(?<![\w.<>])(?:(?:\w|<n>)+\.)+(?=\w*(?:Error|Exception)\b)/g, ""],
  // For a system error, the fix is the same whichever program met it.
  [regex()`^(?!.*error:).*: (${SYSTEM_ERROR})(?: \(os error.*)?$`, "$1"],
  // Drop advice such as "Did you mean…?", which varies while the failure stays the same.
  [regex("i")`(?:[.?!;] +| \(|, )${ADVICE}(?![a-z]).*|[，。]请.*`, ""],
];

const PLACE = regex("g")`^\w+(?=:<n>)|[:(]?${PLACEHOLDER}\)?`;

/** The line must already have placeholders for its numbers and paths. */
export function toSentence(line: string): string {
  const trimmed = applyRewrites(line, TRIMS);
  let general = replaceNames(trimmed);
  // If the whole message is one quotation, it would become a single placeholder, so we try again without the quotes.
  if (!saysSomething(general)) general = replaceNames(trimmed.replace(/["'{}[\]]/g, "")) || trimmed;
  const segments = general.split(": ");
  const start = segments.findIndex(
    (segment, index) => saysSomething(segment) && !isLabel(segment, segments.slice(index + 1)),
  );
  const sentence = segments.slice(Math.max(start, 0)).join(": ");
  return shorten(sentence.replace(/[\s.:。[{]+$/, ""), MAX_PATTERN);
}

/**
 * A single lower-case word before a sentence is only a program or a file, as in `cat: no such file`. An error's class
 * or code is worth keeping.
 */
function isLabel(segment: string, after: string[]): boolean {
  return (
    !/[ A-Z\d一-鿿]/.test(segment.replace(PLACE, "")) && after.some((text) => /\w \w/.test(text) && saysSomething(text))
  );
}
