// What follows from the table of options: their types, their check, and how a report records them.

import * as z from "zod";
import { asText } from "../../text/json.js";
import { flagName } from "../../text/words.js";
import { UserError } from "../user-error.js";
import { OPTIONS, type OptionEntry } from "./table.js";

type Table = typeof OPTIONS;
export type OptionName = keyof Table;
type Having<Entry> = { [Name in OptionName]: Table[Name] extends Entry ? Name : never }[OptionName];

/** Checked options, with their defaults. Plain data, so that it can be sent to a worker thread. */
export type Options = { [Name in OptionName]: z.output<Table[Name]["value"]> };

/** The command's flags in camelCase. */
export type AnalyzeOptions = {
  [Name in Exclude<OptionName, Having<{ notInLibrary: true }>>]?: z.input<Table[Name]["value"]>;
};
export type GateOptions = Pick<AnalyzeOptions, "minRate" | "confident">;

export const OPTION_ENTRIES = Object.entries(OPTIONS) as [OptionName, OptionEntry][];

const SAVED = OPTION_ENTRIES.flatMap(([name, { saved }]) => (saved ? [[name, saved]] : []));
export const RULE_SHAPE = Object.fromEntries(SAVED) as { [Name in Having<{ saved: unknown }>]: Table[Name]["saved"] };

/** The options that decided a report's counts. */
export type CountingOptions = z.output<z.ZodObject<typeof RULE_SHAPE>>;

export function countingOptionsOf(options: Options): CountingOptions {
  const entries = OPTION_ENTRIES.flatMap(([name, { saved, save }]) => {
    const value = options[name];
    const isSet = Array.isArray(value) ? value.length > 0 : value !== undefined && value !== false;
    // A key that the rule may lack is written only if the option was given.
    if (!saved || (!isSet && saved instanceof z.ZodOptional)) return [];
    return [[name, save ? save(value as never) : value]];
  });
  return Object.fromEntries(entries);
}

export function optionsWithEffect(...effects: OptionEntry["effect"][]): (keyof CountingOptions)[] {
  return OPTION_ENTRIES.filter(([, { effect }]) => effects.includes(effect)).map(
    ([name]) => name as keyof CountingOptions,
  );
}

const schema = z.strictObject(Object.fromEntries(OPTION_ENTRIES.map(([name, { value }]) => [name, value])));

export function parseOptions(input: unknown): Options {
  const { data, error } = schema.safeParse(input, { reportInput: true, jitless: true });
  if (error) throw new UserError(...error.issues.map(describe));
  const options = data as Options;
  if ((options.since ?? -Infinity) > (options.until ?? Infinity)) {
    throw new UserError("--since is later than --until, so no call could count. Swap them.");
  }
  return options;
}

/** `also` names the options of one command that its function takes too. */
export function parseLibraryOptions(input: unknown, also: OptionName[] = []): Options {
  const [foreign] =
    OPTION_ENTRIES.find(([name, { notInLibrary }]) => notInLibrary && !also.includes(name) && name in Object(input)) ??
    [];
  if (foreign) throw new UserError(`"${foreign}" is an option of the command, not of this function.`);
  return parseOptions(input);
}

function describe(issue: z.core.$ZodIssue): string {
  const [option] = issue.path;
  if (typeof option !== "string") return `${issue.message}. Options are the command's flags in camelCase.`;
  return `${flagName(option)} ${issue.message}; got "${asText(issue.input)}".`;
}
