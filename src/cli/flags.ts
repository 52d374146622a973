// The flags, grouped as --help shows them. Their values are checked in ../options.ts, for the library too.
import { type Command, Option } from "commander";
import { FORMATS } from "../call.js";
import { UserError } from "../user-error.js";
import { OUTPUT_FORMATS } from "./context.js";

export type CommandName = "table" | "explain" | "compare" | "export";

interface Flag {
  flags: string;
  help: string;
  repeatable?: true;
  /** The commands that take it, if not all. */
  only?: CommandName[];
  /** Known to these commands, but left out of their help: it has no effect there, or is refused with a reason. */
  hiddenIn?: CommandName[];
}

const REPORTS: CommandName[] = ["table", "explain", "compare"];
const GATED: CommandName[] = ["table", "explain"];

const GROUPS: Record<string, Flag[]> = {
  "Input:": [
    { flags: "--local", help: "also read the log folders of Claude Code, Codex and Gemini CLI" },
    { flags: "--from <format>", help: `override recognition: ${FORMATS.join(", ")}` },
    { flags: "--error-pattern <regex>", help: "a result that matches is a failure (repeatable)", repeatable: true },
    { flags: "--tool-from <argument>", help: "count a call under this argument's value, for gateway tools" },
    { flags: "--strict", help: "exit 2 on an unreadable line, rather than skip and count it" },
  ],
  "Counting:": [
    {
      flags: "--retries <rule>",
      help: "which calls are retries: auto (default), after-failure, turn, conversation, none",
    },
    { flags: "--lenient", help: "a command that ran and exited non-zero is a success", hiddenIn: ["export"] },
    { flags: "--min-samples <n>", help: "first tries needed to be ranked (default: 10)", hiddenIn: ["export"] },
    { flags: "--tool <glob>", help: "count only these tools (repeatable)", repeatable: true, hiddenIn: ["explain"] },
    { flags: "--since <time>", help: "count from a date, a date and time, or an age such as 14d" },
    { flags: "--until <time>", help: "count up to then; a bare date includes its whole day" },
    { flags: "--at <time>", help: "split the logs into before and after at this time", only: ["compare"] },
    { flags: "--by <group>", help: "one row per tool and model, day or week", only: REPORTS, hiddenIn: ["compare"] },
  ],
  "Output:": [
    { flags: "--format <format>", help: `${OUTPUT_FORMATS.join(", ")} (default: table)`, only: REPORTS },
    { flags: "--json", help: "short for --format json", only: REPORTS },
    {
      flags: "--sort <key>",
      help: "calls (default), rate (worst first), failures, name",
      only: GATED,
      hiddenIn: ["explain"],
    },
    { flags: "--top <n>", help: "show the first n only; JSON and gates still see all", only: REPORTS },
    {
      flags: "--examples <n>",
      help: "examples kept per cause (default: 3); with 0, no raw message or argument is written",
      only: REPORTS,
      hiddenIn: ["compare"],
    },
  ],
  "Gates:": [
    {
      flags: "--min-rate <[tool=]rate>",
      help: "exit 1 if a tool is below 80, 80% or 0.8; tool=60 overrides it for a tool or glob (repeatable)",
      repeatable: true,
      only: GATED,
    },
    { flags: "--confident", help: "fail only if the whole 95% interval is below the rate", only: GATED },
    { flags: "--fail-on-regression", help: "exit 1 if a tool is worse", only: ["compare"] },
  ],
};

/** A command also parses the flags of the others, so that `refuseMisplaced` can say where they belong. */
export function addFlags(command: Command, name: CommandName): Command {
  for (const [heading, flags] of Object.entries(GROUPS)) {
    for (const flag of flags) {
      const hidden = !takes(name, flag) || (flag.hiddenIn?.includes(name) ?? false);
      const option = new Option(flag.flags, flag.help).helpGroup(heading).hideHelp(hidden);
      command.addOption(
        flag.repeatable ? option.argParser((value, earlier: string[] = []) => [...earlier, value]) : option,
      );
    }
  }
  return command;
}

export function refuseMisplaced(command: Command, name: CommandName): void {
  const inWords = (one: CommandName): string => (one === "table" ? "the table" : one);
  for (const flag of Object.values(GROUPS).flat()) {
    const option = new Option(flag.flags);
    if (takes(name, flag) || command.getOptionValue(option.attributeName()) === undefined) continue;
    throw new UserError(
      `${inWords(name)} does not take ${option.long}. It is for: ${flag.only?.map(inWords).join(", ")}.`,
      `See: first-try ${name === "table" ? "" : `${name} `}--help`,
    );
  }
}

function takes(name: CommandName, { only }: Flag): boolean {
  return only?.includes(name) ?? true;
}

/** The flags that were given and that decide which calls count, as words for a command line. */
export function countingFlags(command: Command): string[] {
  const counting = command.options.filter((option) => ["Input:", "Counting:"].includes(option.helpGroupHeading ?? ""));
  return counting
    .filter(({ long }) => long !== "--tool" && long !== "--by")
    .flatMap((option) => {
      const values: unknown[] = [command.getOptionValue(option.attributeName()) ?? []].flat();
      return values.flatMap((value) => [option.long ?? "", ...(value === true ? [] : [String(value)])]);
    });
}
