// Runs the command, and turns whatever goes wrong into a message and exit code 2.

import { CommanderError } from "commander";
import { EXIT, type Host } from "../commands/shared/host.js";
import { Output } from "../commands/shared/output.js";
import { UserError } from "../core/user-error.js";
import { run } from "./program.js";

/** Returns the exit code. It never calls `process.exit`, which would cut piped output short. */
export async function main(argv: string[], host: Host): Promise<number> {
  const output = new Output(host);
  const usage = { text: "" };
  try {
    return await run(argv, host, output, usage).catch(async (error) => {
      // Commander ends --help and --version by throwing.
      if (!(error instanceof CommanderError) || error.exitCode !== 0) throw error;
      await output.print(usage.text);
      return EXIT.done;
    });
  } catch (error) {
    const [first = "", ...rest] = explanation(error);
    // If we cannot write to stderr either, the exit code is all that we can give.
    await output.warn([first, ...rest.map((line) => `  ${line}`)]).catch(() => {});
    return EXIT.error;
  }
}

function explanation(error: unknown): string[] {
  if (error instanceof UserError) return error.lines;
  if (error instanceof CommanderError) {
    const message = error.code === "commander.help" ? "unknown command" : error.message.replace(/^error: /, "");
    return [...message.split("\n"), "The commands and options are in: first-try --help"];
  }
  return [
    `internal error: ${String(error)}`,
    "This is a bug in first-try. Please report it, with the command that you ran.",
  ];
}
