// Checks each first try, and each retry that worked, against its tool's schema. What a server tolerates is known only at
// the end, so calls that are wrong in the same way are counted together and judged then. That keeps memory flat.

import type { Call } from "../../core/call.js";
import type { Role } from "../../core/classifier.js";
import type { FieldsNeeded } from "../../core/options/read-options.js";
import type { Options } from "../../core/options/table.js";
import { countedFailure } from "../../core/outcome.js";
import { copyString, shorten } from "../../text/excerpt.js";
import { asText, limitDepth } from "../../text/json.js";
import { maskValue } from "../../text/secrets.js";
import { LoggedSchemas } from "./logged-schemas.js";
import { type CheckedCall, checkCall } from "./schema/check.js";
import type { CompiledSchema } from "./schema/schema.js";
import type { Violation } from "./schema/violations.js";

/** Calls with the same outcome and the same violations. A `retry` is one that worked. */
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

/** The new schemas. A text in place of one says why it does not compile, which matters only if its tool was called. */
export type NewSchemas = Map<string, CompiledSchema | string>;

/** For each tool. Past it, further values and keys are left out, and the counts of calls stay right. */
export const MAX_KEPT_PER_TOOL = 1000;
const MAX_VALUE = 100;
const MAX_NAME = 200;

export class ReplayCollector {
  readonly needs: FieldsNeeded = { args: "all", schemas: true };
  readonly tools = new Map<string, ToolReplayCounts>();
  readonly listed = new LoggedSchemas();
  /** Every tool that was asked for, whether or not the call counts. */
  readonly called = new Set<string>();

  /** Without `given`, the log's own schemas are the ones checked. */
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
    // Whether `SERVER_x` is `x` is known only at the end. Until then it is taken to be.
    const schema = this.newSchemas ? this.newSchemas.get(listedName(call.tool, this.newSchemas)) : old;
    tool.calls++;
    tool.everSucceeded ||= !failure;
    if (role === "retry" && failure) return;
    const checked = typeof schema === "object" ? checkCall(call, schema, old) : undefined;
    if (checked)
      addToGroup(
        tool,
        checked,
        role === "retry" ? "retry" : !failure ? "success" : failure === "args" ? "args" : "other",
      );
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

type NameSet = { has(name: string): boolean };

/**
 * The listed name that a call's name stands for: clients call a server's tool `x` as `mcp__SERVER__x` or `SERVER_x`.
 * `inLog` holds the names that the log itself has. If `search` is one of them, `bulk_search` is another tool.
 */
export function listedName(tool: string, listed: NameSet, inLog?: NameSet): string {
  if (listed.has(tool)) return tool;
  if (tool.startsWith("mcp__")) return tool.replace(/^mcp__.+?__/, "");
  const endings = Array.from(tool.slice(0, MAX_NAME).matchAll(/(?<=.)_/g), ({ index }) => tool.slice(index + 1));
  const name = endings.find((ending) => listed.has(ending));
  return name === undefined || inLog?.has(name) ? tool : name;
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

/** Without what the model chose: its values, and the names of its extra keys. */
function withoutValues(violations: Violation[]): Violation[] {
  const byKind = violations.map(({ kind, field, pattern, extraKey }): [string, Violation] => [
    kind,
    extraKey === undefined ? { kind, field, pattern } : { kind, field: "", pattern: "other keys: not known arguments" },
  ]);
  return [...new Map(byKind).values()];
}
