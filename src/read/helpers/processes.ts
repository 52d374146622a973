// Commands that go on after their call was answered. Their exit, which a poll or a notice gives later, is that call's.

import type { Call, Result } from "../../core/call.js";
import { bothEnds } from "../../text/excerpt.js";
import { exited } from "./results.js";

/** What a later record says of a process. Without an exit code, it is still running. */
export interface News {
  exit?: number | undefined;
  output?: string | undefined;
}

/** The result of a call whose process goes on. `handle` is the name by which later records speak of it. */
export function running(handle: string, output: string = ""): Result {
  return { outcome: "ok", message: output, running: handle };
}

/** A process that its agent stopped did not fail. */
export const STOPPED: News = { exit: 0 };

export class Processes {
  private readonly byHandle = new Map<string, { call: Call; output: string }>();

  constructor(private readonly settle: (call: Call, result: Result) => void) {}

  get anyRunning(): boolean {
    return this.byHandle.size > 0;
  }

  follow(handle: string, call: Call, output: string): void {
    this.byHandle.set(handle, { call, output: bothEnds(output) });
  }

  /** Only the first exit counts: agents repeat it in every later poll. */
  hear(handle: string | undefined, { exit, output = "" }: News): void {
    const process = handle === undefined ? undefined : this.byHandle.get(handle);
    if (handle === undefined || !process) return;
    process.output = bothEnds(process.output + output);
    if (exit === undefined) return;
    this.byHandle.delete(handle);
    this.settle(process.call, exited(exit, process.output));
  }
}

/** Reads the `<task-notification>` texts by which Claude Code and Qwen Code tell the model that a task has ended. */
export function hearNotifications(processes: Processes, text: string): void {
  for (const notice of text.split("<task-notification>").slice(1)) {
    const tag = (name: string): string | undefined => taggedIn(notice, name);
    processes.hear(tag("task-id"), taskNews(tag("status"), tag("exit-code") ?? exitInSummary(tag("summary"))));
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

export function taskNews(status: string | undefined, exit: string | undefined): News {
  if (status === "failed") return { exit: Number(exit) || 1 };
  if (status === "completed") return { exit: Number(exit) || 0 };
  return status === "killed" || status === "stopped" || status === "cancelled" ? STOPPED : {};
}
