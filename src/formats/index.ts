import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { UserError } from "../model/user-error.js";
import { claude } from "./claude.js";
import { codex } from "./codex.js";
import type { Format } from "./format.js";
import { gemini } from "./gemini.js";
import { mcp } from "./mcp.js";
import { messages } from "./messages/messages.js";
import { native } from "./native/native.js";
import { otlp } from "./otlp/otlp.js";

/** In the order they are tried. `messages` comes after the formats that hold messages too. */
const formats: Format[] = [native, claude, codex, gemini, messages, mcp, otlp];

export const FORMAT_NAMES = formats.map(({ name }) => name);

/** The one that `--from` names, or all. */
export function formatsFor(from: string | undefined): Format[] {
  const found = formats.filter(({ name }) => name === (from ?? name));
  if (found.length === 0) throw new UserError(`--from needs one of ${FORMAT_NAMES.join(", ")}; got "${from}".`);
  return found;
}

/** The coding agents' log folders that exist on this machine. */
export function localFolders(env: NodeJS.ProcessEnv): string[] {
  const folders = formats.flatMap(({ homes }) => homes?.(env.HOME || homedir(), env) ?? []);
  return [...new Set(folders)].filter((folder) => existsSync(folder));
}
