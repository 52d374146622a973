// The project's own log: one object a call, among whatever else the program logs.
import * as z from "zod";
import { type CallResult, NO_RESULT, OK } from "../../../core/outcome.js";
import { shorten } from "../../../text/excerpt.js";
import { asText, firstOf, hasAnyKey, isObject, toName } from "../../../text/json.js";
import { maskSecrets } from "../../../text/secrets.js";
import { isMeantAsTime } from "../../../text/time.js";
import type { CallBuilder } from "../../call-builder.js";
import { type FormatReader, type LogFormat, sureIf } from "../../format.js";
import { prepareCall, resultToKeep } from "../../helpers/apply-options.js";
import { denied, failedAs, failedWith, succeeded, withExitCode } from "../../helpers/results.js";
import type { FastLineParser, RecordPosition } from "../../input/parsed-item.js";
import { countUnreadable } from "../../summary.js";
import { FastParsedLine, fastLineParser } from "./fast-parser.js";
import { extraKeysOf, type NativeLine, nativeLine, toFlag, withNativeNames } from "./keys.js";
import { applyMappings, type Mapping, mappingsOf } from "./mapping.js";

export const NATIVE_EXAMPLE = '{"tool":"run_test","ok":false,"retry":0,"args_ok":false,"err":"missing field: cwd"}';

/** Compiling the schema makes it six times as fast, and takes as long as this many lines. */
const LINES_BEFORE_COMPILING = 5000;
let schema: z.ZodType<NativeLine> = nativeLine;
let linesChecked = 0;

/** Another event with the same id tells of the same call. */
const ID_KEYS = new Set(["call_id", "tool_call_id", "id"]);

type Line = Record<string, unknown>;

const has = (line: Line, key: string): boolean => line[key] !== undefined && line[key] !== null;

/** The line's fields, or why it cannot be read. That names the key and never quotes its value, which may be private. */
function check(line: Line): NativeLine | string {
  if (++linesChecked === LINES_BEFORE_COMPILING) schema = z.compile(nativeLine);
  const { data, error } = schema.safeParse(line);
  const key = String(error?.issues[0]?.path[0]);
  return data ?? `"${key}" ${has(line, key) ? error?.issues[0]?.message : "is missing"}`;
}

function messageOf(err: unknown): string {
  return asText((isObject(err) && err.message) || err || undefined);
}

function resultOf(fields: NativeLine): CallResult {
  const { ok, args_ok, err, blame, hidden } = fields;
  if (ok && args_ok !== false && !err && !hidden) return OK;
  const result = outcomeOf(fields);
  if (result.outcome === "ok") return hidden ? { ...result, hidden, blame } : result;
  return blame ? { ...result, blame } : result;
}

function outcomeOf({ ok, args_ok, useful, err }: NativeLine): CallResult {
  const message = messageOf(err);
  if (args_ok === false) return { outcome: "args", message };
  if (ok) return succeeded(message);
  if (useful) return withExitCode({ outcome: "useful", message });
  return withExitCode(args_ok ? failedAs("error", message) : failedWith(message));
}

class Lines implements FormatReader {
  readonly fastParser: FastLineParser | undefined;
  private readonly mappings: Mapping[];
  /** Under `--map id=…`: the calls that have started, by id. */
  private readonly started: Map<string, { fields: Line; line: number }> | undefined;

  private readonly mapsDenied: boolean;

  constructor(private readonly log: CallBuilder) {
    this.mappings = mappingsOf(log.readOptions);
    this.started = this.mappings.some(({ field }) => field === "id") ? new Map() : undefined;
    this.mapsDenied = this.mappings.some(({ field }) => field === "denied");
    this.fastParser = fastLineParser(log.readOptions);
  }

  read(record: unknown, { line }: RecordPosition): void {
    const { summary } = this.log;
    if (record instanceof FastParsedLine) this.add(record.value, record.value, line);
    else if (!isObject(record)) countUnreadable(summary, line, "not a JSON object");
    else {
      const fields = applyMappings(record, this.mappings, summary);
      const id = this.started && toName(fields.id);
      if (has(fields, "tool") || this.started?.has(id ?? "") || (has(fields, "ok") && this.mappings.length === 0)) {
        this.log.markUnderstood(record, hasAnyKey(record, ID_KEYS) ? toName(firstOf(record, ...ID_KEYS)) : undefined);
        if (id === undefined) this.readLine(fields, line);
        else this.join(id, fields, line);
      } else summary.otherEvents++;
    }
  }

  end(): void {
    for (const { fields, line } of this.started?.values() ?? []) this.readLine(fields, line, NO_RESULT);
  }

  /** Gathers the records of one call, from its start to the one with `ok`. */
  private join(id: string, part: Line, line: number): void {
    const start = this.started?.get(id);
    const given = Object.entries(part).filter(([key]) => has(part, key));
    const call = { fields: { ...start?.fields, ...Object.fromEntries(given) }, line: start?.line ?? line };
    this.started?.set(id, call);
    if (!has(part, "ok") && !this.isDenied(part)) return;
    this.started?.delete(id);
    this.readLine(call.fields, call.line);
  }

  private isDenied(record: Line): boolean {
    return this.mapsDenied && toFlag(record.denied) === true;
  }

  private readLine(record: Line, line: number, unanswered?: CallResult): void {
    const given = withNativeNames(record);
    const result = this.isDenied(record) ? denied(messageOf(given.err)) : unanswered;
    if (result) given.ok = false;
    // A logger may write `ok` on successes only. A message is then the mark of a failure.
    if (!has(given, "ok") && messageOf(given.err) && this.log.recognised) given.ok = false;
    const fields = check(given);
    if (typeof fields !== "string") {
      if (fields.ts === undefined && isMeantAsTime(given.ts)) this.noteBadTime(given.ts);
      this.add(fields, record, line, result);
    } else {
      countUnreadable(this.log.summary, line, fields);
      if (!has(given, "ok") && typeof check({ ...given, ok: true }) !== "string") this.log.summary.withoutOk++;
    }
  }

  private noteBadTime(time: unknown): void {
    const { summary } = this.log;
    summary.badTimes++;
    summary.badTime ??= shorten(maskSecrets(asText(time)), 40);
  }

  private add(fields: NativeLine, record: Line, line: number, result: CallResult = resultOf(fields)): void {
    const { log } = this;
    const { tool, args, conversation, turn, ts: time } = fields;
    const labels = log.labelsIn(record);
    const own = log.readOptions.keepsExtraKeys ? extraKeysOf(record) : undefined;
    const retry = fields.retry ?? undefined;
    const call = {
      tool,
      args,
      result,
      diagnosis: undefined,
      format: "native",
      file: log.summary.file,
      line,
      conversation,
      turn,
      retry,
      time,
      labels,
      extraKeys: own,
    };
    prepareCall(call, log.readOptions);
    if (result !== OK) call.result = resultToKeep(call, result, log.readOptions);
    log.emit(call);
  }
}

export const native: LogFormat = {
  name: "native",
  recognise(record, readOptions) {
    if (!isObject(record)) return undefined;
    const mappings = readOptions.map.length > 0 ? mappingsOf(readOptions) : undefined;
    const line = mappings ? applyMappings(record, mappings) : record;
    return sureIf(
      has(line, "tool") && (has(line, "ok") || mappings?.some(({ field }) => field === "id" || field === "denied")),
    );
  },
  open: (log) => new Lines(log),
};
