import { withoutRepeatedValues } from "../diagnose/causes/repeated-values.js";
import { digestOf } from "../text/hash.js";
import type { CauseCount } from "./cause-counts.js";
import { withCommonValues } from "./common-values.js";
import type { FollowUp, ReportedCause } from "./types.js";

// Turns the count of one cause into its entry in the report.

export type FollowUpOf = (cause: CauseCount) => FollowUp;

export function toReportedCause({
  cause,
  count,
  examples,
  placeholderValues,
  repeatedValues,
}: CauseCount): ReportedCause {
  const { key, pattern, kind, issues } = cause;
  const common = withCommonValues(pattern, placeholderValues, count);
  const hide = (text: string | null): string | null => text && withoutRepeatedValues(text, repeatedValues);
  return {
    id: digestOf(key),
    pattern: common?.pattern ?? withoutRepeatedValues(pattern, repeatedValues),
    ...(common && { mostly: { masked: pattern, count: common.count } }),
    kind,
    count,
    issues: issues.map((issue) => ({ ...issue, field: hide(issue.field), wanted: hide(issue.wanted) })),
    examples,
  };
}
