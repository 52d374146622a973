// Checks each first try, and each retry that worked, against its tool's schema.
//
// We learn which violations a server tolerates only at the end of the log. So calls that are wrong in the same way are
// counted together, and judged then. That way, memory does not grow with the log.

import type { Attempt, Call } from "../../core/call.js";
import type { Role } from "../../core/classifier.js";
import type { FieldsNeeded } from "../../core/options/read-options.js";
import type { Options } from "../../core/options/table.js";
import { countedFailure, type Failure } from "../../core/outcome.js";
import { listedName } from "../../core/tool-names.js";
import { copyString, shorten } from "../../text/excerpt.js";
import { asText, limitDepth } from "../../text/json.js";
import { maskValue } from "../../text/secrets.js";
import { LoggedSchemas } from "./logged-schemas.js";
import { type CheckedCall, checkCall } from "./schema/check.js";
import type { CompiledSchema } from "./schema/schema.js";
import type { Violation } from "./schema/violations.js";

/** Calls with the same outcome and the same violations. The outcome `retry` means a retry that worked. */
export interface ViolationGroup extends Pick<CheckedCall, "oldKinds" | "namedKinds" | "newViolations"> {
  outcome: "success" | "retry" | "args" | "other";
  count: number;
}

export interface ToolReplayCounts {
  calls: number;
  everSucceeded: boolean;
  firstTries: number;
  successes: number;
  unchecked: number;
  groups: Map<string, ViolationGroup>;
  undeclared: Map<string, number>;
  dropped: Map<string, number>;
}

/**
 * The new schemas, by tool. If one does not compile, its entry is the reason. That is an error only if its tool was
 * called.
 */
export type NewSchemas = Map<string, CompiledSchema | string>;

/** Beyond this many different values or keys for one tool, we stop keeping them. The counts of calls stay right. */
export const MAX_KEPT_PER_TOOL = 1000;
const MAX_VALUE = 100;

export class ReplayCollector {
  readonly needs: FieldsNeeded = { args: "all", schemas: true };
  readonly tools = new Map<string, ToolReplayCounts>();
  readonly listed = new LoggedSchemas();
  /** Every tool that the model called, even in a call that does not count. */
  readonly called = new Set<string>();

  /** If there are no new schemas, we check the calls against the log's own. */
  constructor(
    readonly newSchemas: NewSchemas | undefined,
    readonly options: Pick<Options, "lenient" | "failOnRegression">,
  ) {}

  add(call: Call, role: Role): void {
    const old = this.listed.schemaFor(call);
    if (role !== "filtered") this.called.add(call.tool);
    if (role !== "first" && role !== "retry") return;
    const tool = this.toolOf(call.tool);
    const failure = countedFailure(call.result, this.options.lenient);
    // Only at the end do we know whether `SERVER_x` is the listed tool `x`. Until then we assume that it is.
    const schema = this.newSchemas ? this.newSchemas.get(listedName(call.tool, this.newSchemas)) : old;
    tool.calls++;
    tool.everSucceeded ||= !failure;
    if (role === "retry" && failure) return;
    const checked = typeof schema === "object" ? checkCall(call, schema, old) : undefined;
    if (checked) addToGroup(tool, checked, groupOutcome(role, failure));
    if (role === "retry") return;
    tool.firstTries++;
    if (!failure) tool.successes++;
    if (!checked) tool.unchecked++;
  }

  private toolOf(name: string): ToolReplayCounts {
    const known = this.tools.get(name);
    if (known) return known;
    const counts = { calls: 0, firstTries: 0, successes: 0, unchecked: 0 };
    const tool = { ...counts, everSucceeded: false, groups: new Map(), undeclared: new Map(), dropped: new Map() };
    this.tools.set(copyString(name), tool);
    return tool;
  }
}

function groupOutcome(attempt: Attempt, failure: Failure | undefined): ViolationGroup["outcome"] {
  if (attempt === "retry") return "retry";
  if (!failure) return "success";
  return failure === "args" ? "args" : "other";
}

function addToGroup(
  tool: ToolReplayCounts,
  { oldKinds, namedKinds, newViolations, undeclared, dropped }: CheckedCall,
  outcome: ViolationGroup["outcome"],
): void {
  if (outcome === "success") countKeys(tool.undeclared, undeclared);
  countKeys(tool.dropped, dropped);
  const { groups } = tool;
  const exact = JSON.stringify({ outcome, oldKinds, namedKinds, newViolations: newViolations.map(withShortValue) });
  const key =
    groups.has(exact) || groups.size < MAX_KEPT_PER_TOOL
      ? exact
      : JSON.stringify({ outcome, oldKinds, namedKinds, newViolations: withoutValues(newViolations) });
  const calls: ViolationGroup = groups.get(key) ?? { ...JSON.parse(key), count: 0 };
  calls.count++;
  groups.set(key, calls);
}

function countKeys(counts: Map<string, number>, keys: string[]): void {
  for (const key of keys)
    if (counts.has(key) || counts.size < MAX_KEPT_PER_TOOL) counts.set(key, (counts.get(key) ?? 0) + 1);
}

function withShortValue(violation: Violation): Violation {
  const value = maskValue(limitDepth(violation.value));
  const text = asText(value);
  return { ...violation, value: text.length > MAX_VALUE ? shorten(text, MAX_VALUE) : value };
}

/** Drops everything that the model chose, which is its values and the names of its extra keys. */
function withoutValues(violations: Violation[]): Violation[] {
  const byKind = violations.map(({ kind, field, pattern, extraKey }): [string, Violation] => [
    kind,
    extraKey === undefined ? { kind, field, pattern } : { kind, field: "", pattern: "other keys: not known arguments" },
  ]);
  return [...new Map(byKind).values()];
}
