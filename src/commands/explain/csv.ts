import { countsCell, placesCell, toCsv } from "../../render/csv.js";
import type { ReportedCause, ToolRow } from "../../report/types.js";

export function explainCsv(rows: ToolRow[], top: number | undefined): Promise<string> {
  const causes = rows.flatMap((row) =>
    row.causes.slice(0, top).map((cause): ReportedCause & { row: ToolRow } => ({ ...cause, row })),
  );
  return toCsv(causes, {
    tool: ({ row }) => row.tool,
    group: ({ row }) => row.group,
    pattern: (cause) => cause.pattern,
    kind: (cause) => cause.kind,
    count: (cause) => cause.count,
    conversations: (cause) => cause.conversations,
    recovered: (cause) => cause.recovered,
    thenFailedOn: (cause) => countsCell(cause.thenFailedOn),
    changes: (cause) =>
      countsCell(cause.changes?.map(({ key, change, count }) => ({ pattern: `${change} ${key}`, count }))),
    examples: (cause) => placesCell(cause.examples),
    verdict: ({ row }) => row.verdict,
    lead: ({ row }) => row.lead,
    fix: (cause) => cause.fix?.text,
  });
}
