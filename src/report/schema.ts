// Checks a saved report when it is read back, and fills in the keys that earlier releases did not write. The published
// JSON Schema is made from this too. Only the commands that read a report load this file, because zod is slow to load.
import * as z from "zod";
import { PROBLEMS } from "../core/diagnosis.js";
import type { CountingOptions } from "../core/options/types.js";
import { FAILURES } from "../core/outcome.js";
import { RETRY_RULES } from "../core/retries.js";
import { UserError } from "../core/user-error.js";
import { REPORT_VERSION, type Report } from "./types.js";

const count = z.int().min(0);
const interval = z.tuple([z.number(), z.number()]);

const example = z.object({
  file: z.string(),
  line: count,
  message: z.string(),
  args: z.unknown().optional().describe("`explain` only. Arguments over 2,000 characters are given as cut text."),
});

const issue = z.object({
  problem: z.enum(PROBLEMS),
  field: z.string().nullable(),
  wanted: z.string().nullable(),
  got: z.string().nullable(),
});

const fix = z.object({ text: z.string(), count, conversations: count.nullable() });

const cause = z.object({
  id: z
    .string()
    .optional()
    .describe("Equal for one cause in two reports that have the same `causeRules` and `countingRules`."),
  pattern: z.string(),
  mostly: z
    .object({ masked: z.string(), count })
    .optional()
    .describe(
      "Set if the pattern shows a value that most of its failures had: the pattern without it, and how many had it.",
    ),
  kind: z.enum(FAILURES),
  count,
  issues: z.array(issue).default([]).describe("What a validator's message was read as."),
  examples: z.array(example),
  conversations: count.nullable().optional().describe("`explain` only, like the keys that follow."),
  recovered: count.optional(),
  thenFailedOn: z.array(z.object({ pattern: z.string(), count })).optional(),
  changes: z.array(z.object({ key: z.string(), change: z.enum(["added", "removed", "changed"]), count })).optional(),
  fix: fix.nullable().optional(),
  pairs: z.array(z.string()).optional().describe("Real changes of a value, where none recurs."),
  retried: z.object({ file: z.string(), line: count, failed: z.string(), worked: z.string() }).nullable().optional(),
  suggestions: z.array(z.string()).optional().describe("What `suggest` says about this cause."),
});

const row = z.object({
  tool: z.string(),
  server: z.string().optional().describe("The MCP server, for a tool in MCP traffic."),
  group: z.string().nullable(),
  ranked: z.boolean(),
  firstTries: count,
  successes: count,
  retries: count,
  failedRetries: count,
  designEffect: z.number().min(1),
  conversations: count.optional().describe("Those with a first try, up to 1,024. Absent if the log names none."),
  rate: z.number().nullable(),
  interval: interval.nullable(),
  failures: z.object({ args: count, error: count, useful: count }).describe("Of first tries."),
  blame: z
    .object({ mistake: count, expected: count, environment: count, unknown: count })
    .optional()
    .describe("Of the failed first tries."),
  hidden: count.default(0).describe("Successful first tries whose command hid a failure."),
  mistakenExits: count
    .default(0)
    .describe("First tries that exited non-zero by a mistake, which `--lenient` forgives."),
  verdict: z.enum(["schema", "one-cause", "scattered", "unclear"]).nullable(),
  finding: z
    .object({ pattern: z.string(), count, of: count })
    .nullable()
    .default(null)
    .describe("What the verdict rests on: `count` of `of` failures."),
  lead: z.string().nullable().default(null).describe("What to do about it."),
  causes: z.array(cause).describe("Largest first."),
  causesShortBy: count.default(0).describe("Above 0 past 1,000 causes: each count may be too low by this much."),
});

const check = z.object({
  tool: z.string(),
  firstTries: count,
  successes: count,
  rate: z.number().nullable(),
  interval: interval.nullable(),
  dead: z.boolean().default(false).describe("At most one in ten of its calls succeeded, retries included."),
  threshold: z.number(),
  status: z
    .enum(["pass", "fail", "noise", "few"])
    .describe("`noise`: below, but let through by `--confident`. `few`: below, with too few calls to judge."),
});

const gate = z.object({
  status: z.enum(["pass", "fail", "undecided"]),
  confident: z.boolean(),
  blind: z.boolean().default(false).describe("Too much of the log was not read for the gate to pass."),
  tools: z.array(check).describe("Each judged tool that has a threshold, and each other that is below its own."),
  unmatched: z.array(z.string()).describe("The thresholds with no tool to judge, by glob: `*` for the general one."),
  doubtful: z.array(z.string()).default([]).describe("The tools that would fail if their doubtful calls had failed."),
});

const doubtful = z.object({
  tool: z.string(),
  server: z.string().optional(),
  count,
  noResult: count,
  okWithError: count,
  withoutRetry: count,
  withoutTime: count,
  countedAsSuccesses: count,
});

const optionalText = z.string().optional();
const optionalList = z.array(z.string()).optional();

const rule = z.object({
  retries: z.enum(RETRY_RULES),
  lenient: z.boolean(),
  minSamples: count,
  tool: optionalList,
  since: optionalText,
  until: optionalText,
  where: optionalList,
  by: optionalText,
  from: optionalText,
  map: optionalList,
  errorPattern: optionalList,
  okPattern: optionalList,
  toolFrom: optionalText,
  programs: z.boolean().optional(),
} satisfies Record<keyof CountingOptions, z.ZodType>);

export const reportSchema = z.object({
  version: z.literal(REPORT_VERSION),
  causeRules: z.int().optional().describe("The edition of the rules that grouped its causes."),
  countingRules: z.int().optional().describe("The edition of the rules that decided each call's outcome."),
  rule: rule.describe("The options that decided the counts."),
  sources: z.array(
    z.object({
      file: z.string(),
      format: z.string(),
      retries: z.enum(["logged", ...RETRY_RULES]).exclude(["auto"]),
    }),
  ),
  totals: z.object({
    calls: count.describe("First tries, retries and exclusions together."),
    firstTries: count,
    successes: count,
    retries: count,
    from: z.string().nullable(),
    to: z.string().nullable(),
  }),
  excluded: z.object({ noRetry: count, denied: count, cancelled: count, noResult: count, filtered: count }),
  unreadable: count,
  withoutOk: count.default(0).describe("Of the unreadable records: native lines that lack only `ok`."),
  unread: count.default(0).describe("What looks like a tool call, and was not understood."),
  damaged: count.default(0).describe("Logs that lost calls which cannot be counted."),
  otherEvents: count.default(0).describe("Records and lines of text that are no calls."),
  repeats: count.default(0).describe("Copies of a call that were dropped."),
  failedWithoutRetry: count.default(0).describe("Of the calls that are excluded as `noRetry`: those that failed."),
  failedByText: count
    .default(0)
    .describe("Failed calls that the log does not mark, and that were found by their text."),
  passedOver: count.default(0).describe("Files in a folder that were not logs."),
  uncounted: z
    .array(z.string())
    .default([])
    .describe("CSV and text files in a folder that hold calls, but were not counted."),
  doubtful: z
    .array(doubtful)
    .default([])
    .describe("For each tool, the calls that may be failed first tries, but are not counted as such."),
  tools: z.array(row),
  gate: gate.nullable(),
  warnings: z.array(z.string()).default([]).describe("What the command writes to stderr. The wording may change."),
}) satisfies z.ZodType<Report>;

/** Checks a report that comes from outside this run. `name` is what to call it in an error message. */
export function readReport(value: unknown, name: string): Report {
  const { data, error } = reportSchema.safeParse(value);
  const impossible = data?.tools.find((row) => row.successes > row.firstTries);
  if (data && !impossible) return data;
  const where = error?.issues[0]?.path.join(".") ?? "successes";
  if (where === "version") {
    throw new UserError(
      `${name}: this release reads reports of version ${REPORT_VERSION} only.`,
      "Upgrade first-try, or save the report again.",
    );
  }
  throw new UserError(
    `${name}: not a whole report${where && ` ("${where}" is missing or wrong)`}.`,
    "Save it again: first-try --json LOG > FILE",
  );
}
