// Stands between a format and the rest of the program: applies the options that all formats share, and keeps count.
import type * as z from "zod";
import { type Call, PROBLEMS_SHOWN, type Result, type Source } from "../call.js";
import { isObject, parseJson, shallow } from "../excerpt.js";
import type { Options } from "../options.js";
import type { Request, Sink } from "./format.js";
import { failure } from "./results.js";

export interface Reading {
  options: Options;
  /** Whose arguments to keep. They are most of a log's bytes, and only `explain` and `export` use them. */
  keepArgs?: (tool: string) => boolean;
}

export function countUnreadable(source: Source, line: number, reason: string): void {
  source.unreadable++;
  if (source.problems.length < PROBLEMS_SHOWN) source.problems.push({ line, reason });
}

export class FileSink implements Sink {
  readonly file: string;

  constructor(
    private readonly source: Source,
    private readonly reading: Reading,
    private readonly onCall: (call: Call) => void,
  ) {
    this.file = source.file;
  }

  draft(request: Request): Call {
    const tool = this.toolOf(request);
    // Every key is written out, so that all calls have one shape and the code that reads them stays fast.
    return {
      tool,
      outcome: "noResult",
      message: undefined,
      args: this.reading.keepArgs?.(tool) ? shallow(decodeArgs(request.args)) : undefined,
      format: this.source.format,
      file: this.file,
      line: request.line,
      conversation: request.conversation,
      turn: request.turn,
      batch: request.batch,
      id: request.id,
      retry: request.retry,
      time: request.time,
      model: request.model,
    };
  }

  success(text: string): Result {
    return this.reading.options.errorPattern.some((pattern) => pattern.test(text)) ? failure(text) : { outcome: "ok" };
  }

  emit(call: Call): void {
    this.source.calls++;
    this.onCall(call);
  }

  check<Fields>(schema: z.ZodType<Fields>, value: unknown, line: number): Fields | undefined {
    const parsed = schema.safeParse(value);
    if (parsed.success) return parsed.data;
    countUnreadable(
      this.source,
      line,
      this.source.problems.length < PROBLEMS_SHOWN ? describe(parsed.error, value) : "",
    );
    return undefined;
  }

  orphans(count: number): void {
    this.source.orphans += count;
  }

  private toolOf(request: Request): string {
    const { toolFrom } = this.reading.options;
    if (toolFrom === undefined) return request.tool;
    const args = decodeArgs(request.args);
    const named = isObject(args) ? args[toolFrom] : undefined;
    return typeof named === "string" && named.trim() ? named.trim() : request.tool;
  }
}

/** Many formats hold the arguments as JSON text. Text that is not JSON is what the model sent, and stays. */
function decodeArgs(args: unknown): unknown {
  return typeof args === "string" && args.trimStart().startsWith("{") ? (parseJson(args) ?? args) : args;
}

/** Names the key at fault and never quotes its value, which may be private. */
function describe({ issues: [issue] }: z.ZodError, record: unknown): string {
  if (!issue?.path.length) return "not a JSON object";
  const value = issue.path.reduce<unknown>((parent, key) => Object(parent)[key], record);
  const key = `"${issue.path.join(".")}"`;
  if (value === undefined || value === null) return `${key} is missing`;
  return issue.message.startsWith("must") ? `${key} ${issue.message}` : `${key} has an unexpected type or value`;
}
