// Masks whatever looks like a secret in a text.
import { regex, rewrite } from "./regex.js";

export const MASK = "<secret>";

/** The end of a name whose value is a secret. */
const SECRET_NAME =
  /passw(?:or)?d|pwd|passphrase|secret|token|credentials?|(?:api|access|private|secret|auth|account|signing)[_-]?key|authorization|cookie/;
/** What follows such a name in a validator's message or in prose, and is no value. */
const NO_VALUE =
  /(?:required|expected|must|should|is|was|not|invalid|missing|wrong|too|out|renamed|string|number|array|object|null|true|false|undefined)\b|<\w+>|['"]?…/;
const VALUE = /\\?"[^"\n]{1,4000}(?:"|$)|'[^'\n]{1,4000}(?:'|$)|[^\s"',;&]+/;

const anyCase = regex("gi");

/** A message may have been cut short, so a token's start is enough. */
export const SECRETS: [RegExp, string][] = [
  [/-----BEGIN [A-Z ]{0,30}PRIVATE KEY[A-Z ]{0,10}-----[\s\S]*?(?:-----END [A-Z ]{0,50}-----|$)/g, MASK],
  [/\beyJ[\w-]{8,}(?:\.[\w-]*){0,2}/g, MASK],
  [
    regex("g")`
      (?<![A-Za-z\d])(?:(?:gh[pousr]|github_pat|[sr]k_(?:live|test)|whsec|shpat|dop_v1|lin_api)_|(?:glpat|xox[a-z]|xapp|pypi)-|AIza|ya29\.|SG\.)[\w.-]{8,}
      |(?<![A-Za-z\d])(?:sk-|npm_|hf_|gsk_|xai-)(?=[\w-]{0,60}(?:[A-Z\d]|[a-z]{20}))[\w-]{16,}|\b(?:AKIA|ASIA)[A-Z\d]{8,}`,
    MASK,
  ],
  [/(?<=:\/\/)[^\s/@]{1,300}(?=@)/g, MASK],
  [
    anyCase`\b(Bearer|Basic|(?<=authorization\W{1,5})token) +(?=[\w+/=.~-]*[\d_+/=.~-]\w|(?<=authorization\W{1,5}\w+ +)|\w{20})[\w+/=.~-]+`,
    `$1 ${MASK}`,
  ],
  [
    anyCase`(${SECRET_NAME}\\?["']? ?[=:] ?|--[\w-]{0,30}${SECRET_NAME} (?!-)|password (?=["']))(?!${NO_VALUE}|(?:Bearer|Basic|token) <|[[{=])${VALUE}(?: → ${VALUE})?`,
    `$1${MASK}`,
  ],
  [anyCase`(?<=${SECRET_NAME}: ${new RegExp(MASK)}, not )${VALUE}`, MASK],
  [/(?<=(?:\s-u|--user) ["']?[\w.@-]{1,100}:)(?!\d+\b)[^\s"']+/g, MASK],
];

const LONG_RUN = /[\w+/=-]{32,}/g;
const E_MAIL = /(?<![\w.+-])[\w.+-]{1,100}@[\w-]{1,100}(?:\.[A-Za-z][\w-]*)+/g;
const IS_SECRET_NAME = regex("i")`${SECRET_NAME}$`;

/** Paths, hashes, UUIDs and camelCase names stay: a random string keeps changing between cases and digits. */
function looksRandom(run: string): boolean {
  // An id such as toolu_01Ab… has a readable prefix and too short a rest.
  const text = run.replace(/^[a-z]+[_-](?=[A-Za-z\d]{1,31}$)/, "");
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

export function maskSecrets(text: string, hidesAddresses = false): string {
  const masked = rewrite(text, SECRETS).replace(LONG_RUN, maskRun);
  return hidesAddresses && masked.includes("@") ? masked.replace(E_MAIL, "<address>") : masked;
}

export function isSecretName(name: string): boolean {
  return IS_SECRET_NAME.test(name.slice(-40));
}
