import { unreadLines } from "../../report/gate-text.js";
import type { Report } from "../../report/types.js";
import { listSome, plural } from "../../text/words.js";
import { breaks, type Forecast } from "./types.js";

// Puts the verdict of `replay --fail-on-regression` into words.

export function replayGateLines({ gate, tools, notInSchema }: Forecast, report: Report): string[] {
  if (!gate) return [];
  const headline = {
    pass: "gate passed: the schemas accept every checked call that worked.",
    fail: "gate failed: calls that worked would not.",
    undecided: `gate undecided: ${gate.blind ? "the log was not read whole" : "under half of the first tries could be checked"}.`,
  }[gate.status];
  return [
    headline,
    ...tools.filter(breaks).map(({ tool, broken, brokenRetries, dropped }) => {
      const losses = [
        broken > 0 && `${plural(broken, "call")} broken`,
        brokenRetries > 0 && `${plural(brokenRetries, "retry", "retries")} broken`,
        dropped.length > 0 && `${listSome(dropped.map(({ key }) => key))} dropped`,
      ];
      return `  ${tool}: ${losses.filter(Boolean).join("; ")}.`;
    }),
    ...notInSchema.flatMap(({ tool, succeeded }) =>
      succeeded ? [`  ${tool} worked, and is not in the schemas.`] : [],
    ),
    ...gate.unchecked.map(
      (tool) =>
        `  Most calls of ${tool} could not be checked. Log their arguments in full, or leave the tool out with --tool.`,
    ),
    ...unreadLines(report),
  ];
}
