// PowerShell spreads an error over many lines. Folded into one, it reads like any other shell's:
// `pwsh: Get-Content: Cannot find path 'x' because it does not exist. [ObjectNotFound PathNotFound]`.
// The words in brackets are the only ones that stay in English. Version 7 does not give them.

/** The two fields that end a record of version 5.1. Their lines wrap at the window's edge, in the middle of a word. */
const FIELDS = /^ *\+ CategoryInfo *: (\w+)[\s\S]{0,800}?\+ FullyQualifiedErrorId *: (\S*(?:\n {1,4}[\w.,]+$)?).*$/gm;
/** `At line:1 char:11`, in any language. */
const POSITION = /^\S.{0,300}: ?\d+ \S+ ?: ?\d+\s*$/;
const HEAD = /^\S+ : /;
/** A record is looked for this many lines before its fields. */
const MAX_LINES = 12;

/** Version 7 shows the source, and then the message, behind a margin. */
const WITH_SOURCE = /^(\S+):.*\n *\p{L}+ \|\n *\d+ \|.*\n(?: +\| *[~^ ]*\n)?((?: +\|.*(?:\n|$))+)/gmu;
/** Without the source, it has only the name of the cmdlet, or of the kind of error. */
const ONE_LINE =
  /^(?=(?:[A-Z][a-z]+-[A-Z]\w+|ParserError|Invalid(?:Operation|Argument)|Method\w*Exception|ResourceUnavailable): )/gm;

export function withOneLineErrors(output: string, isPowerShell: boolean): string {
  let text = output.includes("FullyQualifiedErrorId") ? foldVersion5(output) : output;
  if (text.includes(" |\n"))
    text = text.replace(
      WITH_SOURCE,
      (_, name, message: string) => `pwsh: ${name}:${message.replace(/\s+\|\s*/g, " ").replace(/^ *\| */, " ")}`,
    );
  return isPowerShell ? text.replace(ONE_LINE, "pwsh: ") : text;
}

function foldVersion5(output: string): string {
  let [folded, from] = ["", 0];
  for (const { 0: fields, 1: category = "", 2: id = "", index } of output.matchAll(FIELDS)) {
    const lines = output.slice(from, index).trimEnd().split("\n");
    const { start, message } = recordIn(lines, category === "ParserError");
    // Under `2>&1` a program's stderr is dressed as an error, even if the program worked.
    const record = id.startsWith("NativeCommandError")
      ? message.replace(HEAD, "")
      : `pwsh: ${message.replace(" : ", ": ")} [${category} ${id.replace(/\s+/g, "").split(",")[0]}]`;
    folded += [...lines.slice(0, start), record].join("\n");
    from = index + fields.length;
  }
  return folded + output.slice(from);
}

/** Where the record that ends these lines starts, and what it says. */
function recordIn(lines: string[], isParserError: boolean): { start: number; message: string } {
  const isPosition = (line: string, index: number): boolean =>
    POSITION.test(line) && /^\+/.test(lines[index + 1] ?? "");
  if (isParserError) {
    // Nothing ran, so all before it is the parser's too. Its first complaint follows the first source lines.
    const start = Math.max(lines.findIndex(isPosition), 0);
    return { start, message: `ParserError: ${lines.slice(start + 1).find((line) => !line.startsWith("+")) ?? ""}` };
  }
  const position = lines.findLastIndex(isPosition);
  const end = position < 0 ? lines.length : position;
  const head = lines.findLastIndex((line, index) => index < end && index >= end - MAX_LINES && HEAD.test(line));
  const start = head < 0 ? Math.max(end - 1, 0) : head;
  return { start, message: lines.slice(start, end).join("") };
}
