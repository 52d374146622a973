// Masks whatever looks like a secret in any text: tokens with a known shape, long random strings, and values that
// follow a name such as `password=`. In a call we have more to go by, and credentials.ts finds the rest.

import { secretsInArguments } from "./argument-secrets.js";
import { isSecretName } from "./credentials.js";
import { isObject } from "./json.js";
import { applyRewrites, escapeRegex, regex } from "./regex.js";

const MASK = "<secret>";

const anyCase = regex("gi");

/** Matches the end of a name whose value is a secret, as in `DB_PASSWORD` or `api-key`. */
const SECRET_NAME = regex()`
  passw(?:or)?d|passphrase|(?:[_-]|store|key)pass|_pwd|secret|token|credentials?|authorization|cookie
  |(?:api|access|private|secret|auth|account|signing|master|license)[_-]?key`;
/**
 * Matches what may follow such a name without being its value, as in `password: required`, `--token <name>` or
 * `TOKEN=$TOKEN`.
 */
const NO_VALUE = regex()`
  (?:required|expected|must|should|is|was|not|invalid|missing|wrong|too|out|renamed|flag|option|to|or|and|instead)\b
  |(?:string|number|array|object|null|true|false|undefined|token|password)(?![\w-])
  |["']?(?:<\w+>|…|\.\.\.|\$[{(]?[a-z_]+\b)|(?:Bearer|Basic|token) <|[[{=>]`;
const VALUE = /\\?"[^"\n]{1,4000}(?:"|$)|'[^'\n]{1,4000}(?:'|$)|[^\s"',;&]+/;
/**
 * Matches a sentence after a colon, as in `1Password: failed to connect`, or the rest of a name, as in `secret:list`.
 */
const PROSE = /(?<= )[a-z]+:? [a-z]|(?<=\w:)[a-z_-]+(?![^\s"',.:;)])/;
/** Matches the words of a simple command up to some option. */
const UP_TO = /[^\n|;&]{0,300}? /;

/**
 * Private keys, JWTs and tokens with a well-known prefix. A message may have been cut short, so a token's start is
 * enough.
 */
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

/**
 * Values that we know by what comes before them, such as `Bearer x`, `password=x` or `--token x`. The first group of
 * each pattern is kept.
 */
export const SECRET_PATTERNS: RegExp[] = [
  // A password in a URL may contain `@` or `/`. A port is not a password.
  /(:\/\/)(?:[^\s/@:]{0,100}:(?!\d+\/)[^\s"']{1,300}|[^\s/@"']{1,300})(?=@)/g,
  /([?&](?:key|sig|signature|auth|code)=)[^\s"'&]{8,}/gi,
  /(\bcookie\\?["']?: ?\\?["']?)[\w.-]+=[^\n"']*/gi,
  anyCase`(\b(?:Bearer|Basic|(?<=authorization\W{1,5})token) +)(?=[\w+/=.~-]*[\d_+/=.~-]\w|(?<=authorization\W{1,5}\w+ +)|\w{20})[\w+/=.~-]+`,
  anyCase`((?:${SECRET_NAME}|(?<=; ?)pwd)\\?["']? {0,9}=>? {0,9})(?!${NO_VALUE})${VALUE}`,
  anyCase`(${SECRET_NAME}\\?["']? ?: {0,9})(?! |${NO_VALUE}|${PROSE})${VALUE}`,
  regex("g")`(\b[A-Z\d_]{1,40}_KEY=)(?!${NO_VALUE}|\$)${VALUE}`,
  anyCase`((?:(?<![\w-])-(?!-no-)[\w-]{0,30}|\bset \S{0,60}?)${SECRET_NAME} |(?:password|identified by) (?=["']))(?!-|${NO_VALUE})${VALUE}`,
  // These programs take a secret without any word that says so, as in `redis-cli -a x`.
  regex("g")`
    (\b(?:mysql\w*|mariadb|7z)${UP_TO}-p|\bsshpass -p ?|\bredis-cli${UP_TO}-a |\b(?:login|mongo\w*)${UP_TO}-p 
    |\b(?:sqlcmd|zip|unzip)${UP_TO}-P |\bldap\w+${UP_TO}-w |\bcurl${UP_TO}-b |\bsecret set${UP_TO}(?:--body|-b) | -pass(?:in|out)? )${VALUE}`,
  /((?:\s-u ?|--user[ =])["']?[\w.@-]{1,100}:)(?!\d+(?:\s|$))[^\s"']+/g,
];

/**
 * Every match of the patterns above contains one of these. Most texts have none, and this finds that out much faster.
 */
const MAY_HOLD_SECRET = /pass|pwd|secr|toke|cred|auth|cook|key|bear|basi|iden|[@?&]| -[-pausbw]/i;
const TOKEN_START = /eyJ|A[IKS][zI]|[a-z1][_-][\w.-]{8}|ya29|SG\.|-BEGIN/;

const LONG_RUN = /(?<![\w+/=-])[\w+/=-]{32,}/g;
const UUID = /[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}/gi;
const E_MAIL = /(?<![\w.+-])[\w.+-]{1,100}@[\w-]{1,100}(?:\.[A-Za-z][\w-]*)+/g;

/**
 * A random string keeps switching between upper case, lower case and digits. Paths, hashes, UUIDs and camelCase names
 * do not.
 */
function looksRandom(run: string): boolean {
  // An id such as toolu_01Ab… has a readable prefix, and the rest of it is too short to be a secret.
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

/**
 * Mask a text before you cut it, because a piece of a secret no longer looks like one. Masking twice changes nothing
 * more.
 */
export function maskSecrets(text: string): string {
  let masked = maskTokens(text);
  if (MAY_HOLD_SECRET.test(masked)) for (const secret of SECRET_PATTERNS) masked = masked.replace(secret, `$1${MASK}`);
  return masked.search(LONG_RUN) < 0 ? masked : masked.replace(LONG_RUN, maskRun);
}

/** The values that `maskSecrets` would mask because of what comes before them. */
export function secretsByPattern(text: string): string[] {
  if (!MAY_HOLD_SECRET.test(text)) return [];
  const matches = SECRET_PATTERNS.flatMap((pattern) => [...text.matchAll(pattern)]);
  return matches.map(([whole, before = ""]) => whole.slice(before.length).replace(/^["']|["']$/g, ""));
}

/** Replaces each of the values, as it is and as JSON or a URL would escape it. A short one must be a whole word. */
export function hideValues(text: string, values: string[]): string {
  const spellings = values.flatMap((value) => [
    value,
    JSON.stringify(value).slice(1, -1),
    encodeURIComponent(value.toWellFormed()),
  ]);
  const present = [...new Set(spellings)].filter(
    (value) => value.length >= 3 && !MASK.includes(value) && text.includes(value),
  );
  let hidden = text;
  for (const value of present.sort((a, b) => b.length - a.length)) {
    const asWord = (): RegExp => new RegExp(`(?<![A-Za-z\\d](?<!-[pP]))${escapeRegex(value)}(?![A-Za-z\\d])`, "g");
    hidden = hidden.replaceAll(value.length < 8 ? asWord() : value, MASK);
  }
  return hidden;
}

export function maskAddresses(text: string): string {
  return text.includes("@") ? text.replace(E_MAIL, "<address>") : text;
}

/** Masks a whole set of arguments, in which one value may show that another is a secret. */
export function maskArguments(args: unknown): unknown {
  return maskValue(args, "", secretsInArguments(args).slice(0, 50));
}

/**
 * A copy of a JSON value with its strings and keys masked. If `name` is that of a secret, everything in the value is
 * masked.
 */
export function maskValue(value: unknown, name: string = "", secrets: string[] = []): unknown {
  const mask = (text: string): string =>
    secrets.length > 0 ? hideValues(maskSecrets(text), secrets) : maskSecrets(text);
  if (typeof value === "string" || typeof value === "number") {
    if (isSecretName(name) || secrets.includes(String(value))) return MASK;
    return typeof value === "string" ? mask(value) : value;
  }
  if (Array.isArray(value)) return value.map((item) => maskValue(item, name, secrets));
  if (!isObject(value)) return value;
  return Object.fromEntries(
    Object.entries(value).map(([key, item]) => [mask(key), maskValue(item, isSecretName(name) ? name : key, secrets)]),
  );
}
