// Checks each first try, and each retry that worked, against its tool's schema. What a server tolerates is known only at
// the end, so calls that are wrong in the same way are counted together and judged then. That keeps memory flat.

import type { Call, Role } from "../../core/call.js";
import { countedFailure } from "../../core/call.js";
import type { Options } from "../../core/options/options.js";
import type { Needs } from "../../core/options/plan.js";
import type { Collector } from "../../scan/collector.js";
import { own, shorten } from "../../text/excerpt.js";
import { asText, shallow } from "../../text/json.js";
import { maskValue } from "../../text/secrets.js";
import { ListedSchemas } from "./logged-schemas.js";
import type { Checked } from "./schema/check.js";
import { check } from "./schema/check.js";
import type { Schema } from "./schema/schema.js";
import type { Violation } from "./schema/violations.js";

/** Calls with the same outcome and the same violations. A `retry` is one that worked. */
export interface Alike extends Pick<Checked, "was" | "blamed" | "now"> {
  outcome: "success" | "retry" | "args" | "other";
  count: number;
}

export interface Replayed {
  calls: number;
  everSucceeded: boolean;
  firstTries: number;
  successes: number;
  unchecked: number;
  alike: Map<string, Alike>;
  undeclared: Map<string, number>;
  dropped: Map<string, number>;
}

/** The new schemas. A text in place of one says why it does not compile, which matters only if its tool was called. */
export type Given = Map<string, Schema | string>;

/** For each tool. Past it, further values and keys are left out, and the counts of calls stay right. */
export const MAX_KEPT = 1000;
const MAX_VALUE = 100;
const MAX_NAME = 200;

export class Replay implements Collector {
  readonly needs: Needs = { args: "all", schemas: true };
  readonly tools = new Map<string, Replayed>();
  readonly listed = new ListedSchemas();
  /** Every tool that was asked for, whether or not the call counts. */
  readonly called = new Set<string>();

  /** Without `given`, the log's own schemas are the ones checked. */
  constructor(
    readonly given: Given | undefined,
    readonly options: Pick<Options, "lenient" | "failOnRegression">,
  ) {}

  add(call: Call, role: Role): void {
    const old = this.listed.of(call);
    if (role !== "filtered") this.called.add(call.tool);
    if (role !== "first" && role !== "retry") return;
    const tool = this.toolOf(call.tool);
    const failure = countedFailure(call.result, this.options.lenient);
    // Whether `SERVER_x` is `x` is known only at the end. Until then it is taken to be.
    const schema = this.given ? this.given.get(listedName(call.tool, this.given)) : old;
    tool.calls++;
    tool.everSucceeded ||= !failure;
    if (role === "retry" && failure) return;
    const checked = typeof schema === "object" ? check(call, schema, old) : undefined;
    if (checked)
      keep(tool, checked, role === "retry" ? "retry" : !failure ? "success" : failure === "args" ? "args" : "other");
    if (role === "retry") return;
    tool.firstTries++;
    if (!failure) tool.successes++;
    if (!checked) tool.unchecked++;
  }

  private toolOf(name: string): Replayed {
    const known = this.tools.get(name);
    if (known) return known;
    const counts = { calls: 0, firstTries: 0, successes: 0, unchecked: 0 };
    const tool = { ...counts, everSucceeded: false, alike: new Map(), undeclared: new Map(), dropped: new Map() };
    this.tools.set(own(name), tool);
    return tool;
  }
}

type Names = { has(name: string): boolean };

/**
 * The listed name that a call's name stands for: clients call a server's tool `x` as `mcp__SERVER__x` or `SERVER_x`.
 * `inLog` holds the names that the log itself has. If `search` is one of them, `bulk_search` is another tool.
 */
export function listedName(tool: string, listed: Names, inLog?: Names): string {
  if (listed.has(tool)) return tool;
  if (tool.startsWith("mcp__")) return tool.replace(/^mcp__.+?__/, "");
  const endings = Array.from(tool.slice(0, MAX_NAME).matchAll(/(?<=.)_/g), ({ index }) => tool.slice(index + 1));
  const name = endings.find((ending) => listed.has(ending));
  return name === undefined || inLog?.has(name) ? tool : name;
}

function keep(tool: Replayed, { was, blamed, now, undeclared, dropped }: Checked, outcome: Alike["outcome"]): void {
  if (outcome === "success") countKeys(tool.undeclared, undeclared);
  countKeys(tool.dropped, dropped);
  const { alike } = tool;
  const exact = JSON.stringify({ outcome, was, blamed, now: now.map(withShortValue) });
  const key =
    alike.has(exact) || alike.size < MAX_KEPT ? exact : JSON.stringify({ outcome, was, blamed, now: vague(now) });
  const calls: Alike = alike.get(key) ?? { ...JSON.parse(key), count: 0 };
  calls.count++;
  alike.set(key, calls);
}

function countKeys(counts: Map<string, number>, keys: string[]): void {
  for (const key of keys) if (counts.has(key) || counts.size < MAX_KEPT) counts.set(key, (counts.get(key) ?? 0) + 1);
}

function withShortValue(violation: Violation): Violation {
  const value = maskValue(shallow(violation.value));
  const text = asText(value);
  return { ...violation, value: text.length > MAX_VALUE ? shorten(text, MAX_VALUE) : value };
}

/** Without what the model chose: its values, and the names of its extra keys. */
function vague(violations: Violation[]): Violation[] {
  const byKind = violations.map(({ kind, field, pattern, extraKey }): [string, Violation] => [
    kind,
    extraKey === undefined ? { kind, field, pattern } : { kind, field: "", pattern: "other keys: not known arguments" },
  ]);
  return [...new Map(byKind).values()];
}
