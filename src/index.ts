// The library. It never prints or exits. Where the command would exit with 2, it throws an error.

import { compareReports } from "./commands/compare/result.js";
import type { Comparison } from "./commands/compare/types.js";
import { findMistakes } from "./commands/mistakes/run.js";
import type { MistakeList } from "./commands/mistakes/types.js";
import type { Forecast } from "./commands/replay/types.js";
import { withoutSecrets } from "./commands/shared/mask-result.js";
import { findSuggestions } from "./commands/suggest/run.js";
import type { SuggestionList } from "./commands/suggest/types.js";
import { analyzeLogs } from "./commands/table/run.js";
import { parseLibraryOptions } from "./core/options/options.js";
import type { AnalyzeOptions, GateOptions } from "./core/options/types.js";
import type { Blame } from "./core/outcome.js";
import { checkGate } from "./report/gate.js";
import { readReport } from "./report/schema.js";
import type { Gate, Report } from "./report/types.js";
import type { LogInput } from "./scan/input.js";
import { toJsonValue } from "./text/json-value.js";

export type { AnalyzeOptions, Comparison, Forecast, Gate, GateOptions, MistakeList, Report, SuggestionList };

/** One call, as a line of a native log holds it. Other keys are labels. */
export interface NativeRecord {
  tool: string;
  ok: boolean;
  /** 0 for a first try, above 0 for a retry. */
  retry?: number | null;
  args_ok?: boolean | null;
  err?: unknown;
  args?: unknown;
  useful?: boolean | null;
  blame?: Blame | null;
  hidden?: boolean | null;
  turn?: number | string | null;
  conversation?: string | number | null;
  ts?: string | number | Date | null;
  model?: string | null;
}

/** Paths of files and folders, or values in any format: native records, or what a framework returns. */
export type Input = string | readonly string[] | Iterable<unknown> | AsyncIterable<unknown> | object;

export type CompareOptions = Pick<AnalyzeOptions, "minSamples" | "tool"> & { failOnRegression?: boolean };
export type MistakesOptions = AnalyzeOptions & { at?: AnalyzeOptions["since"] };
/** `schema` is a path, or the list of tools itself. */
export type SuggestOptions = AnalyzeOptions & { schema?: string | object };
export type ReplayOptions = SuggestOptions & { failOnRegression?: boolean };

/** A result always has a gate if the caller asked for one. */
type Gated<Result extends { gate: unknown }> = Result & { gate: NonNullable<Result["gate"]> };
type WithMinRate = { minRate: NonNullable<GateOptions["minRate"]> };

/** What `first-try --json` prints. */
export function analyze(input: Input, options: AnalyzeOptions & WithMinRate): Promise<Gated<Report>>;
export function analyze(input: Input, options?: AnalyzeOptions): Promise<Report>;
export async function analyze(input: Input, options: AnalyzeOptions = {}): Promise<Report> {
  const checked = parseLibraryOptions(options);
  return withoutSecrets(await analyzeLogs(toLogInput(input), checked), checked.examples === 0);
}

/**
 * What `first-try compare --json` prints. If `minSamples` is not given, the larger of the two reports' values is used.
 */
export function compare(
  before: Report,
  after: Report,
  options: CompareOptions & { failOnRegression: true },
): Gated<Comparison>;
export function compare(before: Report, after: Report, options?: CompareOptions): Comparison;
export function compare(before: Report, after: Report, options: CompareOptions = {}): Comparison {
  const [was, now] = [readReport(before, "before"), readReport(after, "after")];
  const minSamples = Math.max(was.rule.minSamples, now.rule.minSamples);
  return withoutSecrets(
    compareReports(was, now, parseLibraryOptions({ minSamples, ...options }, ["failOnRegression"])),
  );
}

/**
 * Checks a report against these thresholds, and returns what its `gate` key would hold. Returns null if none is given.
 */
export function gate(report: Report, options: GateOptions & WithMinRate): Gate;
export function gate(report: Report, options: GateOptions): Gate | null;
export function gate(report: Report, options: GateOptions): Gate | null {
  return checkGate(readReport(report, "report"), parseLibraryOptions(options));
}

/** What `first-try mistakes --json` prints. */
export async function mistakes(input: Input, options: MistakesOptions = {}): Promise<MistakeList> {
  const checked = parseLibraryOptions(options, ["at"]);
  return withoutSecrets((await findMistakes(toLogInput(input), checked)).list, checked.examples === 0);
}

/** What `first-try suggest --json` prints. */
export async function suggest(input: Input, { schema, ...options }: SuggestOptions = {}): Promise<SuggestionList> {
  const [path, list] = typeof schema === "object" ? [undefined, schema] : [schema, undefined];
  const checked = parseLibraryOptions({ ...options, schema: path }, ["schema"]);
  return withoutSecrets((await findSuggestions(toLogInput(input), checked, list)).list, checked.examples === 0);
}

/** What `first-try replay --json` prints. */
export function replay(input: Input, options: ReplayOptions & { failOnRegression: true }): Promise<Gated<Forecast>>;
export function replay(input: Input, options?: ReplayOptions): Promise<Forecast>;
export async function replay(input: Input, { schema, ...options }: ReplayOptions = {}): Promise<Forecast> {
  const [path, list] = typeof schema === "object" ? [undefined, schema] : [schema, undefined];
  const checked = parseLibraryOptions({ ...options, schema: path }, ["schema", "failOnRegression"]);
  // This is loaded on demand, because Ajv takes longer to load than all the rest together.
  const { replayLogs } = await import("./commands/replay/run.js");
  return withoutSecrets((await replayLogs(toLogInput(input), checked, list)).forecast, checked.examples === 0);
}

function toLogInput(input: Input): LogInput {
  const list: unknown = typeof input === "string" ? [input] : input;
  if (Array.isArray(list) && list.every((item) => typeof item === "string")) return { paths: list, host: process };
  return { paths: [], records: plainValues(input), host: process };
}

async function* plainValues(input: Input): AsyncIterable<unknown> {
  const isMany = Symbol.iterator in Object(input) || Symbol.asyncIterator in Object(input);
  for await (const value of isMany ? (input as Iterable<unknown>) : [input]) yield toJsonValue(value);
}
