import { isPeriod } from "../../core/labels.js";
import { agentsOf } from "../../read/formats/index.js";
import { type Page, paragraph } from "../../render/page.js";
import { hiddenWorthMentioning } from "../../report/notes.js";
import { rowOrder } from "../../report/row-order.js";
import { leftOutSentences, methodParagraph, periodSuffix, rateSentence } from "../../report/summary-text.js";
import type { Report, ToolRow } from "../../report/types.js";
import { plural } from "../../text/words.js";
import { inProjects, projectPrefix } from "../mistakes/view.js";
import type { ViewOptions } from "../shared/context.js";
import { fixFirst } from "./fix-first.js";
import { groupsTogether } from "./rows.js";
import { toolTable } from "./tool-table.js";
import { trends } from "./trends.js";
import type { TableResult } from "./what-to-fix.js";

// The first screen: what was read, the table, and what to fix first.

export function tablePage(result: TableResult, view: ViewOptions): Page {
  const { report } = result;
  const rows = orderedRows(report, view).slice(0, view.top);
  const advice = fixFirst(result, view);
  return {
    title: "First-try success by tool",
    parts: [
      paragraph([...headline(result), ...leftOutSentences(report)]),
      ...(isPeriod(view.by) ? trends(report, rows) : []),
      toolTable(report, rows, view),
      paragraph([
        rows.length < report.tools.length && `--top hides ${plural(report.tools.length - rows.length, "more row")}.`,
        ...caveats(report),
      ]),
      ...advice.parts,
      methodParagraph(report, view),
    ],
    next: advice.next,
  };
}

function headline({ report, mistakeList }: TableResult): string[] {
  const agents = agentsOf(report.sources);
  const sessions = mistakeList?.totals.sessions ?? 0;
  if (!mistakeList || agents.length === 0 || sessions === 0) return [rateSentence(report, periodSuffix(report))];
  const isOneAgent = agents.length === 1 && new Set(report.sources.map(({ format }) => format)).size === 1;
  const what = plural(sessions, isOneAgent ? `${agents[0]} session` : "session");
  return [
    `${projectPrefix(mistakeList)}${what}${inProjects(mistakeList)}${periodSuffix(report)}.`,
    rateSentence(report),
  ];
}

/** Unless an order was asked for, the tool that wastes the most first tries comes first. */
function orderedRows({ tools }: Report, { sort, by }: ViewOptions): ToolRow[] {
  if (sort) return tools;
  return by ? groupsTogether(tools) : tools.toSorted(rowOrder("failures"));
}

/** The facts that a reader needs in order to trust the rates. Everything else about the method is for `--verbose`. */
function caveats(report: Report): (string | false)[] {
  const { failedByText, rule } = report;
  const hidden = hiddenWorthMentioning(report);
  return [
    hidden > 0 &&
      `${plural(hidden, "command")} failed but exited 0, as in \`cmd | tail\`, and ${hidden === 1 ? "counts" : "count"} as working.`,
    failedByText > 0 &&
      `${plural(failedByText, "call counts", "calls count")} as failed because the result reads like an error.`,
    rule.lenient && "With --lenient, a command that ran counts as working whatever its exit code.",
  ];
}
