// Paths in calls and messages, relative to their project, so that one file is one path in every checkout.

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
const HOME = regex(
  "g",
)`${STARTS_A_PATH}(?:(?:[A-Za-z]:|/[a-z])?[\\/]{1,2}(?:Users|home)[\\/]{1,2}[^\\/\s'"\x60:]+|/root\b)`;
/** A variable may hold any path. */
const ABSOLUTE = /^(?:[\\/~$%]|[A-Za-z]:)/;

/** Matches the root of a project in a text, with the separator after it as its group. */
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

/** A native line has only the project's name. */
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

/** A directory with either separator, and its drive also as Git Bash writes it. */
function spellings(directory: string): string {
  const [drive = "", ...folders] = directory.replace(/(?<=.)[\\/]$/, "").split(/[\\/]+/);
  const start = /^[A-Za-z]:$/.test(drive) ? `(?:${drive}|/${drive[0]})` : escapeRegex(drive);
  return [start, ...folders.map(escapeRegex)].join(SEPARATOR);
}

/** The text with its paths relative to the call's project, or from `rootName`, and a home folder written `~`. */
export function relativeToProject(text: string, call: CallLocation, rootName?: string): string {
  if (!text.includes("/") && !text.includes("\\")) return text;
  const root = rootOf(call);
  const named = (_: string, separator: string = ""): string => (rootName ? rootName + separator : separator ? "" : ".");
  return (root ? text.replace(root, named) : text).replace(HOME, "~");
}

/** With forward slashes. It is masked first: what was given as a path may be a URL with a password in it. */
const normalisePath = memoised((path) =>
  posix.normalize(maskSecrets(path).replaceAll("\\", "/")).replace(/(?<=.)\/$/, ""),
);

/** Where `path` leads from `directory`, which is tidy already. */
export function joinPath(directory: string, path: string): string {
  if (!path || path === ".") return directory || path;
  const tidy = normalisePath(path);
  if (ABSOLUTE.test(path) || !directory || directory === ".") return tidy;
  return tidy.startsWith(".") || directory === "/" ? normalisePath(`${directory}/${tidy}`) : `${directory}/${tidy}`;
}

/** A path that a call gave, relative to its project. `from` is where the command's own `cd` led. */
export function resolveInProject(path: string, call: CallLocation, from: string = ""): string {
  const { directory = ".", cwd = "" } = call;
  const expanded = (part: string): string =>
    part.startsWith("~") ? (directory.match(HOME)?.[0] ?? "~") + part.slice(1) : part;
  return relativeToProject([directory, cwd, from, path].map(expanded).reduce(joinPath, ""), call);
}

export function isInProject(path: string): boolean {
  return !ABSOLUTE.test(path) && !path.startsWith("..");
}

/** The file or folder that a tool's call is about, as it was given. */
export function pathIn(call: Call): string | undefined {
  const path = firstOf(argsOf(call), ...PATH_KEYS);
  return typeof path === "string" ? path : undefined;
}

/** The same, relative to the project. */
export function targetOf(call: Call): string | undefined {
  const path = pathIn(call);
  return path && resolveInProject(path, call);
}

/** Whether one may be what was meant by the other: the same name in another folder, or another ending or spelling. */
export function areSimilarPaths(a: string, b: string): boolean {
  const [one, other] = [posix.parse(a), posix.parse(b)];
  if (a === b || one.dir !== other.dir) return a !== b && one.base === other.base;
  const withoutDigits = (name: string): string => name.replace(/\d/g, "");
  const isTypo = differByTypo(one.name, other.name) && withoutDigits(one.name) !== withoutDigits(other.name);
  return one.name.toLowerCase() === other.name.toLowerCase() || (isTypo && one.ext === other.ext);
}

/** Many folders have a file of such a name, each its own. */
const COMMON_NAME = /^(?:index|main|mod|lib|page|route|__init__|readme|package|tsconfig|cargo|pyproject|makefile)$/i;

/** Whether a path that worked can be said to be the one that was missing, and not just one like it. */
export function isSameFile(missing: string, found: string): boolean {
  const [one, other] = [posix.parse(missing), posix.parse(found)];
  if (missing === found || !isInProject(found)) return false;
  if (one.dir !== other.dir)
    return one.base === other.base && (found.endsWith(`/${missing}`) || !COMMON_NAME.test(one.name));
  // `.yml` is `.yaml` and `.ts` may be `.tsx`, but `.c` is not `.h`.
  const isSameEnding = one.ext === other.ext || (one.ext.length > 2 && distance(one.ext, other.ext) === 1);
  return isSameEnding && areSameName(one.name, other.name);
}
