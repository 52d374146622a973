// Paths as given -> the files to read, in order.
import { existsSync, readdirSync, realpathSync, type Stats, statSync } from "node:fs";
import { join, sep } from "node:path";
import { UserError } from "../model/user-error.js";
import { alphabetical } from "../text/words.js";

export const STDIN = "-";

/** `.zst` cannot be read. It is found so that it is reported, since Codex compresses its idle sessions. */
const LOG_NAME = /\.(jsonl|ndjson|json|traj)(\.gz|\.zst)?$/i;

export interface LogFile {
  path: string;
  /** The same for every path that leads to this file. */
  realPath: string;
  /** Undefined for a pipe, which can be read only once and only from its start. */
  size: number | undefined;
  /** A file that the user did not name may be passed over. */
  inFolder: boolean;
}

export function findFiles(paths: readonly string[]): LogFile[] {
  return paths.flatMap((path) => {
    const pipe = { path, realPath: path, size: undefined, inFolder: false };
    if (path === STDIN) return [pipe];
    try {
      const stats = statSync(path);
      if (stats.isDirectory()) return search(path, new Set()).sort((a, b) => alphabetical(a.path, b.path));
      return [stats.isFile() ? { ...pipe, realPath: realpathSync.native(path), size: stats.size } : pipe];
    } catch (error) {
      throw cannotRead(path, error);
    }
  });
}

/** Follows links, and visits each folder and file once, so a link loop ends and a linked file is not counted twice. */
function search(folder: string, seen: Set<string>): LogFile[] {
  seen.add(realpathSync.native(folder));
  return readdirSync(folder)
    .sort(alphabetical)
    .flatMap((name) => {
      const path = join(folder, name);
      const stats = statUnlessDangling(path);
      if (!stats?.isDirectory() && !(stats?.isFile() && LOG_NAME.test(name))) return [];
      const realPath = realpathSync.native(path);
      if (seen.has(realPath)) return [];
      seen.add(realPath);
      return stats.isDirectory() ? search(path, seen) : [{ path, realPath, size: stats.size, inFolder: true }];
    });
}

function statUnlessDangling(path: string): Stats | undefined {
  try {
    return statSync(path);
  } catch (error) {
    if (["ENOENT", "ELOOP"].includes((error as NodeJS.ErrnoException).code ?? "")) return undefined;
    throw error;
  }
}

export function foldersIn(folder: string): string[] {
  const names = existsSync(folder) ? readdirSync(folder) : [];
  return names.sort(alphabetical).map((name) => join(folder, name));
}

export function displayName(path: string): string {
  return path === STDIN ? "<stdin>" : path;
}

/** Words an error of the system or of zlib. Any other error is returned as it is. */
export function cannotRead(given: string, error: unknown): unknown {
  const { code, syscall, message, path = displayName(given) } = error as NodeJS.ErrnoException;
  if (code?.startsWith("Z_")) {
    return new UserError(
      `${path}: the gzip data is cut off or damaged (${message}).`,
      "It may still be being written. To count what is there, pipe it in: gzip -dc FILE | first-try",
    );
  }
  if (code === "ENOENT" || code === "ENOTDIR") {
    const hint = /[.*]/.test(path) || path.includes(sep) ? "" : " The commands are explain, compare and export.";
    return new UserError(`${path}: no such file or folder.`, `Check the path, or give - to read stdin.${hint}`);
  }
  if (code === "EACCES" || code === "EPERM") {
    return new UserError(`${path}: permission denied.`, "Make it readable, or name only the files that are.");
  }
  return syscall ? new UserError(`${path}: cannot be read (${message}).`, "Check the path and try again.") : error;
}
