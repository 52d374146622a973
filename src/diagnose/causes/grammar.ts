// The words that validators have in common: how they name a problem, and where they put the field. They are kept here
// as data, and issues.ts applies them.

import type { ArgumentProblem } from "../../core/diagnosis.js";
import { anyWord, regex } from "../../text/regex.js";
import { FIELD } from "./clauses.js";
import { FIELD_WORD } from "./placeholders.js";

export const TYPE = anyWord(`
  string str text number num integer int[0-9]* [uif][0-9]+ [ui]size float[0-9]* double boolean bool array list sequence
  tuple object record map dict dictionary struct null none nonetype nil nan 字符串 数字 整数 数组 布尔值? 对象`);

/**
 * Matches a message which says that the arguments were not JSON at all, such as
 * `Unexpected token } in JSON at position 7`.
 */
export const BAD_JSON = regex("i")`
  JSON at position|end of JSON|(?:not valid|invalid|malformed|bad) JSON|JSON ?(?:pars|decod)|parse.{0,20} as JSON
  |Expecting (?:value|property name|'.' delimiter)|Unterminated string|Extra data: line|EOF while parsing
  |invalid character '.+' (?:looking|after|in)|(?:expected (?:value|\x60[,:]\x60.*)|trailing \w+|key must be a string) at line`;

const NOT_EXPECTED = anyWord(
  "unknown unrecogni[sz]ed unexpected unsupported unspecified undeclared extra additional excess",
);

/**
 * The words for each kind of problem, such as `unrecognized key`, `is required` or `must be one of`. They are tested in
 * order on a clause from which the field and any quoted text have been removed, and the first match wins.
 */
export const PROBLEM_WORDS: [ArgumentProblem, RegExp][] = [
  [
    "unknown",
    regex("i")`
    ${NOT_EXPECTED} (?:\w+ )?(?:${FIELD_WORD}|inputs)\b|(?<!(?:null|value|values) )(?:is|are) not (?:allowed|permitted|recognized|supported|expected)\W*$
    |must be removed|should not exist|is unexpected|expected never|type never|forbidden keys|not a (?:known|recognized|valid (?:${FIELD_WORD}))
    |(?:未知|不支持|多余|无法识别)的?(?:参数|字段|键|属性)`,
  ],
  [
    "missing",
    regex("i")`
    \brequired\b(?! (?:format|type|pattern))|requires property|\bmissing\b|must be (?:defined|provided|present|specified|given|set)|(?:not|no \w* ?was) (?:provided|specified|given)
    |(?:must|please) (?:provide|specify)|缺少|缺失|必填|必传|不能为空|未提供`,
  ],
  [
    "choice",
    regex("i")`
    one of|\benum\b|allowed values|unknown variant|invalid (?:option|choice|literal)|\bvalid (?:choices?|options?|values)\b|union value|anyOf|oneof
    |(?:be|expected) \(?''(?:,| or| \|)|之一|可选值|枚举|只能是|仅支持`,
  ],
  [
    "format",
    regex("i")`
    format|pattern|\bmatch|regex|\b(?:in)?valid (?:ISO |ISO-?8601 )?(?:url|uri|e-?mail|date|time|uuid|guid|ip)|ISO.?8601|YYYY|(?:start|end)s? with
    |be an? (?:url|uri|e-?mail|uuid)|not an? ''|格式`,
  ],
  [
    "range",
    regex("i")`
    [<>]=? ?-?\d|[≤≥]|\b(?:less|greater|more|fewer|longer|shorter|larger|smaller)\b|at (?:most|least)|too (?:big|small|long|short|many|few|large|high|low)
    |between|exceed|\b(?:max|min)(?:imum)?\b|\b[gl]te?\b|\brange\b|positive|negative|\bempty\b|\bblank\b|\blength\b|超过|超出|大于|小于|范围|过[大小长短]|长度|之间`,
  ],
  ["type", regex("i")`\btype\b|unmarshal|deserialize|类型|\b${TYPE}\b|(?:应为|必须[是为]|期望)\s*${TYPE}`],
];

const QUOTE = /["'`‘’“”「」]/;
const QUOTED_FIELD = regex()`${QUOTE}${FIELD}${QUOTE}`;
const VERB = anyWord(`
  is are was were must should cannot can't can has have does do may needs expects requires exceeds contains out too not
  missing required`);
/** Words that stand where a field's name might, but are not one. */
const NOT_A_NAME = anyWord(`
  [Tt]he [Tt]his that it [Nn]o Not of in on at for to and or but with [Rr]equired [Mm]issing [Ii]nvalid [Uu]nknown
  [Ee]xpected Unexpected Unrecognized Must Should got received provided found given Input String Number Array List Value
  Object Field Date None True False Extra Additional Too Ensure`);
/** In "a number" the word `a` is an article, but in "a must be a number" it is a field. */
const ARTICLE = regex()`an?(?= (?!${VERB}\b)\w)`;
const BARE_FIELD = regex()`(?!(?:${ARTICLE}|${NOT_A_NAME}|${VERB})(?![\w.[/-]))${FIELD}`;
const ANY_FIELD = regex()`${QUOTED_FIELD}|${BARE_FIELD}`;
const LIST = regex()`${QUOTED_FIELD}(?:(?:,? and |, ?)${QUOTED_FIELD})*`;
const BARE_LIST = regex()`${BARE_FIELD}(?:[,、] ?${BARE_FIELD}(?=[,、.]|$))*`;

// Each of the next three lists is tried in order, and the first match wins.

/**
 * Finds the path of the value that was checked, as in `… at limit`, `limit: …` or `data/limit must …`. For a missing or
 * unknown key, this may be the key's parent.
 */
export const PLACES: RegExp[] = [
  regex()` (?:at|@) (?:path:? )?(?!line |position |most |least |index )(?<field>${ANY_FIELD})\.?$`,
  regex()`^(?<field>${ANY_FIELD}|\$)(?:[:：]| - )\s*`,
  regex()`^(?<field>(?:data|params|instance|body)(?:[./[]\S*)?|#?/\S*) (?=${VERB} )`,
  regex()`Go struct field \w*\.(?<field>${FIELD})`,
];

/**
 * Finds keys that the clause calls keys, as in `Unrecognized key(s) in object: 'a', 'b'` or
 * `'path' is a required property`.
 */
export const NAMED_KEYS: RegExp[] = [
  regex("i")`\b${FIELD_WORD}(?:\(s\))?(?: in object| named)?[:：]? [[{(]?(?<field>${LIST})`,
  regex()`^(?:The |A )?(?<field>${LIST})(?= (?:${FIELD_WORD} )?${VERB}\b)`,
  regex()`\((?<field>${LIST}) (?:was|were) unexpected`,
  regex()`^Invalid key: Expected (?:never but received )?(?<field>${QUOTED_FIELD})`,
  regex(
    "i",
  )`\b${FIELD_WORD}(?:\(s\))?(?:[:：] ?| (?!${FIELD_WORD}\b|type |value |name ))(?<field>(?<=[:：] ?)${FIELD}$|${BARE_LIST})`,
  regex()`(?:参数|字段|属性|键)(?:\(key\))?\s*[:：]?\s*[[【]?(?<field>${LIST}|${BARE_LIST})`,
  regex()`(?:缺少|缺失|未知|不支持).{0,4}(?:参数|字段)\s*[:：「“]\s*(?<field>[一-鿿]+)`,
];

/**
 * Finds the field in a sentence that was written by hand, such as `limit must be positive` or
 * `Invalid value for status`.
 */
export const SUBJECTS: RegExp[] = [
  regex()`^(?:The )?(?!${FIELD_WORD} )(?<field>${BARE_FIELD})(?= (?:${FIELD_WORD} )?${VERB}\b| \S+ (?:is|exceeds) |=)`,
  regex("i")`\b(?:type|value|format|input|option|length)(?: \S+)? (?:for|of) (?:the )?(?!type )(?<field>${ANY_FIELD})`,
  regex("i")`\b(?:for|in) (?<field>${QUOTED_FIELD})`,
  regex()`\s(?<field>${QUOTED_FIELD})(?= ${FIELD_WORD}\b)`,
  regex("i")`
    ^(?:missing|invalid|bad|unknown|unsupported|must (?:provide|specify))(?: required)?:?\s
    (?!(?:type|input|value|option|enum|key|format|string|length|literal|variant|data|url|email|date|uuid)\b)(?<field>${ANY_FIELD})`,
  regex()`^(?:缺少\s*)?(?<field>${ANY_FIELD})\s*(?=[一-鿿]|$)`,
];

/**
 * Matches the value at the start of `'x' is not of type 'integer'`. Python's jsonschema puts the value where other
 * validators put the field.
 */
export const REJECTED_VALUE = regex()`
  ^.+? (?=is not (?:of type '|one of \[|a '|a multiple of|valid under)|is too (?:long|short)$|does not match '
  |is (?:less|greater) than (?:or equal to )?the m|should be non-empty|has non-unique)`;

/** Matches the end of a clause that says what the caller sent, such as `, got "five"`. */
export const RECEIVED = regex("i")`
  (?:[,;.，]? \(?|[，（])(?:but )?(?:got|received|found|given|provided as|the final value was|you (?:sent|passed)|actual(?:ly)?|(?<=\(|but )was|实际接收|实际为?|收到|当前值?为?)
  (?![a-z])[:：]?\s*(?<value>.*)$`;

/**
 * Matches what the validator wanted, such as `must be at most 100`. A value that the caller sent comes before this, or
 * after a colon.
 */
export const WANTED = regex("i")`
  (?:\b(?:must|should|expected|cannot be|(?:not )?one of|(?:greater|less|longer|shorter) than|exceeds|does not match|too (?:long|short|big|small)$)\b
  |必须|不能|应[为该当]?|期望|只能).*`;
