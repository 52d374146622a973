// Makes the paths in calls and messages relative to their project, so that a file has the same path in every checkout.

import { posix } from "node:path";
import { distance } from "fastest-levenshtein";
import { argsOf, type Call } from "../../core/call.js";
import { firstOf } from "../../text/json.js";
import { memoised } from "../../text/memo.js";
import { areSameName, differByTypo } from "../../text/nearest.js";
import { escapeRegex, regex } from "../../text/regex.js";
import { maskSecrets } from "../../text/secrets.js";

export const PATH_KEYS = [
  "file_path",
  "filePath",
  "path",
  "absolute_path",
  "notebook_path",
  "dir_path",
  "file",
  "filename",
];

const STARTS_A_PATH = /(?<![\w./\\~-])/;
const SEPARATOR = String.raw`[\\/]{1,2}`;
const WORKTREES = String.raw`${SEPARATOR}(?:\.worktrees|\.claude${SEPARATOR}worktrees)`;
const WORKTREE = String.raw`(?:${WORKTREES}${SEPARATOR}[^\s\\/'"]+)?`;
/** Matches a home folder, such as `/home/me`, `C:\Users\me` or `/root`. */
const HOME = regex(
  "g",
)`${STARTS_A_PATH}(?:(?:[A-Za-z]:|/[a-z])?[\\/]{1,2}(?:Users|home)[\\/]{1,2}[^\\/\s'"\x60:]+|/root\b)`;
/** Matches a path that is not relative. One that starts with a variable may be anywhere. */
const ABSOLUTE = /^(?:[\\/~$%]|[A-Za-z]:)/;

/** Builds a pattern that finds a project's root in a text. Its group captures the separator that follows the root. */
function rootPattern(source: string, flags: string): RegExp {
  return new RegExp(
    String.raw`${STARTS_A_PATH.source}(?:${source})(?:(${SEPARATOR})(?=[^\s'"])|[\\/]?(?![\w.-]))`,
    flags,
  );
}

const rootOfDirectory = memoised((directory) => {
  const [repository = directory] = directory.split(new RegExp(WORKTREES));
  return rootPattern(
    `${spellings(directory)}|${spellings(repository)}${WORKTREE}`,
    /^[A-Za-z]:/.test(directory) ? "gi" : "g",
  );
});

/** A native line gives only the project's name, so we look for a folder with that name. */
const rootOfProject = memoised((project) =>
  rootPattern(String.raw`(?:[A-Za-z]:)?(?:[\\/][^\s'"]{0,200}?)?[\\/]${escapeRegex(project)}${WORKTREE}`, "g"),
);

/** What we know of where a call ran. */
export type CallLocation = Pick<Call, "directory" | "cwd" | "labels">;

function rootOf(call: CallLocation): RegExp | undefined {
  if (call.directory && /[^\\/]/.test(call.directory)) return rootOfDirectory(call.directory);
  const project = call.labels?.project;
  return project ? rootOfProject(project) : undefined;
}

/** A pattern for a directory with either kind of slash. It also accepts `/c` for `C:`, as Git Bash writes it. */
function spellings(directory: string): string {
  const [drive = "", ...folders] = directory.replace(/(?<=.)[\\/]$/, "").split(/[\\/]+/);
  const start = /^[A-Za-z]:$/.test(drive) ? `(?:${drive}|/${drive[0]})` : escapeRegex(drive);
  return [start, ...folders.map(escapeRegex)].join(SEPARATOR);
}

/**
 * Rewrites the paths in a text to be relative to the call's project, or to start with `rootName` if that is given. A
 * home folder becomes `~`.
 */
export function relativeToProject(text: string, call: CallLocation, rootName?: string): string {
  if (!text.includes("/") && !text.includes("\\")) return text;
  const root = rootOf(call);
  const named = (_: string, separator: string = ""): string => {
    if (rootName) return rootName + separator;
    return separator ? "" : ".";
  };
  return (root ? text.replace(root, named) : text).replace(HOME, "~");
}

/**
 * Tidies a path and gives it forward slashes. We mask it first, because what was given as a path may be a URL with a
 * password.
 */
const normalisePath = memoised((path) =>
  posix.normalize(maskSecrets(path).replaceAll("\\", "/")).replace(/(?<=.)\/$/, ""),
);

/** Resolves `path` from `directory`, which must already be normalised. */
export function joinPath(directory: string, path: string): string {
  if (!path || path === ".") return directory || path;
  const tidy = normalisePath(path);
  if (ABSOLUTE.test(path) || !directory || directory === ".") return tidy;
  return tidy.startsWith(".") || directory === "/" ? normalisePath(`${directory}/${tidy}`) : `${directory}/${tidy}`;
}

/** Makes a path from a call relative to its project. `from` is the folder that the command's own `cd` led to. */
export function resolveInProject(path: string, call: CallLocation, from: string = ""): string {
  const { directory = ".", cwd = "" } = call;
  const expanded = (part: string): string =>
    part.startsWith("~") ? (directory.match(HOME)?.[0] ?? "~") + part.slice(1) : part;
  return relativeToProject([directory, cwd, from, path].map(expanded).reduce(joinPath, ""), call);
}

export function isInProject(path: string): boolean {
  return !ABSOLUTE.test(path) && !path.startsWith("..");
}

/** The file or folder in a tool's arguments, as it was given. */
export function pathIn(call: Call): string | undefined {
  const path = firstOf(argsOf(call), ...PATH_KEYS);
  return typeof path === "string" ? path : undefined;
}

/** The file or folder in a tool's arguments, relative to the project. */
export function targetOf(call: Call): string | undefined {
  const path = pathIn(call);
  return path && resolveInProject(path, call);
}

/**
 * Whether one path may be what was meant by the other: the same name in another folder, or a different extension or
 * spelling.
 */
export function areSimilarPaths(a: string, b: string): boolean {
  const [one, other] = [posix.parse(a), posix.parse(b)];
  if (a === b || one.dir !== other.dir) return a !== b && one.base === other.base;
  const withoutDigits = (name: string): string => name.replace(/\d/g, "");
  const isTypo = differByTypo(one.name, other.name) && withoutDigits(one.name) !== withoutDigits(other.name);
  return one.name.toLowerCase() === other.name.toLowerCase() || (isTypo && one.ext === other.ext);
}

/** Many folders have a file with one of these names, so finding one elsewhere proves nothing. */
const COMMON_NAME = /^(?:index|main|mod|lib|page|route|__init__|readme|package|tsconfig|cargo|pyproject|makefile)$/i;

/**
 * Whether we can say that a path which worked is the file that was missing. This is stricter than `areSimilarPaths`.
 */
export function isSameFile(missing: string, found: string): boolean {
  const [one, other] = [posix.parse(missing), posix.parse(found)];
  if (missing === found || !isInProject(found)) return false;
  if (one.dir !== other.dir)
    return one.base === other.base && (found.endsWith(`/${missing}`) || !COMMON_NAME.test(one.name));
  // `.yml` is `.yaml` and `.ts` may be `.tsx`, but `.c` is not `.h`.
  const isSameEnding = one.ext === other.ext || (one.ext.length > 2 && distance(one.ext, other.ext) === 1);
  return isSameEnding && areSameName(one.name, other.name);
}

/** Returns `src` and `src/app` for `src/app/main.ts`. */
export function foldersAbove(path: string): string[] {
  const folders: string[] = [];
  for (let end = path.indexOf("/", 1); end >= 0; end = path.indexOf("/", end + 1)) folders.push(path.slice(0, end));
  return folders;
}
