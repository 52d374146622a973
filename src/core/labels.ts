// A call's labels are the values that `--by`, `--where` and `--split` look at.

import { localDay, localWeek } from "../text/time.js";
import type { Call } from "./call.js";

/** Each log format fills in those of these that it knows. Any other label comes from a key of the user's own. */
export const BUILT_IN_LABELS = ["model", "project", "agent", "server"];

export function labelOf(call: Call, key: string): string | undefined {
  if (key === "conversation") return call.conversation;
  const logged = call.labels && Object.hasOwn(call.labels, key) ? call.labels[key] : undefined;
  if (logged !== undefined) return logged.normalize();
  if (key === "agent") return call.format;
  if (key === "project") return projectOf(call.directory)?.normalize();
  return undefined;
}

export function isPeriod(by: string | undefined): by is "day" | "week" {
  return by === "day" || by === "week";
}

/** Splits at the first equals sign, so `a=b=c` gives `a` and `b=c`. */
export function keyAndValue(text: string): [key: string, value: string] {
  const at = text.indexOf("=");
  return [text.slice(0, at), text.slice(at + 1)];
}

/** In a native line for a subagent's call, this key names the conversation that started the subagent. */
export const PARENT_LABEL = "parent_conversation";

/** A session is a conversation together with its subagents. Returns undefined if the log names no conversation. */
export function sessionOf(call: Call): string | undefined {
  return call.parent ?? call.labels?.[PARENT_LABEL] ?? call.conversation;
}

/**
 * The places where git worktrees are kept. Each pattern captures the name of the repository, and the first match
 * wins.
 */
const WORKTREES = [
  // shop/.worktrees/fix-login and shop/.claude/worktrees/fix-login
  /([^/]+)\/(?:\.worktrees|\.claude\/worktrees)(?:\/|$)/,
  // shop.worktrees/fix-login and shop-worktrees/fix-login
  /([^/]+)[.-]worktrees\/./,
  // .codex/worktrees/7f3a/shop
  /\.codex\/worktrees\/[^/]+\/([^/]+)/,
  // worktrees/shop/fix-login
  /(?:^|\/)worktrees\/([^/]+)\/./,
];

/** A project is named after the last folder of its path. A git worktree counts as part of its repository. */
export function projectOf(directory: string | undefined): string | undefined {
  if (directory === undefined) return undefined;
  const path = directory.replace(/[\\/]+/g, "/");
  const repositories = path.includes("worktrees") ? WORKTREES.map((pattern) => pattern.exec(path)?.[1]) : [];
  return repositories.find(Boolean) ?? path.split("/").findLast(Boolean);
}

/** The MCP server that a tool's name shows, as in `mcp__SERVER__tool`. */
export function serverOf(tool: string): string | undefined {
  return /^mcp__(.+?)__./.exec(tool)?.[1];
}

/** The value of `--by` for this call: a label, a day or a week. */
export function groupOf(call: Call, by: string | undefined): string | null {
  if (!isPeriod(by)) return (by && labelOf(call, by)) ?? null;
  if (call.time === undefined) return null;
  return by === "day" ? localDay(call.time) : localWeek(call.time);
}
