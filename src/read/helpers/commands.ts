// Which calls run a command line, and in which shell.

import { argsOf, type Call } from "../../core/call.js";
import { COMMAND_KEYS, type Shell, type ShellCommand } from "../../core/shell-command.js";
import { asText, dig, firstOf, toName } from "../../text/json.js";

/** An agent's tools that run commands. `host` is the machine's own shell, which on Windows is PowerShell. */
export type ShellTools = Record<string, Shell | "host">;

/** What such tools are called, after any server's or namespace's prefix and before the program that `--programs` adds. */
const SHELL_TOOL =
  /(?:^|__|[./])((?:local_?|run_|execute_|exec_)?(?:bash|shell|sh|zsh|powershell|pwsh|terminal)(?:_command|_cmd|_exec|_tool)?|(?:exec|execute|run)_?(?:command|cmd|in_terminal)|exec)(?::|$)/i;
const MAX_NAME = 200;
const DRIVE = /^[A-Za-z]:[\\/]/;

/** By the format's own list or else by its name: an MCP server or a framework may have such a tool too. */
export function shellOfTool(tool: string, known: ShellTools = {}): ShellTools[string] | undefined {
  if (Object.hasOwn(known, tool)) return known[tool];
  const name = SHELL_TOOL.exec(tool.slice(0, MAX_NAME))?.[1];
  if (name === undefined) return undefined;
  return /powershell|pwsh/i.test(name) ? "powershell" : /bash|zsh/i.test(name) ? "posix" : "host";
}

/** Gives a shell call its command, and the directory that its arguments name. An editor may have a `command` too. */
export function findCommand(call: Call, known: ShellTools | undefined): void {
  const shell = shellOfTool(call.tool, known);
  const args = shell && argsOf(call);
  const line = lineIn(args);
  if (!shell || line === undefined) return;
  const named = toName(firstOf(args, "workdir", "cwd", "dir_path", "directory"));
  call.cwd = named ?? call.cwd;
  const isWindows = DRIVE.test(call.cwd ?? "") || DRIVE.test(call.directory ?? "");
  call.command = {
    line,
    shell: shell !== "host" ? shell : isWindows ? "powershell" : "posix",
    namesDirectory: named !== undefined,
  };
}

function lineIn(args: unknown): ShellCommand["line"] | undefined {
  const given = firstOf(args, ...COMMAND_KEYS);
  if (!Array.isArray(given)) return toName(given);
  const words = given.map(asText);
  return dig(args, "commands") === given ? words.join("\n") : words;
}
