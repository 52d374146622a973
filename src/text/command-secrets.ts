import {
  canBeSecret,
  isPathOrUrl,
  isSecretName,
  looksLikePassword,
  MAY_SPEAK_OF_CREDENTIAL,
  mentionsCredential,
} from "./credentials.js";

// Finds the secrets in a command line, for any shell. credentials.ts explains the rule.

/** Matches one word with its quotes, or one operator. */
const TOKEN = /(?:"(?:[^"\\]|\\[\s\S])*"|'[^']*'|\\.|[^\s;|&<>()"'\\])+|<<<|<<-?|\|\||&&|[;|&\n()<>]/g;
const MAX_LINE = 20_000;
const MAX_NESTING = 2;
/** These only search or show text, so a word such as `password` among their operands is what they look for. */
const TEXT_FILTER = /^(?:e?grep|rg|ag|sed|awk|jq|find|ls|cat|head|tail|sort|uniq|diff|echo|printf|man|which)$/;
/** For these programs, `-u` is not a user's name. */
const OTHER_DASH_U = /^(?:git|python[\d.]*|date|env|set|id|go|bash|sh|cp|unzip|journalctl|jest|vitest)$/;
const WRAPPER = /^(?:sudo|env|export|time|npx|\w+=.*)$/s;

interface SimpleCommand {
  words: string[];
  /** The text that it is given on stdin by `echo`, `<<<` or a here-document. */
  stdin: string[];
}

export function secretsInCommand(line: string, nesting = 0): string[] {
  if (!MAY_SPEAK_OF_CREDENTIAL.test(line)) return [];
  return splitCommands(line.slice(0, MAX_LINE)).flatMap((command) => {
    // `bash -c "…"` and `ssh host "…"` hold a command line in one word.
    const isNested = (word: string, index: number): boolean =>
      word.includes(" ") &&
      (command.words.includes("ssh") || /^(?:-\w*c|-Command|\/c)$/.test(command.words[index - 1] ?? ""));
    const nested = nesting < MAX_NESTING ? command.words.filter(isNested) : [];
    return [...secretsOf(command), ...nested.flatMap((inner) => secretsInCommand(inner, nesting + 1))];
  });
}

function splitCommands(line: string): SimpleCommand[] {
  let command: SimpleCommand = { words: [], stdin: [] };
  const commands = [command];
  let previous = "";
  for (const { 0: token, index } of line.matchAll(TOKEN)) {
    const word = token.replace(/"((?:[^"\\]|\\[\s\S])*)"|'([^']*)'/g, "$1$2");
    if (/^(?:\|\|?|&&?|[;\n()])$/.test(token)) {
      const [program = "", ...printed] = command.words;
      const isPrinting = token === "|" && /^(?:echo|printf|Write-Output)$/.test(program);
      const piped = isPrinting ? printed.filter((text) => !/^(?:-[neE]+|%s(?:\\n)?)$/.test(text)) : command.stdin;
      command = { words: [], stdin: token === "|" ? [...piped] : [] };
      commands.push(command);
    } else if (previous === "<<<") command.stdin.push(word);
    else if (previous.startsWith("<<")) command.stdin.push(hereDocument(line.slice(index), word));
    else if (!/^[<>]/.test(token) && !/^[<>]$/.test(previous)) command.words.push(word);
    previous = token;
  }
  return commands;
}

function hereDocument(text: string, delimiter: string): string {
  const lines = text.split("\n").slice(1);
  const end = lines.findIndex((line) => line.trim() === delimiter);
  return lines.slice(0, end < 0 ? undefined : end).join("\n");
}

function secretsOf({ words, stdin }: SimpleCommand): string[] {
  const start = Math.max(
    words.findIndex((word) => !WRAPPER.test(word) && !word.startsWith("-")),
    0,
  );
  const program = words[start]?.split(/[\\/]/).at(-1) ?? "";
  const named = words.flatMap((word, index) => namedValuesIn(word, words[index + 1]));
  const secrets = named.filter(({ name }) => isSecretName(name)).map(({ value }) => value);
  const isSudoPrompt = words[0] === "sudo" && words.slice(0, start).some((word) => /^-\w*S/.test(word));
  if (TEXT_FILTER.test(program) && !isSudoPrompt)
    return secrets.filter((value) => canBeSecret(value) && !isPathOrUrl(value));

  const operands = words
    .slice(start + 1)
    .filter((word) => /^[\w:.$-]+$/.test(word) && !word.startsWith("-") && !isPathOrUrl(word));
  const speaker = [program, ...operands.slice(0, 3)].findIndex(mentionsCredential);
  const givesUser = words.some((word) => /^-[uU]/.test(word)) && !OTHER_DASH_U.test(program);

  const speaks = speaker >= 0 || givesUser || isSudoPrompt || named.some(({ name }) => mentionsCredential(name));
  if (!speaks) return [];

  // The subcommands stay readable, as `s3api` does in `aws s3api …`.
  const subcommands = operands.slice(0, speaker < 0 ? 1 : speaker).filter((word) => /^[a-z][a-z\d:_-]*$/.test(word));
  const bare = words.filter(
    (word, index) => index !== start && !/^-|^[\w$:.-]+=/.test(word) && !subcommands.includes(word),
  );
  const candidates = [...bare, ...named.map(({ value }) => value)].filter(looksLikePassword);
  // `-p` is the usual flag for a password, but it also gives a port or a folder.
  const afterDashP = named.filter(
    ({ name, value }) => name === "-p" && !/^[\d:.]+$/.test(value) && program !== "mkdir",
  );
  const fromFlags = [...secrets, ...afterDashP.map(({ value }) => value)].filter(
    (value) => !/^[~.]{0,2}\/|^\w+:\/\//.test(value),
  );
  const lines = stdin.flatMap((text) => text.split(/\n|\\n/)).map((text) => text.trim());
  // A message may repeat only the password from `ann:Maple7Gate`.
  const passwordHalves = [...candidates, ...lines]
    .map((value) => value.split(/[:%]/).at(-1) ?? "")
    .filter(looksLikePassword);
  return [...fromFlags, ...candidates, ...lines, ...passwordHalves].filter(canBeSecret);
}

/** Reads `NAME=value`, `--flag=value`, `--flag value` and `-pvalue`, and also the pairs in `a=1&b=2`. */
function namedValuesIn(word: string, next = ""): { name: string; value: string }[] {
  const [, name, value = ""] = /^([\w$:./-]+)=(.*)$/s.exec(word) ?? [];
  if (name !== undefined) {
    const innerPairs = Array.from(value.matchAll(/(?:^|[&,;])([\w.-]+)=([^&,;]+)/g), ([, key = "", inner = ""]) => ({
      name: key,
      value: inner,
    }));
    return innerPairs.length > 0 && !isSecretName(name)
      ? [{ name, value: value.split(/[&,;]/)[0] ?? "" }, ...innerPairs]
      : [{ name, value }];
  }
  if (!word.startsWith("-")) return [];
  const isJoined = /^-[A-Za-z]\S{4,}/.test(word) && !isSecretName(word.replace(/^(-\w*)\d.*/, ""));
  if (isJoined && (/^-[pP]/.test(word) || /\d/.test(word))) return [{ name: word.slice(0, 2), value: word.slice(2) }];
  return [{ name: word, value: next.startsWith("-") ? "" : next }];
}
