// Reports as CSV: one record a row, numbers unrounded, and no text that a spreadsheet would run.

import { stringify } from "csv-stringify/sync";
import type { ToolChange } from "../commands/compare/types.js";
import type { Mistake } from "../commands/mistakes/types.js";
import type { ToolForecast } from "../commands/replay/types.js";
import { BLAME_NAMES } from "../core/outcome.js";
import type { ReportedCause, ToolRow } from "../report/types.js";
import { printable } from "./escape.js";

type Value = string | number | boolean | null | undefined;

function csv<Item>(items: Item[], columns: Record<string, (item: Item) => Value>): string {
  const safe = (value: Value): Value => (typeof value === "string" ? printable(value) : value);
  const records = items.map((item) => Object.values(columns).map((get) => safe(get(item))));
  return stringify([Object.keys(columns), ...records], { escape_formulas: true, cast: { boolean: String } });
}

function counted(causes: { pattern: string; count: number }[] = []): string {
  return causes.map(({ pattern, count }) => `${pattern} (${count})`).join(" | ");
}

export function tableCsv(rows: ToolRow[]): string {
  return csv(rows, {
    tool: (row) => row.tool,
    group: (row) => row.group,
    ranked: (row) => row.ranked,
    firstTries: (row) => row.firstTries,
    successes: (row) => row.successes,
    rate: (row) => row.rate,
    low: (row) => row.interval?.[0],
    high: (row) => row.interval?.[1],
    designEffect: (row) => row.designEffect,
    retries: (row) => row.retries,
    failedRetries: (row) => row.failedRetries,
    args: (row) => row.failures.args,
    error: (row) => row.failures.error,
    useful: (row) => row.failures.useful,
    verdict: (row) => row.verdict,
    finding: (row) => row.finding?.pattern,
    findingCount: (row) => row.finding?.count,
    lead: (row) => row.lead,
    ...Object.fromEntries(BLAME_NAMES.map((blame) => [blame, (row: ToolRow) => row.blame?.[blame]])),
    hidden: (row) => row.hidden,
  });
}

export function explainCsv(rows: ToolRow[], top: number | undefined): string {
  const causes = rows.flatMap((row) =>
    row.causes.slice(0, top).map((cause): ReportedCause & { row: ToolRow } => ({ ...cause, row })),
  );
  return csv(causes, {
    tool: ({ row }) => row.tool,
    group: ({ row }) => row.group,
    pattern: (cause) => cause.pattern,
    kind: (cause) => cause.kind,
    count: (cause) => cause.count,
    conversations: (cause) => cause.conversations,
    recovered: (cause) => cause.recovered,
    thenFailedOn: (cause) => counted(cause.thenFailedOn),
    changes: (cause) =>
      counted(cause.changes?.map(({ key, change, count }) => ({ pattern: `${change} ${key}`, count }))),
    examples: (cause) => cause.examples.map(({ file, line }) => `${file}:${line}`).join(" | "),
    verdict: ({ row }) => row.verdict,
    lead: ({ row }) => row.lead,
    fix: (cause) => cause.fix?.text,
  });
}

export function compareCsv(tools: ToolChange[]): string {
  return csv(tools, {
    tool: (tool) => tool.tool,
    beforeFirstTries: (tool) => tool.before?.firstTries,
    beforeSuccesses: (tool) => tool.before?.successes,
    afterFirstTries: (tool) => tool.after?.firstTries,
    afterSuccesses: (tool) => tool.after?.successes,
    delta: (tool) => tool.delta,
    low: (tool) => tool.interval?.[0],
    high: (tool) => tool.interval?.[1],
    p: (tool) => tool.p,
    adjustedP: (tool) => tool.adjustedP,
    change: (tool) => tool.change,
    vanished: (tool) => counted(tool.vanished),
    appeared: (tool) => counted(tool.appeared),
  });
}

export function mistakesCsv(mistakes: Mistake[]): string {
  const trend: Record<string, (mistake: Mistake) => Value> = {
    beforeAffected: ({ before }) => before?.affected,
    beforeConversations: ({ before }) => before?.conversations,
    afterAffected: ({ after }) => after?.affected,
    afterConversations: ({ after }) => after?.conversations,
    adjustedP: ({ adjustedP }) => adjustedP,
    change: ({ change }) => change,
  };
  return csv(mistakes, {
    pattern: ({ pattern }) => pattern,
    blame: ({ blame }) => blame,
    tools: ({ tools }) => tools.join(" | "),
    projects: ({ projects }) => projects.join(" | "),
    count: ({ count }) => count,
    hidden: ({ hidden }) => hidden,
    conversations: ({ conversations }) => conversations,
    from: ({ from }) => from,
    to: ({ to }) => to,
    fix: ({ fix }) => fix?.text,
    fixCount: ({ fix }) => fix?.count,
    advice: ({ advice }) => advice,
    examples: ({ examples }) => examples.map(({ file, line }) => `${file}:${line}`).join(" | "),
    ...(mistakes[0]?.before && trend),
    kind: ({ kind }) => kind,
    sessions: ({ sessions }) => sessions,
    failed: ({ failed }) => failed,
    worked: ({ worked }) => worked,
  });
}

export function replayCsv(tools: ToolForecast[]): string {
  return csv(tools, {
    tool: ({ tool }) => tool,
    firstTries: ({ firstTries }) => firstTries,
    successes: ({ successes }) => successes,
    fixed: ({ fixed }) => fixed,
    broken: ({ broken }) => broken,
    predicted: ({ predicted }) => predicted,
    unchecked: ({ unchecked }) => unchecked,
    rejected: ({ rejected }) => counted(rejected),
    undeclared: ({ undeclared }) => counted(undeclared.map(({ key, count }) => ({ pattern: key, count }))),
    brokenRetries: ({ brokenRetries }) => brokenRetries,
    dropped: ({ dropped }) => dropped.map(({ key }) => key).join(" | "),
  });
}
