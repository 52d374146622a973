import { placesCell, toCsv } from "../../render/csv.js";
import type { Suggestion, ToolAtBest } from "./types.js";

export function suggestCsv(suggestions: Suggestion[], tools: ToolAtBest[]): Promise<string> {
  const byName = new Map(tools.map((one) => [one.tool, one]));
  return toCsv(suggestions, {
    tool: ({ tool }) => tool,
    argument: ({ argument }) => argument,
    form: ({ form }) => form,
    detail: ({ detail }) => detail.join(" | "),
    text: ({ text }) => text,
    cause: ({ cause }) => cause,
    failed: ({ failed }) => failed,
    worked: ({ worked }) => worked,
    occasions: ({ occasions }) => occasions,
    models: ({ models }) => models.join(" | "),
    saves: ({ saves }) => saves,
    sent: ({ pair }) => pair?.sent,
    retried: ({ pair }) => pair?.worked,
    examples: ({ examples }) => placesCell(examples),
    firstTries: ({ tool }) => byName.get(tool)?.firstTries,
    successes: ({ tool }) => byName.get(tool)?.successes,
    atBest: ({ tool }) => byName.get(tool)?.atBest,
  });
}
