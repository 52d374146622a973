import { parseTimeOption } from "../../text/time.js";

// The kinds of value that options take. The command line gives text, and a caller of the library may give a number,
// a date or a list, so each function here accepts both.

/** Checks and converts an option's value, or throws WrongValue. It is given undefined if the option is not set. */
export type ReadValue<Value> = (given: unknown) => Value;

/** The message continues a sentence that starts with the flag: "--top needs a whole number". */
export class WrongValue extends Error {
  constructor(
    message: string,
    readonly value: unknown,
  ) {
    super(message);
  }
}

export function optional<Value>(read: ReadValue<Value>): ReadValue<Value | undefined> {
  return (given) => (given === undefined ? undefined : read(given));
}

export function withDefault<Value>(fallback: NoInfer<Value>, read: ReadValue<Value>): ReadValue<Value> {
  return (given) => (given === undefined ? fallback : read(given));
}

/** Accepts one item or a list of them. */
export function listOf<Item>(read: ReadValue<Item>): ReadValue<Item[]> {
  return (given) => (given === undefined ? [] : [given].flat().map(read));
}

export function yesOrNo(given: unknown = false): boolean {
  if (typeof given !== "boolean") throw new WrongValue("needs true or false", given);
  return given;
}

export function someName(given: unknown): string {
  if (typeof given !== "string" || given === "") throw new WrongValue("needs a name", given);
  return given;
}

export function oneOf<const Name extends string>(names: readonly Name[]): ReadValue<Name> {
  return (given) => {
    const name = names.find((candidate) => candidate === given);
    if (name === undefined) throw new WrongValue(`needs one of ${names.join(", ")}`, given);
    return name;
  };
}

export function wholeNumber(least: number): ReadValue<number> {
  return (given) => {
    const value = typeof given === "string" && /^\d+$/.test(given) ? Number(given) : given;
    if (typeof value === "number" && Number.isSafeInteger(value) && value >= least) return value;
    throw new WrongValue(`needs a whole number, ${least} or more`, given);
  };
}

/** Accepts text such as `project=shop`, in which the part after the equals sign matches `value`. */
export function keyed(value: RegExp, example: string): ReadValue<string> {
  return (given) => {
    if (typeof given === "string" && new RegExp(`^[^=]+=${value.source}$`, "s").test(given)) return given;
    throw new WrongValue(`needs a key and a value, such as ${example}`, given);
  };
}

export function regularExpression(given: unknown): RegExp {
  // With the g or y flag, each match would start where the one before it ended.
  if (given instanceof RegExp) return new RegExp(given, given.flags.replace(/[gy]/g, ""));
  if (typeof given !== "string" || given === "") throw new WrongValue("needs a pattern", given);
  try {
    return new RegExp(given);
  } catch (error) {
    throw new WrongValue(`needs a JavaScript regular expression (${String(error).split(": ").at(-1)})`, given);
  }
}

/** Reads a time. A date without a time of day stands for the start or the end of that day, as `edge` says. */
export function pointInTime(edge: "start" | "end"): ReadValue<number> {
  return (given) => {
    const time = typeof given === "string" ? parseTimeOption(given, edge) : given instanceof Date && given.getTime();
    if (typeof time === "number" && !Number.isNaN(time)) return time;
    throw new WrongValue(
      "needs a date (2026-11-09), a date and time (2026-11-09T14:30) or an age (12h, 14d, 2w)",
      given,
    );
  };
}

/** A `--min-rate` as an exact fraction. In floating point, a rate that equals it could come out just below it. */
export interface Threshold {
  /** The tools that the threshold is for. Without a glob, it is for all of them. */
  glob: string | undefined;
  numerator: bigint;
  denominator: bigint;
}

/** Matches `80`, `0.8`, `80%` and `edit_file=62.5`. */
const RATE = /^(?:(.+)=)?\s*(\d*)(?:\.(\d+))?\s*(%)?$/s;

export function threshold(given: unknown): Threshold {
  if (typeof given !== "string" && typeof given !== "number") throw new WrongValue("needs a rate", given);
  const [, glob, whole = "", decimals = "", percent] = RATE.exec(`${given}`) ?? [];
  const value = Number(`${whole}.${decimals}`);
  if (Number.isNaN(value) || value > 100) {
    throw new WrongValue("needs a rate from 0 to 100, such as 80, 80%, 0.8 or edit_file=60", given);
  }
  if (value === 1 && !percent) throw new WrongValue("cannot tell 1% from 100%: write one of those", given);
  const scale = percent || value > 1 ? 100n : 1n;
  return { glob, numerator: BigInt(whole + decimals), denominator: scale * 10n ** BigInt(decimals.length) };
}

export function patternsAsText(patterns: RegExp[]): string[] {
  return patterns.map((pattern) => (pattern.flags ? `${pattern}` : pattern.source));
}
