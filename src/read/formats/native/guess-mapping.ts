// When no format recognises a file, we look at the records that are most like calls, and suggest the `--map` options
// that would read them.

import { argsOf } from "../../../core/call.js";
import { asText, isObject } from "../../../text/json.js";
import { shellQuote } from "../../../text/words.js";
import { headersIn } from "../../input/csv.js";
import { toFlag } from "./check-line.js";
import { namesOfKey } from "./keys.js";

type ValuesByPath = Map<string, unknown>;

const MAX_SAMPLES = 60;
const MAX_RECORDS_SEEN = 20_000;
const DEPTH = 4;

/** What loggers call each field, with the best name first. Each is matched against the end of a path. */
const NAMES = {
  tool: ["tool", "tool[_. ]?name", "function[_. ]?name", "function|fn|action|operation|name"],
  ok: ["ok", "success|succeeded|successful|passed"],
  failed: ["is_?error|failed|has_?error"],
  status: ["status|outcome|result|state", "exit_?code"],
  err: ["err", "error[_. ]?(message|msg|text)", "error|exception"],
  args: ["args|arguments|input|params|parameters"],
  retry: ["retry|retries|retry_?count|is_?retry"],
  conversation: ["conversation", "(conversation|session|thread|run|trace)([_. ]?id)?"],
  id: ["(tool_?)?(call|use|tool)_?id", "request_?id|id"],
};
const FAILURE = /^(error|err|fail(ed|ure)?|exception|timeout|timed.?out|invalid|false|-?\d+)$/i;
const DENIED = /^(denied|blocked|rejected|declined|refused)$/i;
const SUCCESS = /^(ok|success|succeeded|completed?|done|passed|0|200)$/i;

export class MappingGuesser {
  first: unknown;
  private readonly samples: ValuesByPath[] = [];
  private recordsSeen = 0;

  addRecord(record: unknown): void {
    this.first ??= record;
    if (this.samples.length >= MAX_SAMPLES || this.recordsSeen++ > MAX_RECORDS_SEEN) return;
    const sample = new Map(pathsIn(record, DEPTH));
    if (pathFor("tool", [sample], isName) || pathFor("id", [sample])) this.samples.push(sample);
  }

  /**
   * Samples the first rows of a CSV file. A quoted cell that contains the delimiter is split wrongly, which is good
   * enough for a guess.
   */
  addCsvRows(head: Buffer): void {
    const headers = headersIn(head);
    const header =
      headers.find(({ names }) => pathFor("tool", [new Map(names.map((name) => [name, name]))])) ?? headers[0];
    if (!header) return;
    const cellsOf = (line: string): string[] =>
      line.split(header.delimiter).map((cell) => cell.replaceAll('"', "").trim());
    const lines = head.toString().split(/\r\n?|\n/);
    for (const line of lines.slice(header.line, header.line + MAX_SAMPLES)) {
      this.addRecord(Object.fromEntries(header.names.map((name, index) => [name, cellsOf(line)[index] ?? ""])));
    }
  }

  /** The keys of the record that is most like a call. */
  keys(): string[] {
    const fieldsFound = (sample: ValuesByPath): number =>
      (Object.keys(NAMES) as GuessedField[]).filter((field) => pathFor(field, [sample])).length;
    const [best] = this.samples.toSorted((a, b) => fieldsFound(b) - fieldsFound(a));
    return best
      ? [...best.keys()].filter((path) => !path.includes("."))
      : Object.keys(isObject(this.first) ? this.first : {});
  }

  /**
   * Returns the options, ready to paste. We suggest them only if they would give most of the sampled calls a tool and
   * the right outcome.
   */
  options(): string | undefined {
    const tool = pathFor("tool", this.samples, isName);
    const named = this.samples.filter((sample) => sample.has(tool ?? ""));
    const id = pathFor("id", named);
    // If no record has both a tool and an outcome, a call's start and its end are two records.
    const isSplit = !okMappingFor(named) && id !== undefined;
    const calls = isSplit ? this.samples.filter((sample) => sample.has(id)) : named;
    const err = pathFor("err", calls);
    const ok = okMappingFor(calls) ?? (err && !isSplit ? `${err}==` : undefined);
    if (!tool || !ok || !decidesMost(ok, calls, isSplit)) return undefined;
    const denied = deniedMappingFor(ok, calls);
    const [args, retry, conversation] = (["args", "retry", "conversation"] as const).map((field) =>
      pathFor(field, calls),
    );
    const paths = Object.entries({ tool, ok, denied, id: isSplit ? id : undefined, err, args, retry, conversation });
    const maps = paths.filter(
      ([field, path]) => path && (field === "id" || field === "denied" || !namesOfKey(field).includes(path)),
    );
    const words = [
      ...maps.flatMap(([field, path]) => ["--map", `${field}=${path}`]),
      ...(retry ? [] : ["--retries", "after-failure"]),
    ];
    return maps.length > 0 ? words.map(shellQuote).join(" ") : undefined;
  }
}

type GuessedField = keyof typeof NAMES;

const isName = (value: unknown): boolean => typeof value === "string" && value !== "";
const isFlag = (value: unknown): boolean => typeof toFlag(value) === "boolean";

/** Lists every path in a value, including those of objects. It also looks inside JSON that is stored as text. */
function pathsIn(value: unknown, depth: number, prefix = ""): [string, unknown][] {
  const parent = argsOf({ args: value });
  if (depth === 0 || !isObject(parent)) return [];
  return Object.entries(parent).flatMap(([key, item]) => [
    [prefix + key, item],
    ...pathsIn(item, depth - 1, `${prefix}${key}.`),
  ]);
}

/** Finds the path that has the best name for the field. Among equal names, the shortest path wins. */
function pathFor(
  field: GuessedField,
  samples: ValuesByPath[],
  fits: (value: unknown) => boolean = () => true,
): string | undefined {
  const paths = samples.flatMap((sample) => [...sample].filter(([, value]) => fits(value)).map(([path]) => path));
  paths.sort((a, b) => a.split(".").length - b.split(".").length);
  for (const name of NAMES[field]) {
    const ending = new RegExp(`(^|\\.)(${name})$`, "i");
    const found = paths.find((path) => ending.test(path));
    if (found) return found;
  }
  return undefined;
}

function okMappingFor(samples: ValuesByPath[]): string | undefined {
  const ok = pathFor("ok", samples, isFlag);
  if (ok) return ok;
  const failed = pathFor("failed", samples, isFlag);
  const status = failed ?? pathFor("status", samples, (value) => SUCCESS.test(asText(value)));
  const isGood = (value: unknown): boolean => (failed ? toFlag(value) === false : SUCCESS.test(asText(value)));
  const good = samples.map((sample) => sample.get(status ?? "")).find(isGood);
  return good === undefined ? failed && `${failed}==` : `${status}==${good}`;
}

/** The values at the path of a mapping, such as `status==done`. */
function valuesFor(mapping: string, calls: ValuesByPath[]): string[] {
  const [path = ""] = mapping.split("==");
  return calls.flatMap((sample) => ((sample.get(path) ?? undefined) === undefined ? [] : asText(sample.get(path))));
}

/**
 * Whether this mapping for `ok` would be right. It is not if the log has a status such as "started", or a second word
 * for success, because those would count as failures.
 */
function decidesMost(ok: string, calls: ValuesByPath[], isSplit: boolean): boolean {
  const [values, good] = [valuesFor(ok, calls), ok.split("==")[1]?.toLowerCase()];
  if (good === "") return values.length > 0;
  const isKnown = (value: string): boolean =>
    good === undefined ||
    value.toLowerCase() === good ||
    ((FAILURE.test(value) || DENIED.test(value) || isFlag(value)) && !SUCCESS.test(value));
  // A call that is logged in two records has its outcome in one of them.
  return values.every(isKnown) && (isSplit ? 4 : 2) * values.length > calls.length;
}

function deniedMappingFor(ok: string, calls: ValuesByPath[]): string | undefined {
  const word = /==./.test(ok) ? valuesFor(ok, calls).find((value) => DENIED.test(value)) : undefined;
  return word && `${ok.split("==")[0]}==${word}`;
}
