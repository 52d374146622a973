// The parts of `--help` that do not come from the table of options.

import type { CommandName } from "../core/options/table.js";
import { NATIVE_EXAMPLE } from "../read/formats/native/native.js";
import { RECORD, SUBCOMMANDS } from "./subcommands.js";

const PURPOSE = "Shows which tools an AI agent gets wrong at the first try, and what to change.";

export const DESCRIPTION = `${PURPOSE}

A PATH is a file, a folder or - for stdin. Message histories, MCP traffic, traces and coding agents' transcripts are read as they are. Or log one line for each call:
  ${NATIVE_EXAMPLE.replace('"args_ok":false,', "")}`;

/** What `first-try` prints when it is run alone. */
export const INTRODUCTION = `${PURPOSE}

Usage: first-try [COMMAND] [OPTIONS] [PATH...]

  first-try calls.jsonl   rank the tools in a log, or in a folder of logs
  first-try --local       do the same for the coding agents on this machine

Commands:
${[...SUBCOMMANDS, RECORD].map(({ name, description }) => `  ${name.padEnd(10)}${description}`).join("\n")}
`;

export const SHORT_HELP = `${INTRODUCTION}
Common options:
  --tool GLOB       count only these tools
  --since TIME      count from a date, or an age such as 14d
  --by KEY          give each tool a row for each week, model or project
  --min-rate RATE   exit with 1 if a tool is below this rate, such as 80
  --format FORMAT   print json, csv, markdown or html
  --top N           show only the first N
  --examples 0      show no message or argument from the log
  --verbose         also show the details and the method

Exit codes: 0 done, 1 a gate failed, 2 an error, 3 not enough data.

For every option: first-try --help --verbose, or first-try COMMAND --help
`;

const EXAMPLES: Record<CommandName, [command: string, purpose: string][]> = {
  table: [
    ["calls.jsonl", "rank the tools"],
    ["mistakes --local", "what to tell your agents"],
    ["suggest calls.jsonl", "what to change in a tool"],
    ["compare old.jsonl new.jsonl", "did the fix help?"],
    ["calls.jsonl --min-rate 80 --confident", "gate CI"],
  ],
  explain: [
    ["explain edit_file calls.jsonl", "causes, examples and fixes"],
    ["explain Bash --local --examples 0", "without raw messages"],
  ],
  suggest: [
    ["suggest mcp-logs", "what to change"],
    ["suggest mcp-logs --format markdown", "as a list of tasks"],
  ],
  mistakes: [
    ["mistakes --local --cache", "what to tell your agents"],
    ["mistakes --local --where project=shop", "in one project"],
    ["mistakes --local --advice", "only the rules, to paste"],
    ["mistakes --local --at 2026-11-23", "did a new instruction help?"],
  ],
  replay: [
    ["replay calls.jsonl --schema tools.json", "forecast a schema change"],
    ["replay mcp-logs", "check the log's own schemas"],
  ],
  compare: [
    ["compare old.jsonl new.jsonl", "two logs"],
    ["compare --at 2026-11-23 calls.jsonl", "one log, split in two"],
    ["compare base.json ci/ --fail-on-regression", "gate on a saved report"],
  ],
  export: [["export traces/ > calls.jsonl", "any logs as native lines"]],
};

export const RECORD_HELP = `
Put it in a client's settings, in front of the server's own command. It passes
the server's bytes, signals and exit code through unchanged.

Example:
  first-try record --to /srv/logs -- python server.py`;

const GATED_CODES = `
  0  done, and every gate passed
  1  a gate failed
  2  bad usage, input that cannot be read, a limit exceeded, or a bug
  3  not enough data: no first tries, or a gate that is undecided`;

const UNGATED_CODES = `
  0  done
  2  bad usage, input that cannot be read, a limit exceeded, or a bug
  3  the logs have no call to count`;

export function closingHelp(name: CommandName): string {
  const width = Math.max(...EXAMPLES[name].map(([command]) => command.length));
  return `
Examples:
${EXAMPLES[name].map(([command, purpose]) => `  first-try ${command.padEnd(width)}  ${purpose}`).join("\n")}

Exit codes:${["suggest", "mistakes", "export"].includes(name) ? UNGATED_CODES : GATED_CODES}`;
}
