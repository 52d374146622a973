// Replaces the parts of a message that vary from one call to the next. Field names, error codes and statuses stay.
import { anyWord, regex, rewrite } from "./regex.js";

const URL = /\b[a-z]{2,10}:\/\/[^\s'"<>)\]，。]*[^\s'"<>)\]，。.,:;]/g;
/** A Chinese name has no space after it, so it is part of a path only before a separator or an extension. */
const SEGMENT = /[\w.@~%+*À-ӿ-]*[\w*À-ӿ]|\.\.?|[\w一-鿿-]+(?=[\\/]|\.\w)[\w.]*|\([\w-]+\)|\[[\w.-]+\]/;
const PATH = regex("g")`(?<![\w.@~-])(?!I/O|HTTP/|and/or|N/A)(?:[A-Z]:|[\w.@~-]*)(?:[\\/]+${SEGMENT})+/?`;

const HTTP_STATUS = /(?:40\d|41[0-5]|42[29]|50[0-4])\b/;
const CODE_NAME = /[Cc]ode|CODE|[Ss]tatus|[Ee]rrno|SQLSTATE|HTTP(?:\/[\d.]+)?|码/;
const CODE = regex()`
  (?:(?<=${CODE_NAME}\W{0,4}[A-Z]{0,4})|(?<=(?:[Ee]rror|ERROR)[ [(]{1,2}[A-Z]{0,4})|(?<=^[A-Z]{1,5}-?)(?=\d+:))\d{1,6}(?![\da-z])
  |${HTTP_STATUS}(?= [A-Z][a-z])|(?<=^|: |returned |with |[(])${HTTP_STATUS}(?![ .]?\w)`;
const NUMBER = regex("gm")`(?=\d)(?<!\d)(?!${CODE})(?:\d[\da-f]{5,}\b|\d+)`;

/** The first, cheap pass. It runs on every message, and leaves few distinct texts for the dear one. */
export function maskNumbersAndPaths(text: string): string {
  let masked = text;
  if (masked.includes("/") || masked.includes("\\")) {
    masked = (masked.includes("://") ? masked.replace(URL, "<url>") : masked).replace(PATH, "<path>");
  }
  return masked.replace(NUMBER, "<n>");
}

export const FIELD_WORD = anyWord(
  "fields? propert(?:y|ies) parameters? params? arguments? args? keys? attributes? members?",
);
/** What follows one of these is the name of one such thing. */
const THING = anyWord(`
  account agent alias attribute branch bucket calendar channel class cluster collection column command container crate
  customer database dependency deployment directory document domain element entity environment file flag folder function
  group host hostname identifier image index issue item job key label library method model module named namespace node
  object package page plugin pod process project queue record ref reference relation remote repo repository resource role
  schema script secret selector server service session sheet skill symbol tab table tag target task team template tool
  topic type user variable version view volume workspace worksheet`);
/** Words that make a sentence, and so are not a name. */
const GRAMMAR = anyWord(`
  a an the this that it its is are was were be been has have had do does did not no to of in on at by for from with as or
  and but if when while so such any all can cannot could may must should will would already still also only too name id
  path data list size limit access error failed found exists? missing required given specified provided requested
  unknown invalid expired closed denied refused timeout unavailable unauthorized forbidden exceeded \\w+n't \\w+ly`);
const NAME = regex()`(?!(?:${GRAMMAR}|${THING})(?![\w-]))[@#$.]?[A-Za-z_][\w-]*`;
const PREDICATE =
  /(?:not found|(?:does not|doesn't) exist|already exists?|is not (?:defined|a function|recognized|installed))\b/;
const QUOTED =
  /(?<![\w])(?:"[^"\n]*"|'[^'\n]*'|`[^`'\n]*[`']|‘[^’\n]*’)|“[^”\n]*”|「[^」\n]*」|《[^》\n]*》|【[^】\n]*】/;
export const PLACEHOLDER = /<(?:n|id|name|path|url)>|'…'|\{…\}|\[…\]/;
const UNIT = /ms|s|m|h|d|[kKMGT]i?B|px|st|nd|rd|th|x/;

const RULES: [RegExp, string][] = [
  // Quoted text is a value, unless it is called a field.
  [regex("gi")`(?<=\b(?:field|parameter|param|argument):? )["'\x60]([\w.[\]-]+)["'\x60]`, "$1\u200b"],
  [/["'`]([\w.[\]-]+)["'`](?= (?:field|parameter|argument|is required|must |cannot be|should ))/g, "$1\u200b"],
  [regex("g")`${QUOTED}`, "'…'"],
  [/(?<=: )\/.*\/[a-z]*(?=: )|(?<=: )<path>\S.*\/[a-z]*(?=: )/g, "'…'"],
  [/\{[^{}]*(?:\{[^{}]*\}[^{}]*)*\}/g, "{…}"],
  [/\[(?:[^[\]]*(?:,|'…')[^[\]]*)?\]/g, "[…]"],
  // A word with a number or a path in it is one value.
  [/(?:[\w.-]|<n>)+@(?:[\w.^~-]|<n>)*(?:\w|<n>)/g, "<name>"],
  [regex("g")`(?<![\w<>])-?<n>(?:[.,:T-]?<n>)*Z?(?=${UNIT}?(?![\w<-]))`, "<n>"],
  [regex("g")`(?<![\w<>-])(?!<n>${UNIT}?(?![\w<-]))[\w-]*<n>(?:[\w-]|\.?<n>)*`, "<id>"],
  [/(?:<path>|<url>)(?:[\w.*?=&/-]|<\w+>)*(?:\w|>)/g, "<path>"],
  [
    /(?<![\w.<>-])(?![\w.]*(?:Error|Exception)\b|e\.g|i\.e)(?:[\w-]|<\w+>)*(?:\.(?:[a-z_][\w-]*|<\w+>))+(?![\w\u200b])/g,
    "<name>",
  ],
  [/(?<=\s)(?:[#$@]|--?)[A-Za-z][\w-]*/g, "<name>"],
  // So is a word in a place where a name goes.
  [
    regex(
      "gi",
    )`(?<=\b${THING} )${NAME}(?= (?:is|was|has|does|doesn't|not|already|in|on|from|for|at|cannot|could)\b|[.,:)]|$)`,
    "<name>",
  ],
  [regex("gi")`(?<=\b${THING} )(?=\w+[_-]\w)${NAME}(?![\w\u200b])`, "<name>"],
  [regex("gi")`(?<=^|: |\b${THING} )${NAME}(?=:? is not (?:defined|a function|iterable|a constructor))`, "<name>"],
  [regex("gi")`(?<=\w )${NAME}(?= ${PREDICATE})`, "<name>"],
  [/(?<=[一-鿿]) ?(?<!参数 ?|字段 ?)[A-Za-z][\w-]* ?(?=不存在|未找到|已存在)/g, "<name>"],
  [/(?<=(?:不存在|未找到|找不到|已存在)[一-鿿]{0,6}[:：] ?)[^，。,]+/g, "<name>"],
  [regex("g")`(${PLACEHOLDER})(?:(?:, | and | or |、|:| )${PLACEHOLDER})+`, "$1"],
  [/\u200b/g, ""],
];

/** After a colon, these announce a reason or a field. Anything else announces a value. */
const NO_VALUE_AFTER = regex(
  "i",
)`(?:error|exception|fail(?:ed|ure)|reason|status|code|because|${FIELD_WORD}|${PLACEHOLDER}|\))$`;
const FREE_VALUE_AFTER = regex("i")`(?:${PREDICATE}|(?:for|matching|named|query|selector|pattern|string|title|text))$`;
const LAST_SEGMENT = regex()`^(.*\S): ((?:(?!: ).)+?)\.?$`;
const ONE_NAME = regex("i")`^${NAME}$`;

/** The second pass, for one line that has had the first. */
export function maskNames(line: string): string {
  const masked = rewrite(line, RULES);
  const [, lead = "", last = ""] = LAST_SEGMENT.exec(masked) ?? [];
  const isValue =
    FREE_VALUE_AFTER.test(lead) || (ONE_NAME.test(last) && !/^E[A-Z]+$/.test(last) && !NO_VALUE_AFTER.test(lead));
  return isValue && !/^(<\w+>|'…')$/.test(last) ? `${lead}: <name>` : masked;
}
