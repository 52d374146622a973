import type { LogPosition } from "../core/call.js";
import type { Issue, Step } from "../core/diagnosis.js";
import type { Blame } from "../core/outcome.js";

// A failure as it is kept for findings and advice. Its secrets are masked, and its paths are relative to its
// project.

export interface FailedCall {
  /** The id of the rule that recognised it. */
  ruleId: string;
  blame: Blame;
  subject: string | undefined;
  /** The line or message that describes the failure. */
  text: string;
  /** The text is one line of a command's output, and not a whole message. */
  isLine: boolean;
  nextLine: string;
  /** The text with placeholders for the parts that vary, and a key that is the same for equal patterns. */
  pattern: string;
  patternKey: string;
  issues: Issue[];
  repeatedValues: string[];
  /** If the log names no conversations, each call is a session of its own. */
  session: string;
  project: string;
  time: number | undefined;
  place: LogPosition;
  failed: Action;
  /** The agent itself turned the command down, so the message is not from any of its programs. */
  neverRan: boolean;
  /** The failed step stands for the whole command line. */
  isWholeLine: boolean;
  retry?: SuccessfulRetry;
}

/** What the model asked for: either one step of a command, or a call of some other tool. */
export interface Action {
  tool: string;
  step: Step | undefined;
  /** The arguments other than the command. They are not masked until they are shown. */
  args: unknown;
  /** The folder in which it ran, and the file that it is about. */
  directory: string;
  path: string | undefined;
}

/** A similar action that came after a failure, and worked. */
export interface SuccessfulRetry {
  action: Action;
  /** The two actions, as a line of text each. */
  failed: string;
  worked: string;
  /** Different ways to say what changed, with the most exact first. It is empty if too much changed. */
  fixes: Fix[];
  /** Set if the fix is a single edit that names no operand, and so could fix other failures too. */
  reusableEdit: string | undefined;
  /** The words of the step, or the keys of the arguments, that the retry dropped and added. */
  removed: string[];
  added: string[];
}

/** What a retry changed. Two fixes with the same text are the same fix. */
export interface Fix {
  text: string;
  /** The same text without any value, for `--examples 0`. */
  withoutValues: string;
  /** The text gives the values themselves. */
  isExact?: boolean;
}

/** Says which finding a failure belongs to, and what that finding's heading is. */
export interface FindingKey {
  key: string;
  pattern: string;
  /** Whether the heading starts with the finding's programs. */
  namesProgram: boolean;
  /** This pattern says little, so it becomes the heading only if no other failure in the finding has a better one. */
  isVague?: boolean;
  /**
   * Set for a failure about one file. It joins this routine finding, unless the file fails in `standsAloneAt` sessions.
   */
  routine?: { file: string | undefined; key: string; pattern: string; standsAloneAt?: number };
}
