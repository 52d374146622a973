// What `mistakes --json` prints. Keys may be added, never changed.
import type { Blame } from "../../core/outcome.js";
import type { Example, REPORT_VERSION, StatedFix } from "../../report/types.js";

/** A finding, as it is listed. It has the keys of `BeforeAfter` only under `--at`. */
export interface Mistake extends Partial<BeforeAfter> {
  pattern: string;
  kind: "failure" | "refusal" | "routine";
  blame: Blame;
  tools: string[];
  /** Of its commands, those in the most sessions first. */
  programs: string[];
  projects: string[];
  count: number;
  hidden: number;
  /** Null if the log names none. */
  conversations: number | null;
  sessions: number;
  from: string | null;
  to: string | null;
  failed: string | null;
  /** Where the call in `failed` is logged. */
  failedAt: LogPosition | null;
  worked: string | null;
  fix: StatedFix | null;
  /** The first of `adviceByProject`. */
  advice: string | null;
  adviceByProject: ProjectAdvice[];
  examples: Example[];
}

export type LogPosition = Pick<Example, "file" | "line">;

export interface MistakeList {
  version: typeof REPORT_VERSION;
  totals: { conversations: number; calls: number; hidden: number } & Record<Blame, number>;
  mistakes: Mistake[];
  warnings: string[];
}

export interface ProjectAdvice {
  /** Null for calls that have none. */
  project: string | null;
  advice: string;
  /** Of the project's sessions that used what the advice forbids, how many failed. */
  tested: { failed: number; sessions: number } | null;
}

export interface AffectedConversations {
  affected: number;
  conversations: number;
}

export interface BeforeAfter {
  before: AffectedConversations;
  after: AffectedConversations;
  adjustedP: number | null;
  change: "better" | "worse" | "unclear" | "few";
}
