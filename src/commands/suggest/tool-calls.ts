import type { FlatArguments } from "../../core/argument-paths.js";
import type { LogPosition } from "../../core/call.js";
import type { Counts } from "../../core/counts.js";
import type { Diagnosis } from "../../core/diagnosis.js";
import type { ToolOnServer } from "../../core/tool-names.js";
import type { Example } from "../../report/types.js";
import type { WorkedCounts } from "./worked-counts.js";

// What `suggest` remembers of one tool: its failures in full, and only counts of its successes.

export interface ToolCalls extends ToolOnServer, Counts {
  worked: WorkedCounts;
  /** The calls that failed, retries included. Failures of the environment are left out. */
  failures: ToolFailure[];
  /** For each key that the schema lacks, the successful calls that sent it. */
  undeclared: Map<string, UndeclaredKey>;
  schema: unknown;
  /** We ran out of room for failures, and have ignored the tool's calls since. */
  isPartial: boolean;
}

/** A call's arguments. Their secrets are not masked yet. */
export interface SentArguments extends FlatArguments {
  whole: Record<string, unknown>;
}

export interface ToolFailure {
  /** This is undefined if the log lacks the arguments. */
  args: SentArguments | undefined;
  diagnosis: Diagnosis;
  example: Example;
  isFirstTry: boolean;
  occasion: string;
  model: string | undefined;
  /** The arguments of the retry that came next, whether it worked or not, and the key of its cause if it failed. */
  next?: SentArguments | undefined;
  nextCause?: string | undefined;
  /** A first try and all its retries share this object. */
  chain: RetryChain;
}

export interface RetryChain {
  number: number;
  /** The arguments of the retry that worked in the end. */
  worked?: SentArguments | undefined;
}

export interface UndeclaredKey {
  count: number;
  occasions: Set<string>;
  models: Set<string>;
  first: LogPosition & { args: SentArguments };
}

export function occasionsIn(failures: ToolFailure[]): number {
  return new Set(failures.map(({ occasion }) => occasion)).size;
}

/** With fewer occasions than this, most findings were a user's own data, such as a flight that was full. */
export const MIN_OCCASIONS = 3;
/** Without the arguments we cannot check a message against its call, so we ask for more. */
const MIN_OCCASIONS_WITHOUT_ARGUMENTS = 5;

export function areEnough(failures: ToolFailure[]): boolean {
  const logged = failures.filter(({ args }) => args);
  return occasionsIn(logged) >= MIN_OCCASIONS || occasionsIn(failures) >= MIN_OCCASIONS_WITHOUT_ARGUMENTS;
}
