// The options of the command and of the library: one set of names, checked in one place.
import * as z from "zod";
import { FORMATS, type FormatName, RETRY_RULES, type RetryRule } from "./call.js";
import { asText } from "./excerpt.js";
import { parseBound } from "./time.js";
import { UserError } from "./user-error.js";
import { flagName } from "./words.js";

export const SORTS = ["calls", "rate", "failures", "name"] as const;
export const GROUPINGS = ["model", "day", "week"] as const;
export type Sort = (typeof SORTS)[number];
export type Grouping = (typeof GROUPINGS)[number];

export interface GateOptions {
  /** `"80"`, `"80%"` or `0.8` for every judged tool; `"edit_file=60"` for one tool or glob. */
  minRate?: string | number | readonly (string | number)[];
  /** Fail only when the whole 95% interval lies below the threshold. */
  confident?: boolean;
}

/** The command's flags in camelCase. */
export interface AnalyzeOptions extends GateOptions {
  retries?: RetryRule;
  lenient?: boolean;
  minSamples?: number;
  tool?: string | readonly string[];
  since?: string | Date;
  until?: string | Date;
  by?: Grouping;
  sort?: Sort;
  /** As with `--json`, it never shortens the report. */
  top?: number;
  examples?: number;
  strict?: boolean;
  from?: FormatName;
  local?: boolean;
  errorPattern?: string | RegExp | readonly (string | RegExp)[];
  toolFrom?: string;
}

/** A threshold as an exact fraction: in floating point, a rate equal to it can come out below it. */
export interface Threshold {
  /** Undefined for the threshold that holds for every tool. */
  glob: string | undefined;
  numerator: bigint;
  denominator: bigint;
}

type Context = z.RefinementCtx;

function refuse(context: Context, input: unknown, message: string): never {
  context.issues.push({ code: "custom", input, message });
  return z.NEVER;
}

function toThreshold(input: string | number, context: Context): Threshold {
  const [, glob, whole = "", decimals = "", percent] =
    /^(?:(.+)=)?\s*(\d*)(?:\.(\d+))?\s*(%)?$/s.exec(`${input}`) ?? [];
  const value = Number(`${whole}.${decimals}`);
  if (!(value <= 100))
    return refuse(context, input, "needs a rate from 0 to 100, such as 80, 80%, 0.8 or edit_file=60");
  if (value === 1 && !percent) return refuse(context, input, "cannot tell 1% from 100%: write one of those");
  const scale = percent || value > 1 ? 100n : 1n;
  return { glob, numerator: BigInt(whole + decimals), denominator: scale * 10n ** BigInt(decimals.length) };
}

function toPattern(input: string | RegExp, context: Context): RegExp {
  try {
    // The g and y flags would make a test depend on the one before it.
    return typeof input === "string" ? new RegExp(input) : new RegExp(input, input.flags.replace(/[gy]/g, ""));
  } catch (error) {
    return refuse(context, input, `needs a JavaScript regular expression (${String(error).split(": ").at(-1)})`);
  }
}

function bound(edge: "start" | "end"): z.ZodType<number> {
  const error = "needs a date (2026-11-09), a date and time (2026-11-09T14:30) or an age (12h, 14d, 2w)";
  return z.union([z.string(), z.date()], { error }).transform((input, context) => {
    return typeof input === "string" ? (parseBound(input, edge) ?? refuse(context, input, error)) : input.getTime();
  });
}

function wholeNumber(least: number): z.ZodType<number> {
  const error = `needs a whole number, ${least} or more`;
  const fromDigits = (input: unknown): unknown => (typeof input === "string" && /^\d+$/.test(input) ? +input : input);
  return z.preprocess(fromDigits, z.int({ error }).min(least, { error }));
}

function oneOf<const Name extends string>(names: readonly Name[]): z.ZodType<Name> {
  return z.enum(names, { error: `needs one of ${names.join(", ")}` });
}

function repeatable<Item>(item: z.ZodType<Item>): z.ZodType<Item[]> {
  return z.preprocess((input) => [input].flat(), z.array(item)).default([]);
}

const flag = z.boolean({ error: "needs true or false" }).default(false);
const name = z.string({ error: "needs a name" }).min(1, { error: "needs a name" });

const schema = z.strictObject({
  retries: oneOf(RETRY_RULES).default("auto"),
  lenient: flag,
  minSamples: wholeNumber(0).default(10),
  tool: repeatable(name),
  since: bound("start").optional(),
  until: bound("end").optional(),
  at: bound("start").optional(),
  by: oneOf(GROUPINGS).optional(),
  sort: oneOf(SORTS).optional(),
  top: wholeNumber(1).optional(),
  examples: wholeNumber(0).default(3),
  minRate: repeatable(z.union([z.string(), z.number()], { error: "needs a rate" }).transform(toThreshold)),
  confident: flag,
  failOnRegression: flag,
  strict: flag,
  from: oneOf(FORMATS).optional(),
  local: flag,
  errorPattern: repeatable(z.union([name, z.instanceof(RegExp)], { error: "needs a pattern" }).transform(toPattern)),
  toolFrom: name.optional(),
});

/** Checked options, with their defaults. Plain data, so that it can be sent to a worker thread. */
export type Options = z.output<typeof schema>;

/** `at` and `failOnRegression` belong to the compare command alone. */
export function parseLibraryOptions(input: unknown): Options {
  const foreign = ["at", "failOnRegression"].find((key) => key in Object(input));
  if (foreign) throw new UserError(`"${foreign}" is an option of the compare command, not of the library.`);
  return parseOptions(input);
}

export function parseOptions(input: unknown): Options {
  const { data: options, error } = schema.safeParse(input, { reportInput: true, jitless: true });
  if (error) throw new UserError(...error.issues.map(describe));
  if ((options.since ?? -Infinity) > (options.until ?? Infinity)) {
    throw new UserError("--since is later than --until, so no call could count. Swap them.");
  }
  return options;
}

function describe(issue: z.core.$ZodIssue): string {
  const [option] = issue.path;
  if (typeof option !== "string") return `${issue.message}. Options are the command's flags in camelCase.`;
  return `${flagName(option)} ${issue.message}; got "${asText(issue.input)}".`;
}
