// Turns the paths that the user gave into the list of files to read.

import { existsSync, readdirSync, realpathSync, type Stats, statSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { UserError } from "../../core/user-error.js";
import { regex } from "../../text/regex.js";
import { alphabetical } from "../../text/words.js";

export const STDIN = "-";

/** Matches what log rotation adds to a name, as in `calls.jsonl.1` or `calls.jsonl-2026-11-21`. */
const ROTATED = /(?:[.-]\d[\d_.T-]*)?/;

/**
 * The files that we read in a folder. We cannot read `.zst` or `.eval` files, but we pick them up so that we can say
 * so.
 */
const LOG_NAME = regex("i")`\.(?:jsonl|ndjson|json|traj|eval)${ROTATED}(?:\.gz|\.zst)?$`;
/**
 * We read such a file only if the user names it. In a folder it is often a copy of another, as `error.log` is of
 * `combined.log`.
 */
const MAYBE_LOG_NAME = regex("i")`\.(?:csv|tsv|log|txt)${ROTATED}(?:\.gz)?$`;

export interface LogFile {
  path: string;
  /** The same for every path that leads to this file. */
  realPath: string;
  /** A pipe has no size. It can be read only once, and only from its start. */
  size: number | undefined;
  /** We found the file in a folder, so it is no error if it is not a log. */
  inFolder: boolean;
  /** Why it cannot be opened, if that is known already. */
  unreachable?: string;
}

export interface FoundFiles {
  files: LogFile[];
  /** The CSV and text files in the folders. They are not counted, but they may hold calls. */
  others: LogFile[];
}

export function findFiles(paths: readonly string[]): FoundFiles {
  const found = paths.map((path) => {
    try {
      return filesAt(path);
    } catch (error) {
      throw toReadError(path, error);
    }
  });
  return { files: found.flatMap(({ files }) => files), others: found.flatMap(({ others }) => others) };
}

function filesAt(path: string): FoundFiles {
  const stats = path === STDIN ? undefined : statSync(path);
  if (stats?.isDirectory()) return searchFolder(path);
  const file = stats?.isFile()
    ? { path, realPath: realpathSync.native(path), size: stats.size, inFolder: false }
    : { path, realPath: path, size: undefined, inFolder: false };
  return { files: [file], others: [] };
}

/**
 * We follow links, but visit each folder only once, so that a loop of links ends.
 */
function searchFolder(root: string): FoundFiles {
  const seen = new Set([realpathSync.native(root)]);
  const files: LogFile[] = [];
  const others: LogFile[] = [];
  const search = (folder: string): void => {
    for (const name of readdirSync(folder).sort(alphabetical)) {
      const path = join(folder, name);
      const stats = statUnlessDangling(path);

      // A broken link without an extension may have led to a folder of logs, so we report that too.
      if (!stats && (LOG_NAME.test(name) || !name.includes("."))) files.push(unreachable(path));
      if (!stats?.isDirectory() && !(stats?.isFile() && (LOG_NAME.test(name) || MAYBE_LOG_NAME.test(name)))) continue;
      const realPath = realpathSync.native(path);
      if (stats.isDirectory() && seen.has(realPath)) continue;
      seen.add(realPath);
      if (stats.isDirectory()) search(path);
      else (LOG_NAME.test(name) ? files : others).push({ path, realPath, size: stats.size, inFolder: true });
    }
  };
  search(root);
  return { files: files.sort((a, b) => alphabetical(a.path, b.path)), others };
}

function unreachable(path: string): LogFile {
  const why = path.includes("\ufffd") ? "its name is not UTF-8" : "it is a link that leads nowhere";
  return { path, realPath: path, size: 0, inFolder: true, unreachable: `it cannot be opened, since ${why}` };
}

function statUnlessDangling(path: string): Stats | undefined {
  try {
    return statSync(path);
  } catch (error) {
    if (["ENOENT", "ELOOP", "ENOTDIR"].includes((error as NodeJS.ErrnoException).code ?? "")) return undefined;
    throw error;
  }
}

/** Returns the existing paths that match the pattern. A `*` matches any part of one name. */
export function expandPattern(pattern: string): string[] {
  if (!pattern.includes("*")) return existsSync(pattern) ? [pattern] : [];
  const [start = "", end] = basename(pattern).split("*");
  const fits = (name: string): boolean =>
    end === undefined ? name === start : name.startsWith(start) && name.endsWith(end);
  const folders = expandPattern(dirname(pattern)).filter((folder) => statUnlessDangling(folder)?.isDirectory());
  const matchesIn = (folder: string): string[] =>
    readdirSync(folder)
      .filter(fits)
      .sort(alphabetical)
      .map((name) => join(folder, name));
  return folders.flatMap(matchesIn).filter((path) => existsSync(path));
}

export function displayName(path: string): string {
  return path === STDIN ? "<stdin>" : path;
}

/**
 * Turns an error from the file system or from zlib into a message for the user. Any other error is returned as it is.
 */
export function toReadError(given: string, error: unknown): unknown {
  const { code, syscall, message, path = displayName(given) } = error as NodeJS.ErrnoException;
  if (code?.startsWith("Z_")) {
    return new UserError(
      `${path}: the gzip data is cut off or damaged (${message}).`,
      "It may still be being written. To count what is there, pipe it in: gzip -dc FILE | first-try",
    );
  }
  if (code === "ENOENT" || code === "ENOTDIR") {
    return new UserError(`${path}: no such file or folder.`, "Check the path, or give - to read stdin.");
  }
  if (code === "EACCES" || code === "EPERM") {
    return new UserError(`${path}: permission denied.`, "Make it readable, or name only the files that are.");
  }
  return syscall ? new UserError(`${path}: cannot be read (${message}).`, "Check the path and try again.") : error;
}
