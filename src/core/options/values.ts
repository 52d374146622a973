// The kinds of value that options take: how each is checked, and what is said of a wrong one.
import * as z from "zod";
import { parseTimeOption } from "../../text/time.js";

/** `Given` is what a caller of the library writes. The command line gives text. */
export type Value<Checked, Given> = z.ZodType<Checked, Given | undefined>;

/** A threshold as an exact fraction: in floating point, a rate equal to it can come out below it. */
export interface Threshold {
  /** Undefined for the threshold that holds for every tool. */
  glob: string | undefined;
  numerator: bigint;
  denominator: bigint;
}

function refuse(context: z.RefinementCtx, input: unknown, message: string): never {
  context.issues.push({ code: "custom", input, message });
  return z.NEVER;
}

export const yesOrNo = z.boolean({ error: "needs true or false" }).default(false);
export const someName = z.string({ error: "needs a name" }).min(1, { error: "needs a name" });

export const threshold = z
  .union([z.string(), z.number()], { error: "needs a rate" })
  .transform((input, context): Threshold => {
    const [, glob, whole = "", decimals = "", percent] =
      /^(?:(.+)=)?\s*(\d*)(?:\.(\d+))?\s*(%)?$/s.exec(`${input}`) ?? [];
    const value = Number(`${whole}.${decimals}`);
    if (!(value <= 100))
      return refuse(context, input, "needs a rate from 0 to 100, such as 80, 80%, 0.8 or edit_file=60");
    if (value === 1 && !percent) return refuse(context, input, "cannot tell 1% from 100%: write one of those");
    const scale = percent || value > 1 ? 100n : 1n;
    return { glob, numerator: BigInt(whole + decimals), denominator: scale * 10n ** BigInt(decimals.length) };
  });

export const expression = z
  .union([someName, z.instanceof(RegExp)], { error: "needs a pattern" })
  .transform((input, context) => {
    try {
      // The g and y flags would make a test depend on the one before it.
      return typeof input === "string" ? new RegExp(input) : new RegExp(input, input.flags.replace(/[gy]/g, ""));
    } catch (error) {
      return refuse(context, input, `needs a JavaScript regular expression (${String(error).split(": ").at(-1)})`);
    }
  });

export function bound(edge: "start" | "end"): Value<number | undefined, string | Date> {
  const error = "needs a date (2026-11-09), a date and time (2026-11-09T14:30) or an age (12h, 14d, 2w)";
  return z
    .union([z.string(), z.date()], { error })
    .transform((input, context) =>
      typeof input === "string" ? (parseTimeOption(input, edge) ?? refuse(context, input, error)) : input.getTime(),
    )
    .optional();
}

export function wholeNumber(least: number): z.ZodType<number, number> {
  const error = `needs a whole number, ${least} or more`;
  const fromDigits = (input: unknown): unknown => (typeof input === "string" && /^\d+$/.test(input) ? +input : input);
  return z.preprocess<unknown, z.ZodInt, number>(fromDigits, z.int({ error }).min(least, { error }));
}

export function oneOf<const Name extends string>(names: readonly Name[]): z.ZodType<Name, Name> {
  return z.enum(names, { error: `needs one of ${names.join(", ")}` });
}

export function listOf<Checked, Given>(item: z.ZodType<Checked, Given>): Value<Checked[], Given | readonly Given[]> {
  const list = z.array(item);
  return z.preprocess<unknown, typeof list, Given | readonly Given[]>((input) => [input].flat(), list).default([]);
}

/** Text of the form KEY=…, where `value` says what may follow the sign. */
export function keyed(value: RegExp, example: string): z.ZodType<string, string> {
  const error = `needs a key and a value, such as ${example}`;
  return z.string({ error }).regex(new RegExp(`^[^=]+=${value.source}$`, "s"), { error });
}
