// Looks at the records of a refused file that are most like calls, and works out the `--map` that would read them.

import { argsOf } from "../../../core/call.js";
import { asText, isObject } from "../../../text/json.js";
import { shellWord } from "../../../text/words.js";
import { headersIn } from "../../input/csv.js";
import { namesOfKey, toFlag } from "./keys.js";

type Leaves = Map<string, unknown>;

const MAX_SAMPLES = 60;
const MAX_OFFERED = 20_000;
const DEPTH = 4;

/** What loggers call each field, best first. They are tested on the end of a path. */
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
const REFUSAL = /^(denied|blocked|rejected|declined|refused)$/i;
const SUCCESS = /^(ok|success|succeeded|completed?|done|passed|0|200)$/i;

export class Samples {
  first: unknown;
  private readonly samples: Leaves[] = [];
  private offered = 0;

  offer(record: unknown): void {
    this.first ??= record;
    if (this.samples.length >= MAX_SAMPLES || this.offered++ > MAX_OFFERED) return;
    const leaves = new Map(pathsIn(record, DEPTH));
    if (pathFor("tool", [leaves], isName) || pathFor("id", [leaves])) this.samples.push(leaves);
  }

  /** The first lines of a table. A cell with a delimiter in it comes out wrong, which a guess can bear. */
  offerTable(head: Buffer): void {
    const headers = headersIn(head);
    const header =
      headers.find(({ names }) => pathFor("tool", [new Map(names.map((name) => [name, name]))])) ?? headers[0];
    if (!header) return;
    const cellsOf = (line: string): string[] =>
      line.split(header.delimiter).map((cell) => cell.replaceAll('"', "").trim());
    for (const line of head
      .toString()
      .split(/\r\n?|\n/)
      .slice(header.line, header.line + MAX_SAMPLES)) {
      this.offer(Object.fromEntries(header.names.map((name, index) => [name, cellsOf(line)[index] ?? ""])));
    }
  }

  /** Of the record that is most like a call. */
  keys(): string[] {
    const likeness = (leaves: Leaves): number =>
      (Object.keys(NAMES) as Field[]).filter((field) => pathFor(field, [leaves])).length;
    const [best] = this.samples.toSorted((a, b) => likeness(b) - likeness(a));
    return best
      ? [...best.keys()].filter((path) => !path.includes("."))
      : Object.keys(isObject(this.first) ? this.first : {});
  }

  /** Ready to paste. Undefined unless they would give most of the sampled calls a tool and a true outcome. */
  options(): string | undefined {
    const tool = pathFor("tool", this.samples, isName);
    const named = this.samples.filter((leaves) => leaves.has(tool ?? ""));
    const id = pathFor("id", named);
    // If no record has both a tool and an outcome, a call's start and its end are two records.
    const isSplit = !outcomeIn(named) && id !== undefined;
    const calls = isSplit ? this.samples.filter((leaves) => leaves.has(id)) : named;
    const err = pathFor("err", calls);
    const ok = outcomeIn(calls) ?? (err && !isSplit ? `${err}==` : undefined);
    if (!tool || !ok || !decidesMost(ok, calls, isSplit)) return undefined;
    const denied = deniedIn(ok, calls);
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
    return maps.length > 0 ? words.map(shellWord).join(" ") : undefined;
  }
}

type Field = keyof typeof NAMES;

const isName = (value: unknown): boolean => typeof value === "string" && value !== "";
const isFlag = (value: unknown): boolean => typeof toFlag(value) === "boolean";

/** Every path, objects' too, and through JSON that is held as text. */
function pathsIn(value: unknown, depth: number, prefix = ""): [string, unknown][] {
  const holder = argsOf({ args: value });
  if (depth === 0 || !isObject(holder)) return [];
  return Object.entries(holder).flatMap(([key, item]) => [
    [prefix + key, item],
    ...pathsIn(item, depth - 1, `${prefix}${key}.`),
  ]);
}

/** The shortest path with the best name. */
function pathFor(field: Field, samples: Leaves[], fits: (value: unknown) => boolean = () => true): string | undefined {
  const paths = samples.flatMap((leaves) => [...leaves].filter(([, value]) => fits(value)).map(([path]) => path));
  paths.sort((a, b) => a.split(".").length - b.split(".").length);
  for (const name of NAMES[field]) {
    const ending = new RegExp(`(^|\\.)(${name})$`, "i");
    const found = paths.find((path) => ending.test(path));
    if (found) return found;
  }
  return undefined;
}

function outcomeIn(samples: Leaves[]): string | undefined {
  const ok = pathFor("ok", samples, isFlag);
  if (ok) return ok;
  const failed = pathFor("failed", samples, isFlag);
  const status = failed ?? pathFor("status", samples, (value) => SUCCESS.test(asText(value)));
  const isGood = (value: unknown): boolean => (failed ? toFlag(value) === false : SUCCESS.test(asText(value)));
  const good = samples.map((leaves) => leaves.get(status ?? "")).find(isGood);
  return good === undefined ? failed && `${failed}==` : `${status}==${good}`;
}

/** The values at the path of a mapping, such as `status==done`. */
function valuesFor(mapping: string, calls: Leaves[]): string[] {
  const [path = ""] = mapping.split("==");
  return calls.flatMap((leaves) => ((leaves.get(path) ?? undefined) === undefined ? [] : asText(leaves.get(path))));
}

/** A status such as "started", or a second word for success, would be counted as a failure. */
function decidesMost(ok: string, calls: Leaves[], isSplit: boolean): boolean {
  const [values, good] = [valuesFor(ok, calls), ok.split("==")[1]?.toLowerCase()];
  if (good === "") return values.length > 0;
  const isKnown = (value: string): boolean =>
    good === undefined ||
    value.toLowerCase() === good ||
    ((FAILURE.test(value) || REFUSAL.test(value) || isFlag(value)) && !SUCCESS.test(value));
  // A call that is logged in two records has its outcome in one of them.
  return values.every(isKnown) && (isSplit ? 4 : 2) * values.length > calls.length;
}

function deniedIn(ok: string, calls: Leaves[]): string | undefined {
  const word = /==./.test(ok) ? valuesFor(ok, calls).find((value) => REFUSAL.test(value)) : undefined;
  return word && `${ok.split("==")[0]}==${word}`;
}
