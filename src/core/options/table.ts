// Every option, declared once. The flags, --help, the library's types and a report's `rule` all follow from this table.
import * as z from "zod";
import { isoTime } from "../../text/time.js";
import { RETRY_RULES } from "../call.js";
import { bound, expression, keyed, listOf, oneOf, someName, threshold, wholeNumber, yesOrNo } from "./values.js";

export type CommandName = "table" | "explain" | "mistakes" | "replay" | "compare" | "export";

const SORTS = ["calls", "rate", "failures", "name"] as const;
const OUTPUT_FORMATS = ["table", "json", "csv", "markdown", "html"] as const;
export type Sort = (typeof SORTS)[number];
export type OutputFormat = (typeof OUTPUT_FORMATS)[number];

export interface OptionEntry {
  group: "Input" | "Counting" | "Output" | "Gates";
  /** What --help calls its value. A switch has none. */
  takes?: string;
  /** `{formats}` stands for the formats' names. */
  help: string;
  value: z.ZodType;
  repeatable?: true;
  /** The commands that take it, if not all. */
  only?: CommandName[];
  /** Known to these commands, but left out of their help: it has no effect there, or is refused with a reason. */
  hiddenIn?: CommandName[];
  notInLibrary?: true;
  /** A command that is suggested as the next step repeats it, so that it counts the same calls. */
  carried?: true;
  /** How a report's `rule` holds it, and how it is written there if not as it is. */
  saved?: z.ZodType;
  save?(value: never): unknown;
  /**
   * `defines`: it changes what a success or a first try is, so two reports must agree on it.
   * `selects`: it picks calls, which a saved report no longer has.
   */
  effect?: "defines" | "selects";
}

const REPORTS: CommandName[] = ["table", "explain", "mistakes", "replay", "compare"];
const GATED: CommandName[] = ["table", "explain"];

const savedText = z.string().optional();
const savedList = z.array(z.string()).optional();

/** In the order of a report's `rule`. Within its group, --help keeps this order too. */
export const OPTIONS = {
  retries: {
    group: "Counting",
    takes: "rule",
    help: "which calls are retries: auto (default), after-failure, turn, conversation, none",
    value: oneOf(RETRY_RULES).default("auto"),
    carried: true,
    saved: z.enum(RETRY_RULES),
    effect: "defines",
  },
  lenient: {
    group: "Counting",
    help: "a command that ran and exited non-zero is a success",
    value: yesOrNo,
    hiddenIn: ["export", "mistakes"],
    carried: true,
    saved: z.boolean(),
    effect: "defines",
  },
  minSamples: {
    group: "Counting",
    takes: "n",
    help: "first tries needed to be ranked (default: 10)",
    value: wholeNumber(0).default(10),
    hiddenIn: ["export", "mistakes", "replay"],
    carried: true,
    saved: z.int().min(0),
  },
  tool: {
    group: "Counting",
    takes: "glob",
    help: "count only these tools",
    value: listOf(someName),
    repeatable: true,
    hiddenIn: ["explain"],
    saved: savedList,
  },
  since: {
    group: "Counting",
    takes: "time",
    help: "count from a date, a date and time, or an age such as 14d",
    value: bound("start"),
    carried: true,
    saved: savedText,
    save: isoTime,
    effect: "selects",
  },
  until: {
    group: "Counting",
    takes: "time",
    help: "count up to then; a bare date includes its whole day",
    value: bound("end"),
    carried: true,
    saved: savedText,
    save: isoTime,
    effect: "selects",
  },
  where: {
    group: "Counting",
    takes: "key=glob",
    help: "count only calls with this label, such as project=shop",
    value: listOf(keyed(/.+/, "project=shop")),
    repeatable: true,
    carried: true,
    saved: savedList,
    effect: "selects",
  },
  at: {
    group: "Counting",
    takes: "time",
    help: "split the logs into before and after at this time",
    value: bound("start"),
    only: ["compare", "mistakes"],
    notInLibrary: true,
  },
  split: {
    group: "Counting",
    takes: "key=a,b",
    help: "compare the calls with two values of a label",
    value: keyed(/[^,]+,[^,]+/, "model=old,new").optional(),
    only: ["compare"],
    notInLibrary: true,
  },
  by: {
    group: "Counting",
    takes: "key",
    help: "one row per tool and day, week, model, project, agent, server or a key of your own",
    value: someName.optional(),
    only: ["table", "explain", "compare"],
    hiddenIn: ["compare"],
    saved: savedText,
  },
  schema: {
    group: "Input",
    takes: "file",
    help: "the new schemas: an MCP tools/list result, or an OpenAI or Anthropic tools list",
    value: someName.optional(),
    only: ["replay"],
    notInLibrary: true,
  },
  local: {
    group: "Input",
    help: "also read the log folders of the coding agents on this machine",
    value: yesOrNo,
    carried: true,
  },
  cache: {
    group: "Input",
    help: "keep each file's calls, so that the next run reads only what changed",
    value: yesOrNo,
    hiddenIn: ["replay", "export"],
    carried: true,
  },
  from: {
    group: "Input",
    takes: "format",
    help: "override recognition: {formats}",
    value: someName.optional(),
    carried: true,
    saved: savedText,
  },
  map: {
    group: "Input",
    takes: "field=path",
    help: "where your log keeps a native key, as in tool=data.name or ok=status==success",
    value: listOf(keyed(/.+/, "tool=data.name")),
    repeatable: true,
    carried: true,
    saved: savedList,
  },
  errorPattern: {
    group: "Input",
    takes: "regex",
    help: "a result that matches is a failure",
    value: listOf(expression),
    repeatable: true,
    carried: true,
    saved: savedList,
    save: (patterns: RegExp[]) => patterns.map((pattern) => (pattern.flags ? `${pattern}` : pattern.source)),
    effect: "defines",
  },
  toolFrom: {
    group: "Input",
    takes: "argument",
    help: "count a call under this argument's value, for gateway tools",
    value: someName.optional(),
    hiddenIn: ["replay"],
    carried: true,
    saved: savedText,
    effect: "defines",
  },
  programs: {
    group: "Input",
    help: "count a shell call under its program, as Bash:git commit",
    value: yesOrNo,
    hiddenIn: ["replay"],
    carried: true,
    saved: z.boolean().optional(),
    effect: "defines",
  },
  strict: {
    group: "Input",
    help: "exit 2 on an unreadable line, an unread call or a damaged log",
    value: yesOrNo,
    carried: true,
  },
  format: {
    group: "Output",
    takes: "format",
    help: `${OUTPUT_FORMATS.join(", ")} (default: table)`,
    value: oneOf(OUTPUT_FORMATS).optional(),
    only: REPORTS,
    notInLibrary: true,
  },
  json: { group: "Output", help: "short for --format json", value: yesOrNo, only: REPORTS, notInLibrary: true },
  sort: {
    group: "Output",
    takes: "key",
    help: "calls (default), rate (worst first), failures, name",
    value: oneOf(SORTS).optional(),
    only: GATED,
    hiddenIn: ["explain"],
  },
  top: {
    group: "Output",
    takes: "n",
    help: "show only the first n; it changes neither JSON nor the exit code",
    value: wholeNumber(1).optional(),
    only: REPORTS,
  },
  examples: {
    group: "Output",
    takes: "n",
    help: "examples kept of each (default: 3); with 0, no raw message or argument is written",
    value: wholeNumber(0).default(3),
    only: REPORTS,
    hiddenIn: ["compare"],
  },
  minRate: {
    group: "Gates",
    takes: "[tool=]rate",
    help: "exit 1 if a tool is below 80, 80% or 0.8; tool=60 overrides it for a tool or glob",
    value: listOf(threshold),
    repeatable: true,
    only: GATED,
  },
  confident: {
    group: "Gates",
    help: "fail only if the whole 95% interval is below the rate",
    value: yesOrNo,
    only: GATED,
  },
  failOnRegression: {
    group: "Gates",
    help: "exit 1 if a tool is worse or, in a replay, a call that worked would break",
    value: yesOrNo,
    only: ["compare", "replay"],
    notInLibrary: true,
  },
} satisfies Record<string, OptionEntry>;
