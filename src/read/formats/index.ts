// The list of log formats.

import { homedir } from "node:os";
import { basename } from "node:path";
import type { Call } from "../../core/call.js";
import type { ReadOptions } from "../../core/options/read-options.js";
import { UserError } from "../../core/user-error.js";
import type { LogFormat } from "../format.js";
import { atif } from "./atif.js";
import { claude } from "./claude.js";
import { codex } from "./codex/codex.js";
import { copilot } from "./copilot.js";
import { gemini } from "./gemini.js";
import { langfuse } from "./langfuse.js";
import { mcp } from "./mcp.js";
import { messages } from "./messages/messages.js";
import { native } from "./native/native.js";
import { opencode } from "./opencode/opencode.js";
import { otlp } from "./otlp/otlp.js";
import { pi } from "./pi.js";
import { qwen } from "./qwen.js";

/** They are tried in this order. `messages` is last, because other formats contain messages too. */
const FORMATS: LogFormat[] = [
  native,
  qwen,
  claude,
  codex,
  gemini,
  pi,
  opencode,
  copilot,
  atif,
  langfuse,
  mcp,
  otlp,
  messages,
];

export const FORMAT_NAMES = FORMATS.map(({ name }) => name);

/** Returns the format that `--from` names, or all of them. */
export function formatsFor({ from }: ReadOptions): LogFormat[] {
  const found = FORMATS.filter(({ name }) => name === (from ?? name));
  if (found.length === 0) throw new UserError(`--from needs one of ${FORMAT_NAMES.join(", ")}; got "${from}".`);
  return found;
}

/** Where the coding agents keep their logs. */
export function localLogFolders(env: NodeJS.ProcessEnv): string[] {
  const home = env.HOME || homedir();
  const paths = FORMATS.flatMap(({ logFolders }) => logFolders?.(home, env) ?? []);
  // A path may start with `~` if it comes from a variable that was set in a settings file, where no shell expanded it.
  return [...new Set(paths.map((path) => path.replace(/^~(?=[\\/])/, () => home)))];
}

/** Returns the format that keeps its sessions in a database with this file name, if there is one. */
export function formatOfDatabase(path: string): LogFormat | undefined {
  return FORMATS.find(({ database }) => database?.name.test(basename(path)));
}

export function isAgentsOtherFile(path: string): boolean {
  return FORMATS.some(({ otherFiles }) => otherFiles?.test(path));
}

/** Whether the call's tool is part of a coding agent. A line that `export` wrote names that agent in a label. */
export function isBuiltInCall({ isBuiltIn, tool, labels }: Call): boolean {
  if (isBuiltIn !== undefined || labels?.agent === undefined) return isBuiltIn ?? false;
  return FORMATS.find(({ name }) => name === labels.agent)?.isBuiltIn?.(tool, labels.server) ?? false;
}

/** The names of the coding agents that wrote these logs. */
export function agentsOf(sources: { format: string }[]): string[] {
  const formats = sources.map(({ format }) => format);
  return FORMATS.flatMap(({ name, agentName }) => (agentName && formats.includes(name) ? agentName : []));
}
