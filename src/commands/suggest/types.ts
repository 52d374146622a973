import type { LogPosition } from "../../core/call.js";
import type { Example, REPORT_VERSION } from "../../report/types.js";

// What `suggest --json` prints. Programs rely on it, so a key may be added here, but never changed.

export type FormName =
  "name" | "type" | "empty" | "relative" | "value" | "limit" | "missing" | "sent" | "ignored" | "tool";

export interface Suggestion {
  tool: string;
  /** A path such as `files[].path`. It is null if the tool itself does not exist. */
  argument: string | null;
  form: FormName;
  /**
   * The tool's name for the argument, the types that were sent, the words that were guessed or the nearest real tool.
   */
  detail: string[];
  /** What the calls did, such as "`path` was a list". */
  finding: string;
  /** What to change, in one sentence. */
  text: string;
  /** The commonest error of those calls. It is null if they did not fail. */
  cause: string | null;
  /** The calls with that form, retries included. `worked` is null if the log cannot tell. */
  failed: number;
  worked: number | null;
  /** How many of the failures were followed by a retry that worked without that form. */
  recovered: number;
  /** An occasion is a session or, where the log has none, a first try with its retries. */
  occasions: number;
  models: string[];
  /** The failed first tries that the change could save, at most. */
  saves: number;
  /** The argument's value in one call that failed, and in its retry that worked. */
  sent: unknown;
  retried: unknown;
  /** The same two calls as text, which can also say that an argument was left out. */
  pair: (LogPosition & { sent: string; worked: string | null }) | null;
  examples: Example[];
}

export interface ToolAtBest {
  tool: string;
  firstTries: number;
  successes: number;
  /** The successes that the tool could have with all its suggestions. It is null for a tool that does not exist. */
  atBest: number | null;
  /** The tool had too many failures to keep, so these counts are of its earlier calls only. */
  isPartial: boolean;
}

export interface SuggestionList {
  version: typeof REPORT_VERSION;
  /** The suggestion that saves the most first tries comes first. */
  suggestions: Suggestion[];
  tools: ToolAtBest[];
  warnings: string[];
}
