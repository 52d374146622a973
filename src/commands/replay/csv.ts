import { countsCell, toCsv } from "../../render/csv.js";
import type { ToolForecast } from "./types.js";

export function replayCsv(tools: ToolForecast[]): Promise<string> {
  return toCsv(tools, {
    tool: ({ tool }) => tool,
    firstTries: ({ firstTries }) => firstTries,
    successes: ({ successes }) => successes,
    fixed: ({ fixed }) => fixed,
    broken: ({ broken }) => broken,
    predicted: ({ predicted }) => predicted,
    unchecked: ({ unchecked }) => unchecked,
    rejected: ({ rejected }) => countsCell(rejected),
    undeclared: ({ undeclared }) => countsCell(undeclared.map(({ key, count }) => ({ pattern: key, count }))),
    brokenRetries: ({ brokenRetries }) => brokenRetries,
    dropped: ({ dropped }) => dropped.map(({ key }) => key).join(" | "),
  });
}
