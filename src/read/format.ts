// What a log format must provide, and what it is given. A format says what happened: it never counts, prints or
// decides what a retry is.
import type * as z from "zod";
import type { Call, FormatName, Result } from "../call.js";

export interface Format {
  name: FormatName;
  /** Whether this record shows that a file is in this format. The first record that any format knows decides. */
  recognise(record: unknown): boolean;
  open(sink: Sink): Reader;
}

/** Reads one file. It may hold compact drafts until `end`, since a result can come before its call or long after. */
export interface Reader {
  record(value: unknown, line: number, opensArray: boolean): void;
  end(): void;
}

/** What a format knows of a call before it has seen the result. */
export type Request = Omit<Call, keyof Result | "format" | "file">;

export interface Sink {
  /** The file's name, for naming conversations that have no id. */
  file: string;
  /** A call without a result so far. Applies `--tool-from`, and drops the arguments unless they are needed. */
  draft(request: Request): Call;
  /** A result that the format takes for a success. Applies `--error-pattern`, and keeps the text only on a match. */
  success(text: string): Result;
  /** Hands on a settled call. The calls of a conversation must come in the order they were made. */
  emit(call: Call): void;
  /** The fields that `schema` names, or undefined after counting the record as unreadable. */
  check<Fields>(schema: z.ZodType<Fields>, value: unknown, line: number): Fields | undefined;
  /** Counts results whose call is not in the file. */
  orphans(count: number): void;
}
