import { countsCell, toCsv } from "../../render/csv.js";
import type { ToolChange } from "./types.js";

export function compareCsv(tools: ToolChange[]): Promise<string> {
  return toCsv(tools, {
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
    vanished: (tool) => countsCell(tool.vanished),
    appeared: (tool) => countsCell(tool.appeared),
  });
}
