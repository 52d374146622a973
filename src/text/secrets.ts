// Masks whatever looks like a secret in a text.

import { isObject } from "./json.js";
import { applyRewrites, regex } from "./regex.js";

const MASK = "<secret>";

const anyCase = regex("gi");

/** The end of a name whose value is a secret. */
const SECRET_NAME = regex()`
  passw(?:or)?d|passphrase|(?:[_-]|store|key)pass|_pwd|secret|token|credentials?|authorization|cookie
  |(?:api|access|private|secret|auth|account|signing|master|license)[_-]?key`;
/** What follows such a name in a validator's message, in usage text or in a script, and is no value. */
const NO_VALUE = regex()`
  (?:required|expected|must|should|is|was|not|invalid|missing|wrong|too|out|renamed|flag|option|to|or|and|instead)\b
  |(?:string|number|array|object|null|true|false|undefined|token|password)(?![\w-])
  |["']?(?:<\w+>|…|\$[{(]?[a-z_]+\b)|(?:Bearer|Basic|token) <|[[{=>]`;
const VALUE = /\\?"[^"\n]{1,4000}(?:"|$)|'[^'\n]{1,4000}(?:'|$)|[^\s"',;&]+/;
/** After a colon, a word that another follows is the start of a sentence, and one without a space is part of a name. */
const PROSE = /(?<= )[a-z]+:? [a-z]|(?<=\w:)[a-z_-]+(?![^\s"',.:;)])/;
/** The rest of one simple command, up to an option. */
const UP_TO = /[^\n|;&]{0,300}? /;

/** Tokens that are known by their shape. A message may have been cut short, so a token's start is enough. */
const TOKENS: [RegExp, string][] = [
  [/-----BEGIN [A-Z ]{0,30}PRIVATE KEY[A-Z ]{0,10}-----[\s\S]*?(?:-----END [A-Z ]{0,50}-----|$)/g, MASK],
  [/\beyJ[\w-]{8,}(?:\.[\w-]*){0,2}/g, MASK],
  [
    regex("g")`
      (?<![A-Za-z\d])(?:(?:gh[pousr]|github_pat|[sr]k_(?:live|test)|whsec|shpat|dop_v1|lin_api)_|(?:glpat|xox[a-z]|xapp|pypi)-|AIza|ya29\.|SG\.)[\w.-]{8,}
      |(?<![A-Za-z\d])(?:sk-|npm_|hf_|gsk_|xai-)(?=[\w-]{0,60}(?:[A-Z\d]|[a-z]{20}))[\w-]{16,}|\b(?:AKIA|ASIA)[A-Z\d]{8,}`,
    MASK,
  ],
];

/** Values that are known by what stands before them. The first group of each pattern is kept. */
export const SECRET_PATTERNS: RegExp[] = [
  // A password in a URL may hold `@` or `/`. A port is none.
  /(:\/\/)(?:[^\s/@:]{0,100}:(?!\d+\/)[^\s"']{1,300}|[^\s/@"']{1,300})(?=@)/g,
  /([?&](?:key|sig|signature|auth|code)=)[^\s"'&]{8,}/gi,
  /(\bcookie\\?["']?: ?\\?["']?)[\w.-]+=[^\n"']*/gi,
  anyCase`(\b(?:Bearer|Basic|(?<=authorization\W{1,5})token) +)(?=[\w+/=.~-]*[\d_+/=.~-]\w|(?<=authorization\W{1,5}\w+ +)|\w{20})[\w+/=.~-]+`,
  anyCase`((?:${SECRET_NAME}|(?<=; ?)pwd)\\?["']? {0,9}=>? {0,9})(?!${NO_VALUE})${VALUE}`,
  anyCase`(${SECRET_NAME}\\?["']? ?: {0,9})(?! |${NO_VALUE}|${PROSE})${VALUE}`,
  regex("g")`(\b[A-Z\d_]{1,40}_KEY=)(?!${NO_VALUE}|\$)${VALUE}`,
  anyCase`((?:(?<![\w-])-(?!-no-)[\w-]{0,30}|\bset \S{0,60}?)${SECRET_NAME} |(?:password|identified by) (?=["']))(?!-|${NO_VALUE})${VALUE}`,
  // The programs that take a secret in an option whose name does not say so.
  regex("g")`
    (\b(?:mysql\w*|mariadb|7z)${UP_TO}-p|\bsshpass -p ?|\bredis-cli${UP_TO}-a |\b(?:login|mongo\w*)${UP_TO}-p 
    |\b(?:sqlcmd|zip|unzip)${UP_TO}-P |\bldap\w+${UP_TO}-w |\bcurl${UP_TO}-b |\bsecret set${UP_TO}(?:--body|-b) | -pass(?:in|out)? )${VALUE}`,
  /((?:\s-u ?|--user[ =])["']?[\w.@-]{1,100}:)(?!\d+(?:\s|$))[^\s"']+/g,
  regex("g")`(\b(?:echo|printf) )(?!["']?\$)${VALUE}(?= ?\|[^\n|;&]{0,100}(?:sudo -S|--password-stdin|--with-token))`,
];

/** Every value above, and every token, has one of these. Most texts have none, and they find that out several times as fast. */
const MAY_HOLD_SECRET = /pass|pwd|secr|toke|cred|auth|cook|key|bear|basi|iden|[@?&]| -[-pausbw]/i;
const TOKEN_START = /eyJ|A[IKS][zI]|[a-z1][_-][\w.-]{8}|ya29|SG\.|-BEGIN/;

/** A shorter password, such as `root`, is likelier to be a word of the message. */
const MIN_REPEATED = 7;
const MAX_REPEATED = 20;
const LONG_RUN = /(?<![\w+/=-])[\w+/=-]{32,}/g;
const UUID = /[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}/gi;
const E_MAIL = /(?<![\w.+-])[\w.+-]{1,100}@[\w-]{1,100}(?:\.[A-Za-z][\w-]*)+/g;
const IS_SECRET_NAME = regex("i")`(?:${SECRET_NAME}|^pass|^pwd)$`;

/** Paths, hashes, UUIDs and camelCase names stay: a random string keeps changing between cases and digits. */
function looksRandom(run: string): boolean {
  // An id such as toolu_01Ab… has a readable prefix and too short a rest.
  const text = run.replace(/^[a-z]+[_-](?=[A-Za-z\d]{1,31}$)/, "").replace(UUID, "");
  const changes = text.match(/[a-z](?=[A-Z\d])|[A-Z](?=\d)|\d(?=[A-Za-z])|[A-Z]{2}(?=[a-z])/g)?.length ?? 0;
  const isPath = /(?:^|[/_-])[a-z]{3,}[/_-][^/_-]*[/_-]?[a-z]{3,}(?:[/_-]|$)/.test(text);
  return (
    text.length >= 32 &&
    /[A-Z]/.test(text) &&
    /[a-z]/.test(text) &&
    !isPath &&
    3.5 * changes >= text.length &&
    (/\d/.test(text) || !/(?:[A-Z][a-z]{2,}){3}/.test(text))
  );
}

function maskRun(run: string): string {
  // A token may stand in a path, or after a name and a sign.
  return looksRandom(run) ? MASK : run.replace(/[A-Za-z\d]{32,}/g, (part) => (looksRandom(part) ? MASK : part));
}

export function maskTokens(text: string): string {
  return TOKEN_START.test(text) ? applyRewrites(text, TOKENS) : text;
}

/** Give it a text whole: a piece of a secret no longer looks like one. Masking twice changes nothing more. */
export function maskSecrets(text: string): string {
  let masked = maskTokens(text);
  if (MAY_HOLD_SECRET.test(masked)) for (const secret of SECRET_PATTERNS) masked = masked.replace(secret, `$1${MASK}`);
  return masked.search(LONG_RUN) < 0 ? masked : masked.replace(LONG_RUN, maskRun);
}

/** A mask for what a command printed, which may repeat the command's password with nothing to show that it is one. */
export function maskerForOutputOf(command: string): (text: string) => string {
  const given = MAY_HOLD_SECRET.test(command) ? SECRET_PATTERNS.flatMap((secret) => [...command.matchAll(secret)]) : [];
  const values = given.map(([whole, before = ""]) => whole.slice(before.length).replace(/^["']|["']$/g, ""));
  const known = values.filter(({ length }) => length >= MIN_REPEATED).slice(0, MAX_REPEATED);
  return (text) => known.reduce((rest, value) => rest.replaceAll(value, MASK), maskSecrets(text));
}

export function maskAddresses(text: string): string {
  return text.includes("@") ? text.replace(E_MAIL, "<address>") : text;
}

export function isSecretName(name: string): boolean {
  return IS_SECRET_NAME.test(name.slice(-40));
}

/** A copy of a JSON value with its texts and keys masked, and whatever a secret's name holds. */
export function maskValue(value: unknown, name: string = ""): unknown {
  if (typeof value === "string" || typeof value === "number") {
    if (isSecretName(name)) return MASK;
    return typeof value === "string" ? maskSecrets(value) : value;
  }
  if (Array.isArray(value)) return value.map((item) => maskValue(item, name));
  if (!isObject(value)) return value;
  return Object.fromEntries(
    Object.entries(value).map(([key, item]) => [maskSecrets(key), maskValue(item, isSecretName(name) ? name : key)]),
  );
}
