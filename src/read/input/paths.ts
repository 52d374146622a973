// Paths as given -> the files to read, in order.
import { existsSync, readdirSync, realpathSync, type Stats, statSync } from "node:fs";
import { basename, dirname, join, sep } from "node:path";
import { UserError } from "../../core/user-error.js";
import { alphabetical } from "../../text/words.js";

export const STDIN = "-";

/** `.zst` and `.eval` cannot be read. They are found so that they are reported. */
const LOG_NAME = /\.(jsonl|ndjson|json|traj|eval)(\.gz|\.zst)?$/i;
/** Read if they are named, but most such files in a folder are no logs. */
const MAYBE_LOG_NAME = /\.(csv|tsv|log|txt)(\.gz)?$/i;

export interface LogFile {
  path: string;
  /** The same for every path that leads to this file. */
  realPath: string;
  /** Undefined for a pipe, which can be read only once and only from its start. */
  size: number | undefined;
  /** A file that the user did not name may be passed over. */
  inFolder: boolean;
  /** Why it cannot be opened, if that is known already. */
  unreachable?: string;
}

export interface FoundFiles {
  files: LogFile[];
  /** The CSV and text files of folders that hold no log. */
  notSearched: string[];
}

export function findFiles(paths: readonly string[]): FoundFiles {
  const found = paths.map((path): FoundFiles => {
    const pipe = { path, realPath: path, size: undefined, inFolder: false };
    try {
      const stats = path === STDIN ? undefined : statSync(path);
      if (stats?.isDirectory()) return searchFolder(path);
      return {
        files: [stats?.isFile() ? { ...pipe, realPath: realpathSync.native(path), size: stats.size } : pipe],
        notSearched: [],
      };
    } catch (error) {
      throw toReadError(path, error);
    }
  });
  return { files: found.flatMap(({ files }) => files), notSearched: found.flatMap(({ notSearched }) => notSearched) };
}

/** Follows links, and visits each folder and file once, so a link loop ends and a linked file is not counted twice. */
function searchFolder(root: string): FoundFiles {
  const seen = new Set([realpathSync.native(root)]);
  const files: LogFile[] = [];
  const others: string[] = [];
  const search = (folder: string): void => {
    for (const name of readdirSync(folder).sort(alphabetical)) {
      const path = join(folder, name);
      const stats = statUnlessDangling(path);
      if (MAYBE_LOG_NAME.test(name)) others.push(path);
      // What cannot be reached and has no extension may be a folder of logs.
      if (!stats && (LOG_NAME.test(name) || !name.includes("."))) files.push(unreachable(path));
      if (!stats?.isDirectory() && !(stats?.isFile() && LOG_NAME.test(name))) continue;
      const realPath = realpathSync.native(path);
      if (seen.has(realPath)) continue;
      seen.add(realPath);
      if (stats.isDirectory()) search(path);
      else files.push({ path, realPath, size: stats.size, inFolder: true });
    }
  };
  search(root);
  return { files: files.sort((a, b) => alphabetical(a.path, b.path)), notSearched: files.length > 0 ? [] : others };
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

/** The paths that exist, where a `*` in the pattern stands for any part of one name. */
export function expandPattern(pattern: string): string[] {
  if (!pattern.includes("*")) return existsSync(pattern) ? [pattern] : [];
  const [start = "", end] = basename(pattern).split("*");
  const fits = (name: string): boolean =>
    end === undefined ? name === start : name.startsWith(start) && name.endsWith(end);
  return expandPattern(dirname(pattern))
    .filter((folder) => statUnlessDangling(folder)?.isDirectory())
    .flatMap((folder) =>
      readdirSync(folder)
        .filter(fits)
        .sort(alphabetical)
        .map((name) => join(folder, name)),
    )
    .filter((path) => existsSync(path));
}

export function displayName(path: string): string {
  return path === STDIN ? "<stdin>" : path;
}

/** Words an error of the system or of zlib. Any other error is returned as it is. */
export function toReadError(given: string, error: unknown): unknown {
  const { code, syscall, message, path = displayName(given) } = error as NodeJS.ErrnoException;
  if (code?.startsWith("Z_")) {
    return new UserError(
      `${path}: the gzip data is cut off or damaged (${message}).`,
      "It may still be being written. To count what is there, pipe it in: gzip -dc FILE | first-try",
    );
  }
  if (code === "ENOENT" || code === "ENOTDIR") {
    const hint =
      /[.*]/.test(path) || path.includes(sep)
        ? ""
        : " The commands are explain, mistakes, replay, compare, export and record.";
    return new UserError(`${path}: no such file or folder.`, `Check the path, or give - to read stdin.${hint}`);
  }
  if (code === "EACCES" || code === "EPERM") {
    return new UserError(`${path}: permission denied.`, "Make it readable, or name only the files that are.");
  }
  return syscall ? new UserError(`${path}: cannot be read (${message}).`, "Check the path and try again.") : error;
}
