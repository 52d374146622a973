// Explains why no format recognised a file, and what the user can do about it.

import { sum } from "../core/counts.js";
import { shorten } from "../text/excerpt.js";
import { isObject } from "../text/json.js";
import { listSome, plural } from "../text/words.js";
import type { MappingGuesser } from "./formats/native/guess-mapping.js";
import { NATIVE_EXAMPLE } from "./formats/native/native.js";
import { headersIn } from "./input/csv.js";
import type { FileSummary, UnrecognisedFile } from "./summary.js";

/** Matches a UTF-16 byte order mark, or ASCII text with a zero byte beside each character. */
const UTF16 = /^(\xff\xfe|\xfe\xff|[^\0]\0[^\0]\0|\0[^\0]\0[^\0])/;
const ZSTD = /^\x28\xb5\x2f\xfd/;
const SAVE_AS_UTF8 = "Save it as UTF-8, or pipe it in: iconv -f UTF-16 -t UTF-8 FILE | first-try";

/** Each pattern is tested on the first bytes of the file, read as one character for each byte. */
const FILE_SIGNATURES: [pattern: RegExp, reason: string, advice: string][] = [
  [UTF16, "it is UTF-16 text", SAVE_AS_UTF8],
  [ZSTD, "it is compressed with zstd", "Pipe it in: zstd -dc FILE | first-try"],
  [
    /^SQLite format/,
    "it is an SQLite database",
    "Export its calls as JSON or CSV. The databases of OpenCode and OpenClaw are read under their own names.",
  ],
  [
    /^PK[^ -~]{2}/,
    "it is a zip archive",
    "Unpack it first. For Inspect's .eval: inspect log convert FILE --to json --output-dir DIR",
  ],
  [/^(BZh|\xfd7zXZ)/, "it is a bzip2 or xz archive", "Unpack it first. Only gzip is read directly."],
  [/^[^\0]*\0/, "it is binary, not JSON text", "Export the calls as JSON lines."],
  [/^[^{]*\{'/, "it holds Python dicts, not JSON", "Write each call with json.dumps(), not print() or str()."],
];

const EXAMPLE = `A log of your own has one line for each call, such as: ${NATIVE_EXAMPLE}`;

export function isSavedReport(record: unknown): boolean {
  return isObject(record) && "version" in record && "rule" in record && "totals" in record && "tools" in record;
}

/** The reason never says that the file has no calls, because it may have calls that we did not understand. */
export function whyUnrecognised(file: FileSummary, samples: MappingGuesser, head: Buffer): UnrecognisedFile {
  if (isSavedReport(samples.first)) {
    const advice = ["Use it as a baseline: first-try compare FILE NEW_LOG"];
    return { reason: "it is a saved report, not a log", advice, savedReport: samples.first };
  }
  const signature = FILE_SIGNATURES.find(([pattern]) => pattern.test(head.toString("latin1", 0, 1000)));
  if (signature && !isObject(samples.first)) return { reason: signature[1], advice: [signature[2], EXAMPLE] };

  const isTable = samples.first === undefined && headersIn(head).length > 0;
  if (isTable) samples.addCsvRows(head);
  const options = samples.options();
  const advice = options
    ? [`These options should read it: ${options}`, "Check that they mean what you logged."]
    : [EXAMPLE];
  const keys = listSome(
    samples.keys().map((key) => shorten(key, 30)),
    8,
  );
  if (isTable) return { reason: `it looks like CSV, but has no columns "tool" and "ok" (they are ${keys})`, advice };

  const [problem] = file.problems;
  const unread = sum(file.unread.map(({ count }) => count));
  const details: string[] = [];
  if (unread > 0) {
    details.push(
      `${plural(unread, "record looks", "records look")} like a call, first at line ${file.unread[0]?.line}`,
    );
  }
  if (problem) details.push(`line ${problem.line}: ${problem.reason}`);
  if (keys) details.push(`the keys are ${keys}`);
  const what = samples.first === undefined ? "it holds no JSON object" : "it is in no format that first-try reads";
  return { reason: details.length > 0 ? `${what} (${details.join("; ")})` : what, advice };
}

/** Matches a JSON key or type that only a call has, such as `"tool_calls"` or `"tools/call"`. */
const CALL_WORD =
  /"(?:tool|tool_?name|(?:tool|function)[_-]?(?:calls?|use|result|response)|(?:tool_?)?(?:call|use)_?id|tools\/call|[\w.]*tool\.name)\\?"/i;

/** Whether the bytes mention a tool call. We drop zero bytes, which makes UTF-16 readable as ASCII. */
export function hasCallWords(block: Buffer): boolean {
  const text = block.toString("latin1");
  return CALL_WORD.test(text.includes("\0") ? text.replaceAll("\0", "") : text);
}

/**
 * Says why calls were lost from a file that no format recognised. A settings file that is cut off or is UTF-16 has lost
 * none, so we ask whether the file mentions calls.
 */
export function damageOf(
  { file, unrecognised, unreadable }: FileSummary,
  head: Buffer,
  mentionsCalls: boolean,
): string | undefined {
  if (!unrecognised || unrecognised.savedReport) return undefined;
  const start = head.toString("latin1", 0, 4);
  if (ZSTD.test(start)) return /\.(?:jsonl|ndjson)\.zst$/i.test(file) ? "it is compressed with zstd" : undefined;
  if (!mentionsCalls) return undefined;
  return UTF16.test(start) ? "it is UTF-16 text" : unreadable > 0 ? "it is cut off, or is not valid JSON" : undefined;
}
