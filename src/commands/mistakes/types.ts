// What `mistakes --json` prints. Programs rely on it, so a key may be added here, but never changed.

import type { LogPosition } from "../../core/call.js";
import type { Blame } from "../../core/outcome.js";
import type { Example, REPORT_VERSION, StatedFix } from "../../report/types.js";

/** One finding in the list. It has the keys of `BeforeAfter` only under `--at`. */
export interface Mistake extends Partial<BeforeAfter> {
  pattern: string;
  kind: "failure" | "refusal" | "routine";
  blame: Blame;
  tools: string[];
  /** The programs of its commands, with those in the most sessions first. */
  programs: string[];
  projects: string[];
  count: number;
  hidden: number;
  /** This is null if the log names no conversations. */
  conversations: number | null;
  sessions: number;
  from: string | null;
  to: string | null;
  failed: string | null;
  /** Where the call in `failed` is logged. */
  failedAt: LogPosition | null;
  worked: string | null;
  fix: StatedFix | null;
  /** The first sentence in `adviceByProject`. */
  advice: string | null;
  adviceByProject: ProjectAdvice[];
  examples: Example[];
}

export interface MistakeList {
  version: typeof REPORT_VERSION;
  /** The projects of all the sessions that were read. */
  projects: string[];
  totals: { conversations: number; sessions: number; calls: number; hidden: number } & Record<Blame, number>;
  mistakes: Mistake[];
  warnings: string[];
}

export interface ProjectAdvice {
  /** This is null for calls that have no project. */
  project: string | null;
  advice: string;
  /** How many of the project's sessions used what the advice forbids, and how many of them failed. */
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
