// Finds out which calls run a command line, and in which shell.

import { argsOf, type Call } from "../../core/call.js";
import { COMMAND_KEYS, type Shell, type ShellCommand } from "../../core/shell-command.js";
import { asText, dig, firstOf, toName } from "../../text/json.js";

/** An agent's tools that run commands, by name. `host` is the machine's own shell, which on Windows is PowerShell. */
export type ShellTools = Record<string, Shell | "host">;

/**
 * Matches the names of shell tools, such as `bash`, `run_terminal_cmd`, `mcp__box__execute_command` and
 * `Bash:git commit`.
 */
const SHELL_TOOL =
  /(?:^|__|[./])((?:local_?|run_|execute_|exec_)?(?:bash|shell|sh|zsh|powershell|pwsh|terminal)(?:_command|_cmd|_exec|_tool)?|(?:exec|execute|run)_?(?:command|cmd|in_terminal)|exec)(?::|$)/i;
const MAX_NAME = 200;
const DRIVE = /^[A-Za-z]:[\\/]/;

/**
 * Looks the tool up in the format's own list. Failing that, we go by its name, because an MCP server or a framework may
 * have a shell tool too.
 */
export function shellOfTool(tool: string, known: ShellTools = {}): ShellTools[string] | undefined {
  if (Object.hasOwn(known, tool)) return known[tool];
  const name = SHELL_TOOL.exec(tool.slice(0, MAX_NAME))?.[1];
  if (name === undefined) return undefined;
  if (/powershell|pwsh/i.test(name)) return "powershell";
  return /bash|zsh/i.test(name) ? "posix" : "host";
}

/**
 * If the call is to a shell tool, sets its command and its folder. An argument named `command` is not enough, since
 * editor tools have one too.
 */
export function findCommand(call: Call, known: ShellTools | undefined): void {
  const shell = shellOfTool(call.tool, known);
  const args = shell && argsOf(call);
  const line = lineIn(args);
  if (!shell || line === undefined) return;
  const named = toName(firstOf(args, "workdir", "cwd", "dir_path", "directory"));
  call.cwd = named ?? call.cwd;
  const isWindows = DRIVE.test(call.cwd ?? "") || DRIVE.test(call.directory ?? "");
  const hostShell = isWindows ? "powershell" : "posix";
  call.command = { line, shell: shell === "host" ? hostShell : shell, namesDirectory: named !== undefined };
}

function lineIn(args: unknown): ShellCommand["line"] | undefined {
  const given = firstOf(args, ...COMMAND_KEYS);
  if (!Array.isArray(given)) return toName(given);
  const words = given.map(asText);
  // A list under `commands` holds whole command lines. Any other list holds the words of one command.
  return dig(args, "commands") === given ? words.join("\n") : words;
}
