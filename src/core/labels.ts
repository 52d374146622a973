// A call's labels: what `--by`, `--where` and `--split` name.
import type { Call } from "./call.js";

/** Every format fills those that it knows. Any other label is a key of the user's own. */
export const BUILT_IN_LABELS = ["model", "project", "agent", "server"];

export function labelOf(call: Call, key: string): string | undefined {
  if (key === "conversation") return call.conversation;
  const label = call.labels && Object.hasOwn(call.labels, key) ? call.labels[key] : undefined;
  return label ?? (key === "agent" ? call.format : key === "project" ? projectOf(call.directory) : undefined);
}

export function isPeriod(by: string | undefined): by is "day" | "week" {
  return by === "day" || by === "week";
}

/** `a=b=c` as `a` and `b=c`. */
export function keyAndValue(text: string): [key: string, value: string] {
  const at = text.indexOf("=");
  return [text.slice(0, at), text.slice(at + 1)];
}

/** The label by which a native line says whose subagent made the call. */
export const PARENT_LABEL = "parent_conversation";

/** A session is a conversation with its subagents. Undefined if the log names no conversation. */
export function sessionOf(call: Call): string | undefined {
  return call.parent ?? call.labels?.[PARENT_LABEL] ?? call.conversation;
}

/** The last folder of a directory. A worktree belongs to its repository. */
export function projectOf(directory: string | undefined): string | undefined {
  const inWarp = directory && /[\\/]\.warp[\\/]worktrees[\\/]([^\\/]+)/.exec(directory)?.[1];
  const project = directory?.split(/[\\/](?:\.worktrees|\.claude[\\/]worktrees)(?:[\\/]|$)/)[0];
  return inWarp || project?.split(/[\\/]/).findLast(Boolean);
}

/** The MCP server that a tool's name shows, as in `mcp__SERVER__tool`. */
export function serverOf(tool: string): string | undefined {
  return /^mcp__(.+?)__./.exec(tool)?.[1];
}
