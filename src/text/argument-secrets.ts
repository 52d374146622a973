import { secretsInCommand } from "./command-secrets.js";
import {
  canBeSecret,
  isPathOrUrl,
  isSecretName,
  looksLikePassword,
  MAY_SPEAK_OF_CREDENTIAL,
  mentionsCredential,
} from "./credentials.js";
import { isObject, parseJson } from "./json.js";
import { shellQuote } from "./words.js";

// Finds the secrets in a tool's arguments. credentials.ts explains the rule.

const MAX_DEPTH = 12;
/** A longer value is prose, and not the name of a field. */
const MAX_LABEL_LENGTH = 60;
const COMMAND_KEY = /^(?:command|cmd|commands|script|args|argv)$/;
/** If a neighbour says that a field is for a secret, these keys hold what goes into it. */
const FILLS_A_FIELD = /^(?:value|text|keys)$/;

interface Leaf {
  key: string;
  value: string;
  isSecret: boolean;
}

export function secretsInArguments(args: unknown): string[] {
  const leaves: Leaf[] = [];
  const inCommands: string[] = [];
  let speaks = false;

  function visit(value: unknown, key: string, isSecret: boolean, depth: number): void {
    if (depth > MAX_DEPTH) return;
    if (COMMAND_KEY.test(key) && [value].flat().every((item) => typeof item === "string")) {
      const line =
        Array.isArray(value) && key !== "commands" ? value.map(shellQuote).join(" ") : [value].flat().join("\n");
      inCommands.push(...secretsInCommand(line));
      return;
    }
    const parsed = typeof value === "string" && /^[[{]/.test(value) ? (parseJson(value) ?? value) : value;
    if (Array.isArray(parsed)) for (const item of parsed) visit(item, key, isSecret, depth + 1);
    else if (isObject(parsed)) {
      const labels = Object.entries(parsed).flatMap(([name, item]) =>
        isLabel(item) && !FILLS_A_FIELD.test(name) && !isSecretName(name) ? item : [],
      );
      const fillsSecretField = labels.some((label) => isSecretName(label.replace(/\W*(?:field|input|box)\W*$/i, "")));
      speaks ||= fillsSecretField || Object.keys(parsed).some(mentionsCredential) || labels.some(isAboutLoggingIn);
      for (const [name, item] of Object.entries(parsed)) {
        visit(item, name, isSecret || isSecretName(name) || (fillsSecretField && FILLS_A_FIELD.test(name)), depth + 1);
      }
    } else if (typeof parsed === "string" || typeof parsed === "number")
      leaves.push({ key, value: String(parsed), isSecret });
  }

  visit(args, "", false, 0);
  const secrets = leaves.filter(
    ({ value, isSecret }) => (isSecret && canBeSecret(value)) || (speaks && looksLikePassword(value)),
  );
  return [...inCommands, ...secrets.map(({ value }) => value)];
}

function isLabel(value: unknown): value is string {
  return (
    typeof value === "string" &&
    value.length <= MAX_LABEL_LENGTH &&
    MAY_SPEAK_OF_CREDENTIAL.test(value) &&
    !isPathOrUrl(value)
  );
}

/** The word "user" in a value, as in `"role": "user"`, is too common to mean anything. */
function isAboutLoggingIn(label: string): boolean {
  return mentionsCredential(label.replace(/user/gi, ""));
}
