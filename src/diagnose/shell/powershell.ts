// Splits a PowerShell or cmd.exe command line into its simple commands, in order. It is not a full parser, and only
// looks for operators and brackets.
import { regex } from "../../text/regex.js";
import { MAX_STEPS, type SimpleCommand } from "./posix.js";

const HERE_STRING = /@'\r?\n[\s\S]*?\n'@|@"\r?\n[\s\S]*?\n"@/;
const QUOTED = /'[^']*'|"(?:`[\s\S]|[^"`])*"/;
/** Matches one token: a here-string, a comment, a line continuation, a word with its quotes, or an operator. */
const TOKEN = regex("g")`
  ${HERE_STRING}|#[^\n]*|\x60\r?\n|(?:${QUOTED}|\x60[^\r\n]|\$\{[^}]*\}|[\d*]?>&\d|[^\s;|&(){}'"\x60])+|&&|\|\||[;|&(){}\n]`;
const QUOTES = regex("g")`${QUOTED}`;

/** Matches `$x = ` and `[int]$n += `. */
const ASSIGNMENT = /^(?:\[[\w.[\]]+\])?\$[\w:.]+ ?[+-]?= ?/;
const KEYWORD =
  /^(?:if|else|elseif|foreach|for|while|do|until|switch|try|catch|finally|function|param|throw|break|continue)$/i;
/** Matches a program's name or path, such as `git` or `.\build.ps1`, as opposed to a value, a member or an operator. */
const PROGRAM = /^(?:[\p{L}_~\\/]|\.{1,2}[\\/]|\.\w+[\\/])[^=]*$|^["'].*\.exe["']$/u;
const REDIRECTION = /^[\d*]?>/;
/** Matches `2>$null` and `-ErrorAction SilentlyContinue`. */
const SILENCED = /2>\s*(?:\$null|nul)\b|-(?:ErrorAction|ea)[ :](?:Silently|Ignore|0)/i;

export function splitPowerShell(line: string): SimpleCommand[] {
  const found: SimpleCommand[] = [];
  /** The statements that an open bracket has interrupted. */
  const outer: { tokens: string[]; piped: boolean }[] = [];
  let open = { tokens: [] as string[], piped: false };
  /** The number of commands that come before the last statement. Only the last statement decides the exit code. */
  let earlier = 0;
  let hasEnded = false;

  const close = (next: string): void => {
    const typed = commandIn(open.tokens);
    const failureHandled = next === "||" || SILENCED.test(open.tokens.join(" "));
    if (typed && found.length < MAX_STEPS)
      found.push({
        typed,
        words: typed.map(unquoted),
        exitCodeLost: next === "|" || next === "||",
        readsPipe: open.piped,
        failureHandled,
        subshell: "",
      });
    open = { tokens: [], piped: next === "|" };
  };

  for (const token of line.match(TOKEN) ?? []) {
    if (/^(?:#|`\r?\n)/.test(token) || (token === "\n" && open.tokens.length === 0)) continue;
    if (hasEnded) earlier = found.length;
    hasEnded = token === ";" || token === "\n";
    // At the start of a statement, `&` calls a program. Anywhere else it separates two commands.
    const isCall = token === "&" && open.tokens.join(" ").replace(ASSIGNMENT, "") === "";
    if (token === "(" || token === "{") {
      outer.push(open);
      open = { tokens: [], piped: false };
    } else if (token === ")" || token === "}") {
      close(token);
      // The statement around the brackets sees their content as a single value.
      open = outer.pop() ?? open;
      open.tokens.push("(…)");
    } else if (/^(?:[;|&\n]|&&|\|\|)$/.test(token) && !isCall) close(token);
    else open.tokens.push(token);
  }
  close("");
  for (const unclosed of outer.reverse()) {
    open = unclosed;
    close("");
  }
  return found.map((command, index) => (index < earlier ? { ...command, exitCodeLost: true } : command));
}

/** Returns the words of a statement, starting at its program. Returns undefined if it runs no program. */
function commandIn(tokens: string[]): string[] | undefined {
  const assigned = ASSIGNMENT.exec(tokens.slice(0, 3).join(" "))?.[0] ?? "";
  const equals = assigned ? tokens.findIndex((token) => token.includes("=")) : -1;
  const afterEquals = tokens[equals]?.replace(/^[^=]*=/, "");
  const rest = [...(afterEquals ? [afterEquals] : []), ...tokens.slice(equals + 1)];
  const isCalled = rest[0] === "&" || rest[0] === ".";
  const words = rest
    .slice(isCalled || rest[0] === "return" ? 1 : 0)
    .filter((word, index, all) => !REDIRECTION.test(word) && !/^[\d*]?>>?$/.test(all[index - 1] ?? ""));
  const [program, second] = words;
  if (program === undefined || KEYWORD.test(program) || second === "=") return undefined;
  return isCalled || PROGRAM.test(program) ? words : undefined;
}

function unquoted(word: string): string {
  return word.replace(QUOTES, (quoted) => quoted.slice(1, -1));
}

const ALIASES: Record<string, string> = {
  "Get-ChildItem": "ls dir gci",
  "Get-Content": "cat type gc",
  "Set-Location": "cd sl chdir",
  "Remove-Item": "rm del ri rmdir rd",
  "Copy-Item": "cp copy",
  "Move-Item": "mv move",
  "New-Item": "mkdir md ni",
  "Select-String": "sls",
  "Select-Object": "select",
  "Where-Object": "where",
  "Get-Command": "gcm",
  "Get-Process": "ps gps",
  "Stop-Process": "kill",
  "Invoke-WebRequest": "iwr wget",
  "Invoke-RestMethod": "irm",
};
const CMDLETS = new Map(
  Object.entries(ALIASES).flatMap(([cmdlet, names]) => names.split(" ").map((name) => [name, cmdlet])),
);

/** An error names the cmdlet, whichever alias was typed. */
export function cmdletOf(name: string): string {
  return CMDLETS.get(name.toLowerCase()) ?? name;
}

export function isCmdlet(name: string): boolean {
  return /^[A-Z][a-z]+-[A-Z]\w+$/.test(name);
}
