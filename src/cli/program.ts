// The command line's grammar: which words run which command.

import { createRequire } from "node:module";
import { Command } from "commander";
import type { CommandContext } from "../commands/shared/context.js";
import { EXIT, type Host } from "../commands/shared/host.js";
import type { Output } from "../commands/shared/output.js";
import { table } from "../commands/table/command.js";
import { parseOptions } from "../core/options/options.js";
import type { CommandName } from "../core/options/table.js";
import { UserError } from "../core/user-error.js";
import { addFlags, carriedFlags, refuseMisplaced } from "./flags.js";
import { closingHelp, DESCRIPTION, RECORD_HELP } from "./help.js";

/** Commander's own text, held back so that it is written, and can fail, like any other. */
export interface Usage {
  text: string;
}

export async function run(argv: string[], host: Host, output: Output, usage: Usage): Promise<number> {
  let code: number = EXIT.done;
  const context = (command: Command, name: CommandName): CommandContext => {
    refuseMisplaced(command, name);
    const chosen = optionsOf(command);
    output.hidesAddresses = chosen.options.examples === 0;
    return { host, output, ...chosen };
  };
  const define = (command: Command, name: CommandName): Command =>
    addFlags(command, name).addHelpText("after", closingHelp(name));

  const program = new Command("first-try")
    .description(DESCRIPTION)
    .usage("[command] [options] [PATH...]")
    .exitOverride()
    .enablePositionalOptions()
    .helpOption("-h, --help", "print this help")
    .helpCommand("help [command]", "print a command's help")
    .configureOutput({
      writeOut: (text) => {
        usage.text += text;
      },
      writeErr: () => {},
      getOutHelpWidth: () => (host.stdout.isTTY && host.stdout.columns) || 80,
    })
    .configureHelp({ subcommandTerm: (command) => command.name() })
    .hook("preSubcommand", handOver);
  define(program, "table")
    .version(version(), "-V, --version", "print the version")
    .argument("[PATH...]")
    .action(async (paths: string[]) => {
      if (argv.length === 0 && host.stdin.isTTY) program.help();
      code = await table(context(program, "table"), paths, carriedFlags(program));
    });
  define(program.command("explain"), "explain")
    .description("one TOOL's causes, examples and fixes")
    .argument("<TOOL>")
    .argument("[PATH...]")
    .action(async (tool: string, paths: string[], _, command: Command) => {
      const { explain } = await import("../commands/explain/command.js");
      code = await explain(context(command, "explain"), tool, paths);
    });
  define(program.command("mistakes"), "mistakes")
    .description("what keeps going wrong, with evidence and advice")
    .argument("[PATH...]")
    .action(async (paths: string[], _, command: Command) => {
      const { mistakes } = await import("../commands/mistakes/command.js");
      code = await mistakes(context(command, "mistakes"), paths);
    });
  define(program.command("replay"), "replay")
    .description("would a schema change help? Check logged calls against it")
    .argument("[PATH...]")
    .action(async (paths: string[], _, command: Command) => {
      const { replay } = await import("../commands/replay/command.js");
      code = await replay(context(command, "replay"), paths);
    });
  define(program.command("compare"), "compare")
    .description("BEFORE and AFTER: did a change help?")
    .usage(
      "[options] BEFORE AFTER\n       first-try compare --at TIME [options] [PATH...]\n       first-try compare --split KEY=A,B [options] [PATH...]",
    )
    .argument("[PATH...]")
    .action(async (paths: string[], _, command: Command) => {
      const { compare } = await import("../commands/compare/command.js");
      code = await compare(context(command, "compare"), paths);
    });
  define(program.command("export"), "export")
    .description("any log as native lines")
    .argument("[PATH...]")
    .action(async (paths: string[], _, command: Command) => {
      const { exportLines } = await import("../commands/export/command.js");
      code = await exportLines(context(command, "export"), paths);
    });
  program
    .command("record")
    .description("run a stdio MCP server, and save its traffic")
    .usage("[--to FOLDER] -- COMMAND...")
    .option("--to <folder>", "where to write the log", "mcp-logs")
    .argument("<COMMAND...>")
    .passThroughOptions()
    .addHelpText("after", RECORD_HELP)
    .action(async (words: string[], { to }: { to: string }) => {
      const { record } = await import("../commands/record/command.js");
      code = await record(words, to, output);
    });

  await program.parseAsync(argv, { from: "user" });
  return code;
}

/** Options typed before a command's name are that command's. Commander would drop them without a word. */
function handOver(program: Command, command: Command): void {
  for (const [key, value] of Object.entries(program.opts())) command.setOptionValue(key, value);
}

function optionsOf(command: Command): Pick<CommandContext, "options" | "format"> {
  const options = parseOptions(command.opts());
  const { json, format = json ? "json" : "table" } = options;
  if (json && format !== "json")
    throw new UserError(`--json and --format ${format} ask for different things. Give one.`);
  if (options.confident && options.minRate.length === 0) {
    throw new UserError(
      "--confident has no gate to apply to, so nothing could fail.",
      "Add a threshold: --min-rate 80",
    );
  }
  return { options, format };
}

function version(): string {
  return createRequire(import.meta.url)("first-try/package.json").version;
}
