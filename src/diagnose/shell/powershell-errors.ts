// PowerShell spreads an error over many lines. We fold each error into one line, so that the rules can read it like any
// other shell's:
//
// `pwsh: Get-Content: Cannot find path 'x' because it does not exist. [ObjectNotFound PathNotFound]`
//
// The words in brackets stay in English whatever the user's language. Only version 5.1 gives them.

/**
 * Matches `+ CategoryInfo : …` and `+ FullyQualifiedErrorId : …`, which end an error in version 5.1. They may wrap in
 * the middle of a word.
 */
const FIELDS = /^ *\+ CategoryInfo *: (\w+)[\s\S]{0,800}?\+ FullyQualifiedErrorId *: (\S*(?:\n {1,4}[\w.,]+$)?).*$/gm;
/** Matches `At line:1 char:11` in any language. */
const POSITION = /^\S.{0,300}: ?\d+ \S+ ?: ?\d+\s*$/;
const HEAD = /^\S+ : /;
/** We look this many lines above the fields for the start of the error. */
const MAX_LINES = 12;

/**
 * Matches an error of version 7, which shows `Line |`, then the source, and then the message, each behind a `|` margin.
 */
const WITH_SOURCE = /^(\S+):.*\n *\p{L}+ \|\n *\d+ \|.*\n(?: +\| *[~^ ]*\n)?((?: +\|.*(?:\n|$))+)/gmu;
/** Matches the start of a short error of version 7, such as `Get-Content: ` or `ParserError: `. */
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
    // Under `2>&1`, PowerShell presents a program's stderr as an error, even if the program worked.
    const record = id.startsWith("NativeCommandError")
      ? message.replace(HEAD, "")
      : `pwsh: ${message.replace(" : ", ": ")} [${category} ${id.replace(/\s+/g, "").split(",")[0]}]`;
    folded += [...lines.slice(0, start), record].join("\n");
    from = index + fields.length;
  }
  return folded + output.slice(from);
}

/** Finds the line at which the last error in these lines starts, and its message. */
function recordIn(lines: string[], isParserError: boolean): { start: number; message: string } {
  const isPosition = (line: string, index: number): boolean =>
    POSITION.test(line) && /^\+/.test(lines[index + 1] ?? "");
  if (isParserError) {
    // Nothing ran, so all the output is the parser's. Its first complaint comes after the first quoted source lines.
    const start = Math.max(lines.findIndex(isPosition), 0);
    return { start, message: `ParserError: ${lines.slice(start + 1).find((line) => !line.startsWith("+")) ?? ""}` };
  }
  const position = lines.findLastIndex(isPosition);
  const end = position < 0 ? lines.length : position;
  const head = lines.findLastIndex((line, index) => index < end && index >= end - MAX_LINES && HEAD.test(line));
  const start = head < 0 ? Math.max(end - 1, 0) : head;
  return { start, message: lines.slice(start, end).join("") };
}
