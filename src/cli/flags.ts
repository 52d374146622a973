// Turns the table of options into commander's flags.

import { type Command, Option } from "commander";
import { OPTION_ENTRIES } from "../core/options/options.js";
import type { CommandName, OptionEntry } from "../core/options/table.js";
import { UserError } from "../core/user-error.js";
import { FORMAT_NAMES } from "../read/formats/index.js";
import { flagName } from "../text/words.js";

const GROUPS: OptionEntry["group"][] = ["Input", "Counting", "Output", "Gates"];

function inGroups(): typeof OPTION_ENTRIES {
  return GROUPS.flatMap((group) => OPTION_ENTRIES.filter(([, entry]) => entry.group === group));
}

function takes(name: CommandName, { only }: OptionEntry): boolean {
  return only?.includes(name) ?? true;
}

/** Each command also parses the flags of the other commands, so that `refuseMisplaced` can say where they belong. */
export function addFlags(command: Command, name: CommandName): Command {
  for (const [key, entry] of inGroups()) {
    const help = entry.help.replace("{formats}", FORMAT_NAMES.join(", ")) + (entry.repeatable ? " (repeatable)" : "");
    const option = new Option(flagName(key) + (entry.takes ? ` <${entry.takes}>` : ""), help)
      .helpGroup(`${entry.group}:`)
      .hideHelp(!takes(name, entry) || (entry.hiddenIn?.includes(name) ?? false));
    if (entry.repeatable) option.argParser((value, earlier: string[] = []) => [...earlier, value]);
    command.addOption(option);
  }
  return command;
}

export function refuseMisplaced(command: Command, name: CommandName): void {
  const inWords = (one: CommandName): string => (one === "table" ? "the table" : one);
  for (const [key, entry] of OPTION_ENTRIES) {
    if (takes(name, entry) || command.getOptionValue(key) === undefined) continue;
    throw new UserError(
      `${inWords(name)} does not take ${flagName(key)}. It is for: ${entry.only?.map(inWords).join(", ")}.`,
      `See: first-try ${name === "table" ? "" : `${name} `}--help`,
    );
  }
}

/** The flags that the user gave and that decide which calls count. A command that we suggest repeats them. */
export function carriedFlags(command: Command): string[] {
  return inGroups().flatMap(([key, { carried }]) => {
    const values: unknown[] = carried ? [command.getOptionValue(key) ?? []].flat() : [];
    return values.flatMap((value) => (value === true ? [flagName(key)] : [flagName(key), String(value)]));
  });
}
