// Checks each first try against its tool's schema. What a server tolerates is known only at the end, so calls are not
// judged here: those that are wrong in the same way are counted together, which keeps memory flat.

import type { Checked } from "../diagnose/schemas/check.js";
import { check } from "../diagnose/schemas/check.js";
import type { Schema } from "../diagnose/schemas/schema.js";
import type { Violation } from "../diagnose/schemas/violations.js";
import type { Call, Role } from "../model/call.js";
import { countedFailure } from "../model/call.js";
import type { Options } from "../model/options.js";
import type { Needs } from "../model/plan.js";
import { own, shorten } from "../text/excerpt.js";
import { asText, shallow } from "../text/json.js";
import type { Collector } from "./collector.js";
import { ListedSchemas } from "./listed.js";

/** First tries with the same outcome and the same violations. */
export interface Alike {
  outcome: "success" | "args" | "other";
  /** The kinds of violation that the old schema finds. Undefined without one. */
  was: string[] | undefined;
  now: Violation[];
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
}

/** For each tool. Past it, further values and keys are left out, and the counts of calls stay right. */
export const MAX_KEPT = 1000;
const MAX_VALUE = 100;

export class Replay implements Collector {
  readonly needs: Needs = { args: "all", schemas: true };
  readonly tools = new Map<string, Replayed>();
  readonly listed = new ListedSchemas();
  /** Every tool that was asked for, whether or not the call counts. */
  readonly called = new Set<string>();

  /** Without `given`, the log's own schemas are the ones checked. */
  constructor(
    readonly given: Map<string, Schema> | undefined,
    readonly options: Pick<Options, "lenient" | "failOnRegression">,
  ) {}

  add(call: Call, role: Role): void {
    const old = this.listed.of(call);
    if (role !== "filtered") this.called.add(call.tool);
    if (role !== "first" && role !== "retry") return;
    const tool = this.toolOf(call.tool);
    const failure = countedFailure(call.result, this.options.lenient);
    const schema = this.given ? this.given.get(listedName(call.tool, this.given)) : old;
    tool.calls++;
    tool.everSucceeded ||= !failure;
    if (role === "retry") return;
    tool.firstTries++;
    if (!failure) tool.successes++;
    const checked = schema && check(call, schema, old);
    if (checked) keep(tool, checked, failure === undefined ? "success" : failure === "args" ? "args" : "other");
    else tool.unchecked++;
  }

  private toolOf(name: string): Replayed {
    const known = this.tools.get(name);
    if (known) return known;
    const counts = { calls: 0, firstTries: 0, successes: 0, unchecked: 0 };
    const tool = { ...counts, everSucceeded: false, alike: new Map(), undeclared: new Map() };
    this.tools.set(own(name), tool);
    return tool;
  }
}

/** An agent calls a server's tool `x` as `mcp__SERVER__x`. */
export function listedName(tool: string, listed: { has(name: string): boolean }): string {
  return listed.has(tool) ? tool : tool.replace(/^mcp__.+?__/, "");
}

function keep({ alike, undeclared }: Replayed, checked: Checked, outcome: Alike["outcome"]): void {
  for (const key of checked.undeclared) {
    if (undeclared.has(key) || undeclared.size < MAX_KEPT) undeclared.set(key, (undeclared.get(key) ?? 0) + 1);
  }
  const was = checked.was?.map(({ kind }) => kind);
  const exact = JSON.stringify({ outcome, was, now: checked.now.map(withShortValue) });
  const hasRoom = alike.has(exact) || alike.size < MAX_KEPT;
  const key = hasRoom ? exact : JSON.stringify({ outcome, was: was && [...new Set(was)], now: vague(checked.now) });
  const calls: Alike = alike.get(key) ?? { ...JSON.parse(key), count: 0 };
  calls.count++;
  alike.set(key, calls);
}

function withShortValue(violation: Violation): Violation {
  const value = shallow(violation.value);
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
