// Replaces the parts of a message that vary from one call to the next with placeholders, such as `<path>` and `<n>`.
// Field names, error codes and statuses are kept.
import { anyWord, applyRewrites, regex } from "../../text/regex.js";

const URL = /\b[a-z]{2,10}:\/\/(?:<secret>)?[^\s'"<>)\]，。]*[^\s'"<>)\]，。.,:;]/g;
/**
 * Matches one name in a path. Chinese has no spaces, so a Chinese name counts only before a separator or an extension.
 */
const SEGMENT = /[\w.@~%+*À-ӿ-]*[\w*À-ӿ]|\.\.?|[\w一-鿿-]+(?=[\\/]|\.\w)[\w.]*|\([\w-]+\)|\[[\w.-]+\]/;
const PATH = regex(
  "g",
)`(?<![\w.@~-])(?!I/O|HTTP/|and/or|N/A|(?<=<)/\w+>)(?:[A-Z]:|[\w.@~-]*)(?:[\\/]{1,4}${SEGMENT})+/?`;

const HTTP_STATUS = /(?:40\d|41[0-5]|42[29]|50[0-4])\b/;
const CODE_NAME = /[Cc]ode|CODE|[Ss]tatus|[Ee]rrno|SQLSTATE|HTTP(?:\/[\d.]{1,3})?|码/;
/**
 * Matches a number that is a code, and so is worth keeping, as in `status 404`, `error TS2304` or
 * `503 Service Unavailable`.
 */
const CODE = regex()`
  (?:(?<=${CODE_NAME}\W{0,4}[A-Z]{0,4})|(?<=(?:[Ee]rror|ERROR)[ [(]{1,2}[A-Z]{0,4})|(?<=^[A-Z]{1,5}-?)(?=\d+:))\d{1,6}(?![\da-z])
  |${HTTP_STATUS}(?= [A-Z][a-z])|(?<=^|: |returned |with |[(])${HTTP_STATUS}(?![ .]?\w)`;
const NUMBER = regex("gm")`(?=\d)(?<!\d)(?!${CODE})(?:\d[\da-f]{5,}\b|\d+)`;

/**
 * The first pass, which is cheap. It runs on every message, and leaves few different texts for the expensive second
 * pass.
 */
export function replaceNumbersAndPaths(text: string): string {
  let general = text;
  if (general.includes("/") || general.includes("\\")) {
    general = (general.includes("://") ? general.replace(URL, "<url>") : general).replace(PATH, "<path>");
  }
  return general.replace(NUMBER, "<n>");
}

export const FIELD_WORD = anyWord(
  "fields? propert(?:y|ies) parameters? params? arguments? args? keys? attributes? members?",
);
/** A word that follows one of these is a name, as in `branch main` or `user alice`. */
const THING = anyWord(`
  account agent alias attribute branch bucket calendar channel class cluster collection column command container crate
  customer database dependency deployment directory document domain element entity environment file flag folder function
  group host hostname identifier image index issue item job key label library method model module named namespace node
  object package page plugin pod process project queue record ref reference relation remote repo repository resource role
  schema script secret selector server service session sheet skill symbol tab table tag target task team template tool
  topic type user variable version view volume workspace worksheet`);
/** These words are part of the sentence, so they are never a name. */
const GRAMMAR = anyWord(`
  a an the this that it its is are was were be been has have had do does did not no to of in on at by for from with as or
  and but if when while so such any all can cannot could may must should will would already still also only too first again name id
  path data list size limit access error failed found exists? missing required given specified provided requested
  available unknown invalid expired closed denied refused timeout unavailable unauthorized forbidden exceeded
  file directory folder method type key use call called \\w+n't \\w+ly`);
const NAME = regex()`(?!${GRAMMAR}(?![\w-]))[@#$.]?[A-Za-z_][\w-]*`;
const PREDICATE =
  /not found|(?:does not|doesn't) exist|already exists?|is not (?:defined|a function|recognized|installed)/;
const AFTER_A_NAME = / (?:is|was|has|does|doesn't|not|already|in|on|from|for|at|cannot|could)\b|[.,:)]|$/;
const QUOTED = regex()`
  (?<!\w)(?:"[^"\n]*"|'[^'\n]*'|\x60[^\x60'\n]*[\x60']|‘[^’\n]*’)|“[^”\n]*”|「[^」\n]*」|《[^》\n]*》|【[^】\n]*】`;
export const PLACEHOLDER = /<(?:n|id|name|path|url|secret)>|'…'|\{…\}|\[…\]|\(…\)/;
const UNIT = /ms|s|m|h|d|[kKMGT]i?B|px|st|nd|rd|th|x/;
const CHINESE_THING = anyWord(
  "用户 商品 订单 文件 目录 城市 客户 联系人 项目 账号 账户 店铺 任务 文档 仓库 部门 员工 地址 标签",
);

/** An invisible character that we put after a field's name, so that the later replacements leave it alone. */
const KEEP_MARK = "\u200b";

export const NAME_REPLACEMENTS: [RegExp, string][] = [
  // Quoted text is a value, unless the message calls it a field.
  [/\\+(?=["'])/g, ""],
  [/(?<=\b(?:field|parameter|param):? )["'`]([\w.[\]-]+)["'`]/gi, `$1${KEEP_MARK}`],
  [/["'`]([\w.[\]-]+)["'`](?= (?:field|parameter|argument|is required|must |cannot be|should ))/g, `$1${KEEP_MARK}`],
  [/\[(?:[^[\],]*,[^[\]]*|'[^']*')?\]/g, "[…]"],
  [regex("g")`${QUOTED}|(?<=: )(?:/|<path>).*/[a-z]*(?=: )`, "'…'"],
  [/\{[^{}]*(?:\{[^{}]*\}[^{}]*)*\}/g, "{…}"],
  [/(?<=\w)\([^()]{4,}\)/g, "(…)"],
  // A word with a number, a dot or a path in it is one value, such as `pkg@1.2`, `run-42` or `a.b.c`.
  [/(?<![\w.<>-])(?:[\w.-]|<n>)+@(?:[\w.^~-]|<n>)*(?:\w|<n>)/g, "<name>"],
  [regex("g")`(?<![\w<>])-?<n>(?:[.,:T-]?<n>)*Z?(?=${UNIT}?(?![\w<-]))`, "<n>"],
  [regex("g")`(?<![\w<>-])(?!<n>${UNIT}?(?![\w<-]))[\w-]*<n>(?:[\w-]|\.?<n>)*`, "<id>"],
  [/(<path>|<url>)(?:[\w.*?=&/-]|<\w+>)*(?:\w|>)/g, "$1"],
  [/(?<![\w.<>-])(?!e\.g|i\.e)(?:[\w-]|<\w+>)*(?:(?:\.+|::)(?:[a-z_][\w-]*|<\w+>))+(?![\w\u200b])\*?/g, "<name>"],
  [/(?<=\s)(?:[#$@]|--?)[A-Za-z][\w-]*/g, "<name>"],
  // So is a word that stands where a name would, as in `branch main not found`.
  [
    regex(
      "gi",
    )` (?=\S+?${AFTER_A_NAME}|\w+[_-]\w)(?<=\b${THING} )(?:(?=\w+[_-]\w)${NAME}(?![\w\u200b])|${NAME}(?=${AFTER_A_NAME}))`,
    " <name>",
  ],
  [regex("g")`(?<= (?:for|called) )${NAME}(?=[.,;]|$)`, "<name>"],
  [regex("gi")`(?<=^|: )[A-Za-z_$][\w-]*(?= - |:? is not (?:defined|a function|iterable|a constructor))`, "<name>"],
  [regex("gi")` (?=\S+ ${PREDICATE})(?<=\w )(?<! to )(?!${THING} )${NAME}(?= )`, " <name>"],
  [regex("g")`(?<=${CHINESE_THING}) ?(?!名|号|编号)[\w一-鿿-]{1,20}? ?(?=不存在|未找到|已存在)`, "<name>"],
  [regex("g")`(?<=(?:未找到|找不到|没有找到)${CHINESE_THING})[\w一-鿿-]+|(?<=名为)[\w一-鿿-]+?(?=的)`, "<name>"],
  [/(?<=[一-鿿])(?<!参数|字段)(?: [\w一-鿿-]+ (?=[一-鿿])|[A-Za-z][\w-]*(?=不存在|未找到|已存在))/g, "<name>"],
  [/(?<=(?:不存在|未找到|找不到|已存在)[一-鿿]{0,6}[:：] ?)(?! |<\w+>$)[^，。,]+/g, "<name>"],
  [regex("g")`(${PLACEHOLDER})(?:(?:, | and | or |、|:| )${PLACEHOLDER})+`, "$1"],
  [/\u200b/g, ""],
];

/**
 * If one of these comes before the last colon, what follows is a reason or a field. After anything else it is a value.
 */
const BEFORE_A_REASON = regex(
  "i",
)`(?:error|exception|fail(?:ed|ure)|reason|status|code|because|${FIELD_WORD}|${PLACEHOLDER}|\))$`;
/** After one of these and a colon, the value may have any number of words, as in `No results for: red shoes`. */
const BEFORE_ANY_TEXT = regex("i")`(?:${PREDICATE}|for|matching|named|query|selector|pattern|string|title|text)$`;
const ONE_NAME = regex()`^(?!E[A-Z]+$|\w+(?:Error|Exception)$)${NAME}(?::[\w-]+)*\.?$`;

/** The second pass, for a single line that has been through the first. */
export function replaceNames(line: string): string {
  const general = applyRewrites(line, NAME_REPLACEMENTS);
  const colon = general.lastIndexOf(": ");
  if (colon <= 0) return general;
  const [lead, last] = [general.slice(0, colon), general.slice(colon + 2)];
  const isValue = BEFORE_ANY_TEXT.test(lead) || (ONE_NAME.test(last) && !BEFORE_A_REASON.test(lead));
  return isValue && !/^(<\w+>|'…')\.?$/.test(last) ? `${lead}: <name>` : general;
}
