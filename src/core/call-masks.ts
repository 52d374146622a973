import { secretsInArguments } from "../text/argument-secrets.js";
import { secretsInCommand } from "../text/command-secrets.js";
import { limitDepth } from "../text/json.js";
import { hideValues, maskArguments, maskSecrets, secretsByPattern } from "../text/secrets.js";
import { shellQuote } from "../text/words.js";
import { argsOf, type Call } from "./call.js";

// Masks a call's secrets wherever they appear: in its own arguments, and in a message that repeats them with
// nothing to show what they are.

export interface CallMask {
  /** Masks a piece of the call itself, such as its command. */
  inCall(text: string): string;
  /** Masks the call's result. */
  inMessage(text: string): string;
}

const MAX_SECRETS = 50;
/**
 * Matches a line on which a message quotes a command, such as `Command failed: vault login x` or `+ vault login x`.
 */
const QUOTED_COMMAND = /(?:\bCommand failed:|^[$+]) (.*)/gm;

export const NO_SECRETS: CallMask = { inCall: maskSecrets, inMessage: (text) => maskMessage(text, []) };

export function maskOf(call: Pick<Call, "args" | "command">): CallMask {
  const line =
    call.command &&
    (Array.isArray(call.command.line) ? call.command.line.map(shellQuote).join(" ") : call.command.line);
  const found = line ? [...secretsInCommand(line), ...secretsByPattern(line)] : [];
  if (call.args !== undefined && !line) found.push(...secretsInArguments(argsOf(call)));
  if (found.length === 0) return NO_SECRETS;

  const secrets = [...new Set(found)].slice(0, MAX_SECRETS);
  return { inCall: (text) => hideValues(maskSecrets(text), secrets), inMessage: (text) => maskMessage(text, secrets) };
}

function maskMessage(text: string, secrets: string[]): string {
  const quotesCommand = text.includes("Command failed:") || text.includes("$ ") || text.includes("+ ");
  const quoted = quotesCommand
    ? [...text.matchAll(QUOTED_COMMAND)].flatMap(([, line = ""]) => secretsInCommand(line))
    : [];
  if (secrets.length + quoted.length === 0) return maskSecrets(text);
  // A password such as `root` or `test` is more likely to be an ordinary word of the message.
  const distinctive = [...secrets, ...quoted.slice(0, MAX_SECRETS)].filter(
    (secret) => !/^(?:[a-z]{1,6}|\d{1,3})$/.test(secret),
  );
  return hideValues(maskSecrets(text), distinctive);
}

/** A copy of the call's arguments that is safe to show. */
export function maskedArgsOf(call: Pick<Call, "args">): unknown {
  return maskArguments(limitDepth(argsOf(call)));
}
