import { asText, isObject } from "../../text/json.js";
import { flagName } from "../../text/words.js";
import { UserError } from "../user-error.js";
import { OPTIONS, type OptionEntry, type OptionName, type Options } from "./table.js";
import type { CountingOptions } from "./types.js";
import { WrongValue } from "./values.js";

// Checks the options that a user gave, on the command line or to the library, and fills in the defaults.

export const OPTION_ENTRIES = Object.entries(OPTIONS) as [OptionName, OptionEntry][];

export function parseOptions(input: unknown): Options {
  if (!isObject(input)) throw new UserError(`The options must be an object. ${HOW_OPTIONS_ARE_NAMED}`);
  const problems: string[] = [];
  const values = OPTION_ENTRIES.map(([name, { read }]) => {
    try {
      return [name, read(input[name])];
    } catch (error) {
      if (!(error instanceof WrongValue)) throw error;
      problems.push(`${flagName(name)} ${error.message}; got "${asText(error.value)}".`);
      return [name, undefined];
    }
  });
  for (const name of Object.keys(input)) {
    if (!Object.hasOwn(OPTIONS, name)) problems.push(`Unrecognized key: "${name}". ${HOW_OPTIONS_ARE_NAMED}`);
  }
  if (problems.length > 0) throw new UserError(...problems);

  const options: Options = Object.fromEntries(values);
  if ((options.since ?? -Infinity) > (options.until ?? Infinity)) {
    throw new UserError("--since is later than --until, so no call could count. Swap them.");
  }
  return options;
}

const HOW_OPTIONS_ARE_NAMED = "Options are the command's flags in camelCase.";

/** Like `parseOptions`, but refuses options that only the command line has, except those named in `alsoAllowed`. */
export function parseLibraryOptions(input: unknown, alsoAllowed: OptionName[] = []): Options {
  for (const [name, { notInLibrary }] of OPTION_ENTRIES) {
    if (notInLibrary && !alsoAllowed.includes(name) && name in Object(input)) {
      throw new UserError(`"${name}" is an option of the command, not of this function.`);
    }
  }
  return parseOptions(input);
}

/** The options as a report records them under `rule`. */
export function countingOptionsOf(options: Options): CountingOptions {
  const entries = OPTION_ENTRIES.flatMap(([name, { saved, save }]) => {
    const value = options[name];
    const wasGiven = Array.isArray(value) ? value.length > 0 : value !== undefined && value !== false;
    if (!saved || (saved === "ifGiven" && !wasGiven)) return [];
    return [[name, save ? save(value as never) : value]];
  });
  return Object.fromEntries(entries);
}

export function optionsWithEffect(...effects: OptionEntry["effect"][]): (keyof CountingOptions)[] {
  const entries = OPTION_ENTRIES.filter(([, { effect }]) => effects.includes(effect));
  return entries.map(([name]) => name as keyof CountingOptions);
}
