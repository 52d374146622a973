// Which calls run a command line.

import type { Call } from "../../model/call.js";
import { argsOf } from "../../model/call.js";
import { asText, dig, firstOf, toName } from "../../text/json.js";
import { shellWord } from "../../text/words.js";

/** What agents call the tool, after any server's or namespace's prefix and before the program that `--programs` adds. */
const SHELL_TOOL =
  /(?:^|__|[./])(?:(?:local_?|run_|execute_|exec_)?(?:bash|shell|sh|zsh|powershell|terminal)(?:_command|_cmd|_exec|_tool)?|(?:exec|execute|run)_?(?:command|cmd|in_terminal)|exec)(?::|$)/i;
const MAX_NAME = 200;

export const COMMAND_KEYS = ["command", "cmd", "commands"];

export function isShellTool(tool: string): boolean {
  return SHELL_TOOL.test(tool.slice(0, MAX_NAME));
}

/** Undefined unless the tool's name says that it runs commands: an editor may have a `command` argument too. */
export function commandOf(call: Pick<Call, "tool" | "args">): string | undefined {
  if (call.args === undefined || !isShellTool(call.tool)) return undefined;
  const args = argsOf(call);
  const given = firstOf(args, ...COMMAND_KEYS);
  if (!Array.isArray(given)) return toName(given);
  const words = given.map(asText);
  if (dig(args, "commands") === given) return words.join("\n");
  return words.length === 3 && /^-\w*c$/.test(words[1] ?? "") ? words[2] : words.map(shellWord).join(" ");
}
