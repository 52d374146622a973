import { groupBy } from "../../core/groups.js";
import { causeKeyOf } from "./by-contrast.js";
import { hasForm, type Suspect, timesWorked } from "./form.js";
import type { ToolCalls, ToolFailure } from "./tool-calls.js";

// The tools of one server usually share their code. So what is proved for one tool also explains another that fails
// on the same argument with the same error, however seldom.

/** Returns a function that finds, among a tool's unexplained failures, those that are like the proved ones. */
export function provedElsewhere(proved: Suspect[]): (tool: ToolCalls, unexplained: ToolFailure[]) => Suspect[] {
  const shared = proved.filter(({ form }) => form.holdsForOtherTools);
  const byCause = new Map(
    groupBy(shared, ({ failures }) => failures.map(causeKeyOf)).map(({ key, items }) => [key, items]),
  );

  return (tool, unexplained) =>
    groupBy(unexplained, ({ diagnosis }) => diagnosis.cause?.key).flatMap(({ key, items }) =>
      (byCause.get(key) ?? []).flatMap((suspect) => {
        const failures = items.filter(({ args }) => args && hasForm(args, suspect, tool));
        const mostlyWorks = (timesWorked(suspect, tool) ?? Infinity) > failures.length;
        // A relative path may well work at other times.
        return failures.length === 0 || (mostlyWorks && suspect.form.name !== "relative")
          ? []
          : { ...suspect, failures };
      }),
    );
}
