// Lays out one tool's report as a page: its row, and then each cause with what became of it.

import { optionsWithEffect } from "../../core/options/options.js";
import type { Page } from "../../render/page.js";
import { causeBlocks } from "../../report/cause-blocks.js";
import { leftOutNote, ruleNote } from "../../report/notes.js";
import type { Report } from "../../report/types.js";
import { tablePage } from "../table/view.js";

export function explainPage(tool: string, report: Report, view: { top: number | undefined; hasArgs: boolean }): Page {
  const table = tablePage(report, {});
  const blocks = report.tools.flatMap((row) =>
    causeBlocks(row, view.top).map((block) =>
      row.group === null ? block : { ...block, aside: `${row.group}: ${block.aside}` },
    ),
  );
  const filtersCalls = optionsWithEffect("selects").some((name) => report.rule[name] !== undefined);
  return {
    ...table,
    title: `Why ${tool} fails at the first try`,
    sections: table.sections.map(({ title, rows }) => ({ title, rows: rows.map((row) => ({ ...row, details: [] })) })),
    blocks,
    footnotes: [
      ...(blocks.length === 0 && report.totals.firstTries > 0
        ? ["No first try failed, so there is nothing to explain."]
        : []),
      ...(blocks.length > 0 && !view.hasArgs
        ? [
            'The log has no "args". With them, this would show what each failed call sent, and what the successful retry changed.',
          ]
        : []),
      ...ruleNote(report),
      // The calls of other tools count as filtered too, which the user does not need to be told.
      ...leftOutNote(report, filtersCalls ? undefined : "filtered"),
    ],
  };
}
