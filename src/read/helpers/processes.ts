// Tracks commands that keep running after their call has been answered. When a later poll or notice gives the exit
// code, it becomes the result of the call that started the command.

import type { Call } from "../../core/call.js";
import type { CallResult } from "../../core/outcome.js";
import { keepBothEnds } from "../../text/excerpt.js";
import { exited } from "./results.js";

/** What a later record says about a process. If it has no exit code, the process is still running. */
export interface ProcessUpdate {
  exit?: number | undefined;
  output?: string | undefined;
}

/** The result of a call whose process is still running. `handle` is the id that later records use for the process. */
export function stillRunning(handle: string, output: string = ""): CallResult {
  return { outcome: "ok", message: output, running: handle };
}

/** If the agent itself stopped a process, that is not a failure. */
const STOPPED: ProcessUpdate = { exit: 0 };

export class BackgroundProcesses {
  private readonly byHandle = new Map<string, { call: Call; output: string }>();

  constructor(private readonly setResult: (call: Call, result: CallResult) => void) {}

  get anyRunning(): boolean {
    return this.byHandle.size > 0;
  }

  track(handle: string, call: Call, output: string): void {
    this.byHandle.set(handle, { call, output: keepBothEnds(output) });
  }

  /** Only the first exit code counts, because agents repeat it in every later poll. */
  update(handle: string | undefined, { exit, output = "" }: ProcessUpdate): void {
    const process = handle === undefined ? undefined : this.byHandle.get(handle);
    if (handle === undefined || !process) return;
    process.output = keepBothEnds(process.output + output);
    if (exit === undefined) return;
    this.byHandle.delete(handle);
    this.setResult(process.call, exited(exit, process.output));
  }
}

/**
 * Reads the `<task-notification>` texts with which Claude Code and Qwen Code tell the model that a background task has
 * ended.
 */
export function readTaskNotifications(processes: BackgroundProcesses, text: string): void {
  for (const notice of text.split("<task-notification>").slice(1)) {
    const tag = (name: string): string | undefined => taggedIn(notice, name);
    processes.update(
      tag("task-id"),
      updateFromStatus(tag("status"), tag("exit-code") ?? exitInSummary(tag("summary"))),
    );
  }
}

/** The text between `<name>` and `</name>`. */
export function taggedIn(text: string, name: string): string | undefined {
  const start = text.indexOf(`<${name}>`);
  const end = text.indexOf(`</${name}>`, start);
  return start < 0 || end < 0 ? undefined : text.slice(start + name.length + 2, end).trim();
}

/** We take the last exit code in the summary, because it starts by quoting the command, which may mention one too. */
export function exitInSummary(summary: string = ""): string | undefined {
  return [...summary.matchAll(/exit code (-?\d+)/g)].at(-1)?.[1];
}

export function updateFromStatus(status: string | undefined, exit: string | undefined): ProcessUpdate {
  if (status === "failed") return { exit: Number(exit) || 1 };
  if (status === "completed") return { exit: Number(exit) || 0 };
  return status === "killed" || status === "stopped" || status === "cancelled" ? STOPPED : {};
}
