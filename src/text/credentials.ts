// Finds the secrets in a call by their context. No list of programs could cover every way to give a password, so we
// ask whether the call speaks of a credential at all. If it does, every value in it that looks like a password is a
// secret.
//
// For example, `vault login Maple7Gate` speaks of one, and so does `{"element": "Password field", "text": "…"}`.
// But `cat src/auth/Password2.tsx` does not, because we never look inside a path.

/** A quick test for text that may speak of a credential. Most text fails it, and needs no closer look. */
export const MAY_SPEAK_OF_CREDENTIAL =
  /pass|pw|secr|secur|cred|auth|log-?in|cookie|pin|otp|user|token|key|bearer| -[uUS]/i;

/** Matches a part of a name that stands for a secret itself. */
const SECRET_PART =
  /passw|passphrase|passcode|^(?!bypass|compass)\w*pass$|^pwd?$|^secrets?$|token$|^cookies?$|^(?:pin|t?otp)$|^cred(?:ential)?s?$|^apikey$|^authorization$/;
/** Matches a part of a name that only shows that a secret may be near. */
const RELATED_PART = /^(?:auth|authenticate|login|logon|signin|secure|(?:add)?user(?:add|mod|name)?)$/;
/** A name that ends like this describes a secret, but does not hold one, as in `--password-file` and `token_type`. */
const DESCRIBES =
  /^(?:file|path|dir|name|id|ids|url|uri|type|stdin|env|length|ttl|expiry|count|mode|method|policy|field|prompt|limit)$/;
/** A key is usually a secret, but not in `issue_key` or `--sort-key`. */
const HARMLESS_KEY =
  /^(?:issue|project|space|sort|primary|foreign|cache|object|partition|row|item|record|parent|page|public|idempotency|press|hot)$/;

/** Splits `dbPassword`, `DB_PASSWORD` or `--db-password` into `db` and `password`. */
function partsOfName(name: string): string[] {
  return (
    name
      .replace(/([a-z\d])([A-Z])/g, "$1 $2")
      .toLowerCase()
      .match(/[a-z]+/g) ?? []
  );
}

function hasSecretPart(parts: string[]): boolean {
  const isKey = (index: number): boolean =>
    parts[index] === "key" && index > 0 && !HARMLESS_KEY.test(parts[index - 1] ?? "");
  return parts.some((part, index) => SECRET_PART.test(part) || isKey(index));
}

/** Whether a flag, a variable or a key with this name holds a secret. */
export function isSecretName(name: string): boolean {
  if (!MAY_SPEAK_OF_CREDENTIAL.test(name)) return false;
  const parts = partsOfName(name.slice(-80));
  return hasSecretPart(parts) && parts[0] !== "no" && !DESCRIBES.test(parts.at(-1) ?? "");
}

/** Whether a name has anything to do with a credential. `user_id` does not, because it only picks a record. */
export function mentionsCredential(name: string): boolean {
  const parts = partsOfName(name);
  return hasSecretPart(parts) || (parts.some((part) => RELATED_PART.test(part)) && !/^ids?$/.test(parts.at(-1) ?? ""));
}

/** Matches a path or a URL, such as `./a`, `src/a2`, `C:\a`, `a2.txt` or `https://a`. */
const PATH_OR_URL = /^(?:[~.]{0,2}[\\/]|[A-Za-z]:\\|\w+:\/\/)|^[\w.@-]+(?:[\\/][\w.@*-]*)+$|^[\w.*-]+\.[a-z]{1,5}$/;

export function isPathOrUrl(word: string): boolean {
  return PATH_OR_URL.test(word);
}

/** A variable, or a word such as `true`, is never a secret, even under a secret's name. */
export function canBeSecret(value: string): boolean {
  return !/^(?:$|\$[{(]|\$[A-Za-z_]+$|\$[A-Z_]\w*$|%\w+%$|(?:true|false|null|none|yes|no|-)$|<\w+>$)/i.test(value);
}

/**
 * A password has six or more characters and no space, and either mixes letters with digits or has a sign such as `!`.
 */
export function looksLikePassword(value: string): boolean {
  if (!/^\S{6,200}$/.test(value) || isPathOrUrl(value) || !canBeSecret(value)) return false;
  const isTime = /^\d{4}-\d\d-\d\dT/.test(value);
  return !isTime && ((/\p{L}/u.test(value) && /\d/.test(value)) || /[!#%^&@]/.test(value.slice(1)));
}
