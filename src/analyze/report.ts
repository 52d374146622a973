// The report's types. Its schema is apart, because only `compare` and the library need to load it.
import type * as z from "zod";
import type { reportSchema } from "./report-schema.js";

export const VERSION = 1;

export type Report = z.output<typeof reportSchema>;
export type Rule = Report["rule"];
export type Row = Report["tools"][number];
export type Verdict = NonNullable<Row["verdict"]>;
export type ReportedCause = Row["causes"][number];
export type Example = ReportedCause["examples"][number];
export type Gate = NonNullable<Report["gate"]>;
export type GateCheck = Gate["tools"][number];

/** Retries included. */
export function failedCalls(row: Pick<Row, "firstTries" | "successes" | "failedRetries">): number {
  return row.firstTries - row.successes + row.failedRetries;
}
