// The parts of `--help` that do not come from the table of options.

import type { CommandName } from "../core/options/table.js";
import { NATIVE_EXAMPLE } from "../read/formats/native/native.js";

export const DESCRIPTION = `Which tools does the model get wrong at the first try, why, and did a fix help?

A PATH is a file, a folder or - for stdin. Message histories, MCP traffic, traces and coding agents' transcripts are read as they are. Or log one line for each call:
${NATIVE_EXAMPLE.replace('"args_ok":false,', "")}`;

const EXAMPLES: Record<CommandName, [command: string, purpose: string][]> = {
  table: [
    ["calls.jsonl", "rank the tools"],
    ["mistakes --local", "what to tell your agents"],
    ["explain edit_file calls.jsonl", "why it fails, what fixed it"],
    ["compare old.jsonl new.jsonl", "did the fix help?"],
    ["calls.jsonl --min-rate 80 --confident", "gate CI"],
  ],
  explain: [
    ["explain edit_file calls.jsonl", "causes, examples and fixes"],
    ["explain Bash --local --examples 0", "without raw messages"],
  ],
  mistakes: [
    ["mistakes --local --cache", "what to tell your agents"],
    ["mistakes --local --where project=shop", "in one project"],
    ["mistakes --local --format markdown", "to paste into AGENTS.md"],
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

Exit codes:${name === "mistakes" || name === "export" ? UNGATED_CODES : GATED_CODES}`;
}
