// Trims one line of a message to a short sentence, with its variable parts masked.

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
/** A word that is neither empty nor a placeholder, a code other than an exit code, or a letter of another script. */
const SOMETHING = regex("i")`
  (?<![a-z<])(?!${EMPTY_WORD}(?![a-z]))[a-z]|\d(?<!\d\d|exit\w* (?:with )?(?:code|status):? \d)|[\u0370-\u1fff\u3040-\ud7ff]`;

/** Whether a line says what went wrong. If a bare header such as `ERROR:` became the pattern, unrelated causes would merge. */
export function saysSomething(text: string): boolean {
  return SOMETHING.test(text.replace(EMPTY_CHINESE, ""));
}

const SYSTEM_ERROR = /(?:No such file or|Is a|Not a) directory|Permission denied|File exists|No space left on device/;
const ADVICE = anyWord(
  String.raw`did\syou\smean you\smay maybe perhaps available valid\s\w+\sare note: hint: please try see use make\ssure to\s\w+\s\w+`,
);

export const TRIMS: [RegExp, string][] = [
  // A time, a log level, a bullet.
  [/^\[?<n>(?:[-:.,/ TZ+]|<n>)*\]? (?=\[?[A-Z]{4,5}\b)|^(?:\[?<n>(?:[-:.,TZ+]|<n>){4,}\]? )/, ""],
  [/^(?:\[?(?:ERROR|FATAL|E|npm (?:error|ERR!))\]? (?!\d)|[^\p{L}\d<'"`[({./]+)+/u, ""],
  [/(?<=: )\*+ /, ""],
  // An exception's module.
  [/(?<![\w.<>])(?:(?:\w|<n>)+\.)+(?=\w*(?:Error|Exception)\b)/g, ""],
  // Whichever program met it, the fix is the same.
  [regex()`^(?!.*error:).*: (${SYSTEM_ERROR})(?: \(os error.*)?$`, "$1"],
  // Advice varies with what the tool could suggest, and the failure is the same.
  [regex("i")`(?:[.?!;] +| \(|, )${ADVICE}(?![a-z]).*|[，。]请.*`, ""],
];

const PLACE = regex("g")`^\w+(?=:<n>)|[:(]?${PLACEHOLDER}\)?`;

/** For a line whose numbers and paths are masked. */
export function toSentence(line: string): string {
  const trimmed = applyRewrites(line, TRIMS);
  let general = replaceNames(trimmed);
  // A message that is all one quotation would be masked away.
  if (!saysSomething(general)) general = replaceNames(trimmed.replace(/["'{}[\]]/g, "")) || trimmed;
  const segments = general.split(": ");
  const start = segments.findIndex(
    (segment, index) => saysSomething(segment) && !isLabel(segment, segments.slice(index + 1)),
  );
  const sentence = segments.slice(Math.max(start, 0)).join(": ");
  return shorten(sentence.replace(/[\s.:。[{]+$/, ""), MAX_PATTERN);
}

/** One lower-case word before a sentence is a program or a file. An error's class or code is part of the point. */
function isLabel(segment: string, after: string[]): boolean {
  return (
    !/[ A-Z\d一-鿿]/.test(segment.replace(PLACE, "")) && after.some((text) => /\w \w/.test(text) && saysSomething(text))
  );
}
