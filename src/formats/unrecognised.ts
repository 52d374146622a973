// Says why a file held nothing that any format knows.

import type { Refusal, Source } from "../model/source.js";
import { UserError } from "../model/user-error.js";
import { shorten } from "../text/excerpt.js";
import { isObject } from "../text/json.js";
import { someOf } from "../text/words.js";
import { FORMAT_NAMES } from "./index.js";
import { NATIVE_EXAMPLE } from "./native/native.js";

const UTF8 = "Save it as UTF-8, or pipe it in: iconv -f UTF-16 -t UTF-8 FILE | first-try";

/** Tested on the file's first bytes, one character a byte. */
const SIGNS: [RegExp, Refusal][] = [
  [/^(\xff\xfe|\xfe\xff|[^\0]\0[^\0]\0|\0[^\0]\0[^\0])/, { reason: "it is UTF-16 text", advice: UTF8 }],
  [/^\x28\xb5\x2f\xfd/, { reason: "it is compressed with zstd", advice: "Pipe it in: zstd -dc FILE | first-try" }],
  [
    /^(PK[^ -~]{2}|BZh|\xfd7zXZ)/,
    { reason: "it is a zip, bzip2 or xz archive", advice: "Unpack it first. Only gzip is read directly." },
  ],
  [/^[^\0]*\0/, { reason: "it is binary, not JSON text", advice: "Export the calls as JSON lines." }],
  [
    /^\W{0,3}\s*\[?\s*\{'/,
    { reason: "it holds Python dicts, not JSON", advice: "Write each call with json.dumps(), not print() or str()." },
  ],
  [
    /^[^{\n]+\{"/,
    {
      reason: "its lines have text before the JSON",
      advice: "Log the JSON alone, or strip the prefix: sed 's/^[^{]*//' FILE | first-try",
    },
  ],
  [
    /^([^{[\n]*\n){0,3}[^{[\n]*[,;\t][^{\n]*(\n|$)/,
    { reason: "it looks like CSV or other plain text, not JSON", advice: "Convert each row to a JSON object." },
  ],
];

export function isSavedReport(record: unknown): boolean {
  return isObject(record) && "version" in record && "rule" in record && "totals" in record && "tools" in record;
}

export function whyUnrecognised(first: unknown, source: Source, head: Buffer): Refusal {
  if (isSavedReport(first)) {
    return {
      reason: "it is a saved report, not a log",
      advice: "Use it as a baseline: first-try compare FILE NEW_LOG",
      savedReport: first,
    };
  }
  const problem = source.problems[0];
  const detail = problem ? `line ${problem.line}: ${problem.reason}` : "no records";
  if (isObject(first)) {
    const keys =
      someOf(
        Object.keys(first).map((key) => shorten(key, 30)),
        8,
      ) || "none";
    const advice = `A call needs the keys "tool" and "ok". If it is another program's log, try --from ${FORMAT_NAMES.slice(1).join("|")}.`;
    return { reason: `no record is a call (${detail}; the first record's keys are ${keys})`, advice };
  }
  const start = head.toString("latin1", 0, 1000);
  const sign = SIGNS.find(([pattern]) => pattern.test(start));
  return sign?.[1] ?? { reason: `it holds no JSON object (${detail})`, advice: "Check that this is the log." };
}

export function notALog(file: string, { reason, advice, savedReport }: Refusal): UserError {
  const example = savedReport ? [] : [`A log has one line for each call, such as: ${NATIVE_EXAMPLE}`];
  return new UserError(`${file}: ${reason}.`, advice, ...example);
}
