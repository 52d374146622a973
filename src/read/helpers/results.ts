import type { CallResult, Outcome } from "../../core/outcome.js";
import { shorten } from "../../text/excerpt.js";
import { readsLikeValidator } from "../../text/validator-text.js";

// Builds the result of a call from what its log says about it.

/** A result that is known to have succeeded. */
export function succeeded(text: string): CallResult {
  return { outcome: "ok", message: text };
}

/** A result that the log does not mark as failed. That proves nothing, so the text rule will judge it. */
export function unflaggedResult(text: string): CallResult {
  return { outcome: "ok", message: text, isUnflagged: true };
}

export function failedAs(outcome: "args" | "error", text: string): CallResult {
  return { outcome, message: text };
}

/** A result that is known to have failed. Its wording decides whether the arguments were rejected. */
export function failedWith(text: string): CallResult {
  return failedAs(readsLikeValidator(text) ? "args" : "error", text);
}

/** Some exporters keep only text, and write an exit code as `"2"`. */
export function toExitCode(value: unknown): number | undefined {
  if (typeof value === "number") return value;
  return typeof value === "string" && /^-?\d+$/.test(value) ? Number(value) : undefined;
}

/** A command that ran to its end. */
export function exited(exit: number, output: string): CallResult {
  return exit === 0 ? succeeded(output) : { outcome: "useful", exit, message: output };
}

const EXIT_LINE = /^Exit code (-?\d+)(?:\r?\n|$)/;

/** Claude Code and native lines give a command's exit code in the first line of its message. */
export function withExitCode(result: CallResult): CallResult {
  const [line, exit] = EXIT_LINE.exec(result.message ?? "") ?? [];
  return line ? { ...result, exit: Number(exit), message: result.message?.slice(line.length) } : result;
}

/** A call that the user, a hook or a permission rule refused with these words. */
export function denied(text: string = ""): CallResult {
  return { outcome: "denied", message: text };
}

/** A result in a form that the reader does not know. Its call has no result, and is counted as unread. */
export function notUnderstood(what: string): CallResult {
  return { outcome: "noResult", message: shorten(what, 60) };
}

/** Fixed messages, each of which decides an outcome. The first that matches wins. */
export type Markers = [Outcome, RegExp][];

export function resultByMarkers(markers: Markers, text: string): CallResult | undefined {
  const [outcome] = markers.find(([, marker]) => marker.test(text)) ?? [];
  if (outcome === undefined) return undefined;
  return outcome === "error" ? failedWith(text) : { outcome, message: text };
}
