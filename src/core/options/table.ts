// Every option is declared here, once. The flags, the text of `--help` and a report's `rule` are all made from this
// table.

import { isoTime } from "../../text/time.js";
import { RETRY_RULES } from "../retries.js";
import { SORTS } from "./types.js";
import {
  keyed,
  listOf,
  oneOf,
  optional,
  patternsAsText,
  pointInTime,
  type ReadValue,
  regularExpression,
  someName,
  threshold,
  wholeNumber,
  withDefault,
  yesOrNo,
} from "./values.js";

export type CommandName = "table" | "explain" | "suggest" | "mistakes" | "replay" | "compare" | "export";

const OUTPUT_FORMATS = ["table", "json", "csv", "markdown", "html"] as const;
export type OutputFormat = (typeof OUTPUT_FORMATS)[number];

export type OptionName = keyof typeof OPTIONS;

/**
 * The options after they are checked, with their defaults. This is plain data, so it can be sent to a worker thread.
 */
export type Options = { [Name in OptionName]: ReturnType<(typeof OPTIONS)[Name]["read"]> };

export interface OptionEntry {
  group: "Input" | "Counting" | "Output" | "Gates";
  /** What `--help` calls the option's value. A switch takes no value. */
  takes?: string;
  /** In this text, `{formats}` is replaced by the names of the log formats. */
  help: string;
  read: ReadValue<unknown>;
  repeatable?: true;
  /** The commands that take the option. By default, all do. */
  only?: CommandName[];
  /**
   * These commands accept the flag but leave it out of their help, because it has no effect or they refuse it with a
   * reason.
   */
  hiddenIn?: CommandName[];
  notInLibrary?: true;
  /** When we suggest a command to run next, it repeats this option, so that it counts the same calls. */
  carried?: true;
  /** Whether a report records the option under `rule`. */
  saved?: "always" | "ifGiven";
  /** Converts the value for the report, if it is not plain JSON. */
  save?(value: never): unknown;
  /**
   * An option that `defines` changes what counts as a success or a first try, so two reports can be compared only if
   * they agree on it. An option that `selects` picks calls, so it cannot be applied to a saved report.
   */
  effect?: "defines" | "selects";
}

const REPORTS: CommandName[] = ["table", "explain", "suggest", "mistakes", "replay", "compare"];
const GATED: CommandName[] = ["table", "explain"];

/** A report's `rule` lists the options in this order, and so does each group of `--help`. */
export const OPTIONS = {
  retries: {
    group: "Counting",
    takes: "rule",
    help: "which calls are retries: auto (default), after-failure, turn, conversation, none",
    read: withDefault("auto", oneOf(RETRY_RULES)),
    carried: true,
    saved: "always",
    effect: "defines",
  },
  lenient: {
    group: "Counting",
    help: "count a command that ran as a success, whatever its exit code",
    read: yesOrNo,
    hiddenIn: ["export", "mistakes"],
    carried: true,
    saved: "always",
    effect: "defines",
  },
  minSamples: {
    group: "Counting",
    takes: "n",
    help: "first tries needed to be ranked (default: 10)",
    read: withDefault(10, wholeNumber(0)),
    hiddenIn: ["export", "suggest", "mistakes", "replay"],
    carried: true,
    saved: "always",
  },
  tool: {
    group: "Counting",
    takes: "glob",
    help: "count only these tools",
    read: listOf(someName),
    repeatable: true,
    hiddenIn: ["explain"],
    carried: true,
    saved: "ifGiven",
  },
  since: {
    group: "Counting",
    takes: "time",
    help: "count from a date, a date and time, or an age such as 14d",
    read: optional(pointInTime("start")),
    carried: true,
    saved: "ifGiven",
    save: isoTime,
    effect: "selects",
  },
  until: {
    group: "Counting",
    takes: "time",
    help: "count up to then; a bare date includes its whole day",
    read: optional(pointInTime("end")),
    carried: true,
    saved: "ifGiven",
    save: isoTime,
    effect: "selects",
  },
  where: {
    group: "Counting",
    takes: "key=glob",
    help: "count only calls with this label, such as project=shop",
    read: listOf(keyed(/.+/, "project=shop")),
    repeatable: true,
    carried: true,
    saved: "ifGiven",
    effect: "selects",
  },
  at: {
    group: "Counting",
    takes: "time",
    help: "split the logs into before and after at this time",
    read: optional(pointInTime("start")),
    only: ["compare", "mistakes"],
    notInLibrary: true,
  },
  split: {
    group: "Counting",
    takes: "key=a,b",
    help: "compare the calls with two values of a label",
    read: optional(keyed(/[^,]+,[^,]+/, "model=old,new")),
    only: ["compare"],
    notInLibrary: true,
  },
  by: {
    group: "Counting",
    takes: "key",
    help: "one row per tool and day, week, model, project, agent, server or a key of your own",
    read: optional(someName),
    only: ["table", "explain", "compare"],
    hiddenIn: ["compare"],
    saved: "ifGiven",
  },
  schema: {
    group: "Input",
    takes: "file",
    help: "your tools' schemas: an MCP tools/list result, or an OpenAI or Anthropic tools list",
    read: optional(someName),
    only: ["suggest", "replay"],
    notInLibrary: true,
  },
  local: {
    group: "Input",
    help: "also read the log folders of the coding agents on this machine",
    read: yesOrNo,
    carried: true,
  },
  cache: {
    group: "Input",
    help: "keep each file's calls, so that the next run reads only what changed",
    read: yesOrNo,
    hiddenIn: ["replay", "export"],
    carried: true,
  },
  from: {
    group: "Input",
    takes: "format",
    help: "read the logs as this format: {formats}",
    read: optional(someName),
    carried: true,
    saved: "ifGiven",
  },
  map: {
    group: "Input",
    takes: "field=path",
    help: "say where your own log keeps a key, as in tool=data.name or ok=status==success",
    read: listOf(keyed(/.+/, "tool=data.name")),
    repeatable: true,
    carried: true,
    saved: "ifGiven",
  },
  errorPattern: {
    group: "Input",
    takes: "regex",
    help: "count a result that matches as a failure",
    read: listOf(regularExpression),
    repeatable: true,
    carried: true,
    saved: "ifGiven",
    save: patternsAsText,
    effect: "defines",
  },
  okPattern: {
    group: "Input",
    takes: "regex",
    help: "count a result that matches as a success, although it reads like an error",
    read: listOf(regularExpression),
    repeatable: true,
    carried: true,
    saved: "ifGiven",
    save: patternsAsText,
    effect: "defines",
  },
  toolFrom: {
    group: "Input",
    takes: "argument",
    help: "count a call under this argument's value, for gateway tools",
    read: optional(someName),
    hiddenIn: ["replay"],
    carried: true,
    saved: "ifGiven",
    effect: "defines",
  },
  programs: {
    group: "Input",
    help: "count a shell call under its program, as Bash:git commit",
    read: yesOrNo,
    hiddenIn: ["replay"],
    carried: true,
    saved: "ifGiven",
    effect: "defines",
  },
  strict: {
    group: "Input",
    help: "exit 2 on an unreadable line, an unread call or a damaged log",
    read: yesOrNo,
    carried: true,
  },
  format: {
    group: "Output",
    takes: "format",
    help: `${OUTPUT_FORMATS.join(", ")} (default: table)`,
    read: optional(oneOf(OUTPUT_FORMATS)),
    only: REPORTS,
    notInLibrary: true,
  },
  json: { group: "Output", help: "short for --format json", read: yesOrNo, only: REPORTS, notInLibrary: true },
  verbose: { group: "Output", help: "also show the details and the method", read: yesOrNo, notInLibrary: true },
  advice: {
    group: "Output",
    help: "print only the rules, ready to append to AGENTS.md",
    read: yesOrNo,
    only: ["mistakes"],
    notInLibrary: true,
  },
  sort: {
    group: "Output",
    takes: "key",
    help: "order the tools by calls, rate (worst first), failures or name",
    read: optional(oneOf(SORTS)),
    only: GATED,
    hiddenIn: ["explain"],
  },
  top: {
    group: "Output",
    takes: "n",
    help: "show only the first n; it changes neither JSON nor the exit code",
    read: optional(wholeNumber(1)),
    only: REPORTS,
  },
  examples: {
    group: "Output",
    takes: "n",
    help: "examples to keep of each failure (default: 3); with 0, no message or argument is shown",
    read: withDefault(3, wholeNumber(0)),
    only: REPORTS,
    hiddenIn: ["compare"],
  },
  minRate: {
    group: "Gates",
    takes: "[tool=]rate",
    help: "exit 1 if a tool is below 80, 80% or 0.8; tool=60 overrides it for a tool or glob",
    read: listOf(threshold),
    repeatable: true,
    only: GATED,
  },
  confident: {
    group: "Gates",
    help: "fail only if the whole 95% interval is below the rate",
    read: yesOrNo,
    only: GATED,
  },
  failOnRegression: {
    group: "Gates",
    help: "exit 1 if a tool is worse or, in a replay, a call that worked would break",
    read: yesOrNo,
    only: ["compare", "replay"],
    notInLibrary: true,
  },
} satisfies Record<string, OptionEntry>;
