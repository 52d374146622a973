import type { Options } from "../../../core/options/table.js";
import { unknownNameIn } from "../../../diagnose/rules/unknown-tool.js";
import { areSameName, differByTypo, nearestNames } from "../../../text/nearest.js";
import { code } from "../../../text/words.js";
import { commonestCause, failureFacts, isPlainPath } from "../facts.js";
import { areEnough, type ToolCalls, type ToolFailure } from "../tool-calls.js";
import type { Suggestion } from "../types.js";

// Callers ask for a tool that does not exist.

/** Whether the tool never worked, and its errors say that there is no such tool. */
export function isInventedTool({ tool, worked, failures }: ToolCalls): boolean {
  const saysSo = ({ diagnosis }: ToolFailure): boolean => {
    const unknown = unknownNameIn(diagnosis.message);
    // A tool that runs other tools or functions may say the same about one of those.
    return unknown?.noun === "tool" && (tool.endsWith(unknown.name) || unknown.name.endsWith(tool));
  };
  return !worked.hasEverWorked() && failures.length > 0 && failures.every(saysSo);
}

/** `realTools` are the tools that have worked, or that the log lists. */
export function inventedTool({ tool, failures }: ToolCalls, realTools: string[], options: Options): Suggestion[] {
  // A tool that is listed but cannot be found was not invented.
  if (!areEnough(failures) || realTools.includes(tool) || !isPlainPath(tool)) return [];
  const alike = realTools.filter((real) => isPlainPath(real) && (sharesAWord(real, tool) || differByTypo(real, tool)));
  const [nearest] = nearestNames(tool, alike);
  const hint = nearest ? ` The nearest name is ${code(nearest)}.` : "";
  return [
    {
      tool,
      argument: null,
      form: "tool",
      detail: nearest ? [nearest] : [],
      finding: `${code(tool)} was asked for`,
      text: `Add ${code(tool)}, or say in the descriptions which tool does that job.${hint}`,
      cause: commonestCause(failures),
      failed: failures.length,
      worked: 0,
      recovered: 0,
      ...failureFacts(failures, options),
      sent: null,
      retried: null,
      pair: null,
    },
  ];
}

/** Nearly every tool has a verb such as `get`, so we look only at the words after the first. */
function sharesAWord(a: string, b: string): boolean {
  const [ones = [], others = []] = [a, b].map((name) =>
    name
      .replace(/^mcp__.+?__/, "")
      .split(/[_-]|(?=[A-Z])/)
      .slice(1),
  );
  return ones.some((one) => one.length > 3 && others.some((other) => areSameName(one, other)));
}
