// Commands that go on after their call was answered. Their exit, which a poll or a notice gives later, is that call's.

import type { Call } from "../../core/call.js";
import type { CallResult } from "../../core/outcome.js";
import { keepBothEnds } from "../../text/excerpt.js";
import { exited } from "./results.js";

/** What a later record says of a process. Without an exit code, it is still running. */
export interface ProcessUpdate {
  exit?: number | undefined;
  output?: string | undefined;
}

/** The result of a call whose process goes on. `handle` is the name by which later records speak of it. */
export function stillRunning(handle: string, output: string = ""): CallResult {
  return { outcome: "ok", message: output, running: handle };
}

/** A process that its agent stopped did not fail. */
export const STOPPED: ProcessUpdate = { exit: 0 };

export class BackgroundProcesses {
  private readonly byHandle = new Map<string, { call: Call; output: string }>();

  constructor(private readonly setResult: (call: Call, result: CallResult) => void) {}

  get anyRunning(): boolean {
    return this.byHandle.size > 0;
  }

  track(handle: string, call: Call, output: string): void {
    this.byHandle.set(handle, { call, output: keepBothEnds(output) });
  }

  /** Only the first exit counts: agents repeat it in every later poll. */
  update(handle: string | undefined, { exit, output = "" }: ProcessUpdate): void {
    const process = handle === undefined ? undefined : this.byHandle.get(handle);
    if (handle === undefined || !process) return;
    process.output = keepBothEnds(process.output + output);
    if (exit === undefined) return;
    this.byHandle.delete(handle);
    this.setResult(process.call, exited(exit, process.output));
  }
}

/** Reads the `<task-notification>` texts by which Claude Code and Qwen Code tell the model that a task has ended. */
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

/** The summary quotes the command first, which may speak of an exit code too. */
export function exitInSummary(summary: string = ""): string | undefined {
  return [...summary.matchAll(/exit code (-?\d+)/g)].at(-1)?.[1];
}

export function updateFromStatus(status: string | undefined, exit: string | undefined): ProcessUpdate {
  if (status === "failed") return { exit: Number(exit) || 1 };
  if (status === "completed") return { exit: Number(exit) || 0 };
  return status === "killed" || status === "stopped" || status === "cancelled" ? STOPPED : {};
}
