import { existsSync } from "node:fs";
import { createRequire } from "node:module";
import { Command } from "commander";
import type { CommandContext } from "../commands/shared/context.js";
import { EXIT, type Host } from "../commands/shared/host.js";
import type { Output } from "../commands/shared/output.js";
import { table } from "../commands/table/command.js";
import { parseOptions } from "../core/options/options.js";
import type { CommandName } from "../core/options/table.js";
import { UserError } from "../core/user-error.js";
import { isNearSpelling } from "../text/nearest.js";
import { joinWords } from "../text/words.js";
import { addFlags, carriedFlags, refuseMisplaced } from "./flags.js";
import { closingHelp, DESCRIPTION, INTRODUCTION, RECORD_HELP, SHORT_HELP } from "./help.js";
import { RECORD, SUBCOMMANDS } from "./subcommands.js";

// Parses the command line, and runs the command that it names.

/**
 * Collects what commander would print for `--help`, so that we can write it like any other output and notice if that
 * fails.
 */
export interface Usage {
  text: string;
}

export async function run(argv: string[], host: Host, output: Output, usage: Usage): Promise<number> {
  let code: number = EXIT.done;
  const contextOf = (command: Command, name: CommandName): CommandContext => {
    refuseMisplaced(command, name);
    const chosen = optionsOf(command);
    output.hidesAddresses = chosen.options.examples === 0;
    return { host, output, ...chosen, carriedFlags: carriedFlags(command), hints: [] };
  };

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
  if (argv.includes("--verbose")) program.addHelpText("after", closingHelp("table"));
  else program.helpInformation = () => SHORT_HELP;

  addFlags(program, "table")
    .version(version(), "-V, --version", "print the version")
    .argument("[PATH...]")
    .action(async (paths: string[]) => {
      if (argv.length === 0 && host.stdin.isTTY)
        return output.print(`${INTRODUCTION}\nFor the options: first-try --help\n`);
      refuseMisspeltCommand(paths);
      code = await table(contextOf(program, "table"), paths);
    });

  for (const { name, description, usage, takesTool, load } of SUBCOMMANDS) {
    const command = addFlags(program.command(name), name)
      .description(description)
      .addHelpText("after", closingHelp(name));
    if (usage) command.usage(usage);
    if (takesTool) command.argument("<TOOL>");
    command.argument("[PATH...]").action(async () => {
      const runCommand = await load();
      code = await runCommand(contextOf(command, name), command.args);
    });
  }

  // `record` shares no option with the others, and passes everything after its own to the server.
  program
    .command(RECORD.name)
    .description(RECORD.description)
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

/** A first word that is neither a command nor a file is often a misspelt command. */
function refuseMisspeltCommand([word]: string[]): void {
  if (word === undefined || !/^[a-z][\w-]*$/i.test(word) || existsSync(word)) return;
  const names = [...SUBCOMMANDS, RECORD].map(({ name }) => name);
  const meant = names.find((name) => isNearSpelling(word, name) || word.startsWith(name));
  const hint = meant ? `Did you mean "${meant}"?` : `The commands are ${joinWords(names, "and")}.`;
  throw new UserError(`there is no command or file named "${word}". ${hint}`);
}

/** Options that are typed before a command's name belong to that command. Commander would silently drop them. */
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
