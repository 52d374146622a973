// The shell could not parse the command line, so none of it ran. We have advice for a few well-known reasons.

import { type Advice, sentence } from "../advice/evidence.js";
import { inWholeLine, linePattern, linePatternAnyCase, type Rule } from "../rule.js";
import { SHELL } from "../shell/failed-step.js";

const POSIX_SYNTAX = /unmatched|parse error|syntax error|unexpected EOF|bad |no such word|.*: bad substitution/;
const outputPattern = linePatternAnyCase`^${SHELL}(?:${POSIX_SYNTAX}|ParserError:)| was unexpected at this time(?<=^.{1,70})`;

export const shellSyntax: Rule = {
  id: "shell-syntax",
  blame: "mistake",
  outputPattern,
  readLine: inWholeLine,
  retriedBy: "line",
  findingKey: ({ patternKey }) => ({ key: patternKey, namesProgram: false }),
};

/**
 * A rule for a habit from bash that PowerShell cannot parse. `shows` is given the error line and the command, and says
 * whether this habit is the reason.
 */
function bashHabit(id: string, shows: (line: string, command: string) => boolean, advice: Advice | undefined): Rule {
  return {
    ...shellSyntax,
    id,
    outputPattern: linePattern`^pwsh: ParserError:`,
    readLine: (matched) => (shows(matched.line, `${matched.call.command?.line}`) ? inWholeLine(matched) : undefined),
    findingKey: () => ({ key: "", namesProgram: false }),
    isAboutShell: true,
    advise: () => advice,
  };
}

export const chainInPowerShell = bashHabit(
  "chain-in-powershell",
  (line) => /(?:&&|\|\|).*InvalidEndOfLine|token '(?:&&|\|\|)' is not a valid/.test(line),
  sentence`Windows PowerShell 5.1 has no \`&&\` or \`||\`: separate commands with \`;\`, and test \`$?\` where one depends on another.`,
);

export const hereDocument = bashHabit(
  "here-document",
  (_, command) => /<<-? ?['"]?[A-Za-z]/.test(command),
  sentence`PowerShell has no here-documents (\`<<EOF\`): pipe a here-string, \`@'…'@\`, into the program.`,
);

export const escapedQuote = bashHabit(
  "escaped-quote",
  (_, command) => /\\"[^\s;|]/.test(command),
  sentence`In PowerShell a backslash does not escape a quote: put text that holds \`"\` in single quotes.`,
);
