// Paths in calls and messages, relative to their project, so that one file is one path in every checkout.

import { posix } from "node:path";
import type { Call } from "../model/call.js";
import { argsOf } from "../model/call.js";
import { labelOf } from "../model/labels.js";
import { firstOf } from "../text/json.js";
import { areAlike } from "../text/nearest.js";
import { literally, regex } from "../text/regex.js";
import { maskSecrets } from "../text/secrets.js";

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

const roots = new Map<string, RegExp>();
const MAX_ROOTS = 1000;

/** Matches the root of the call's project in a text, with the separator after it as its group. */
function rootOf(call: Call): RegExp | undefined {
  const [directory, project] = [call.directory, labelOf(call, "project")];
  const key = directory ?? project;
  if (key === undefined || project === undefined) return undefined;
  let root = roots.get(key);
  if (!root) {
    const repository = directory?.split(new RegExp(WORKTREES))[0];
    // A native line has only the project's name.
    const source =
      directory && repository
        ? `${spellings(directory)}|${spellings(repository)}${WORKTREE}`
        : String.raw`(?:[A-Za-z]:)?(?:[\\/][^\s'"]{0,200}?)?[\\/]${literally(project)}${WORKTREE}`;
    const flags = /^[A-Za-z]:/.test(key) ? "gi" : "g";
    root = new RegExp(
      String.raw`${STARTS_A_PATH.source}(?:${source})(?:(${SEPARATOR})(?=[^\s'"])|[\\/]?(?![\w.-]))`,
      flags,
    );
    if (roots.size >= MAX_ROOTS) roots.clear();
    roots.set(key, root);
  }
  return root;
}

/** A directory with either separator, and its drive also as Git Bash writes it. */
function spellings(directory: string): string {
  const [drive = "", ...folders] = directory.replace(/(?<=.)[\\/]$/, "").split(/[\\/]+/);
  const start = /^[A-Za-z]:$/.test(drive) ? `(?:${drive}|/${drive[0]})` : literally(drive);
  return [start, ...folders.map(literally)].join(SEPARATOR);
}

/** The text with its paths relative to the call's project, or from `rootName`, and a home folder written `~`. */
export function relative(text: string, call: Call, rootName?: string): string {
  if (!text.includes("/") && !text.includes("\\")) return text;
  const root = rootOf(call);
  const named = (_: string, separator: string = ""): string => (rootName ? rootName + separator : separator ? "" : ".");
  return (root ? text.replace(root, named) : text).replace(HOME, "~");
}

/** Where `path` leads from `directory`, with forward slashes. */
export function joined(directory: string, path: string): string {
  if (!path) return directory;
  // What was given as a path may be a URL with a password, which would not look like one once it is tidied.
  const slashed = maskSecrets(path).replaceAll("\\", "/");
  return posix
    .normalize(ABSOLUTE.test(path) || !directory ? slashed : `${directory}/${slashed}`)
    .replace(/(?<=.)\/$/, "");
}

/** A path that a call gave, relative to its project. `from` is where the command's own `cd` led. */
export function resolved(path: string, call: Call, from: string = ""): string {
  const home = call.directory?.match(HOME)?.[0] ?? "~";
  const parts = [call.directory ?? ".", call.cwd ?? "", from, path].map((part) => part.replace(/^~/, () => home));
  return relative(parts.reduce(joined, ""), call);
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
  return path && resolved(path, call);
}

/** Whether one may be what was meant by the other: the same name in another folder, or another ending or spelling. */
export function areNear(a: string, b: string): boolean {
  const [one, other] = [posix.parse(a), posix.parse(b)];
  if (a === b || one.dir !== other.dir) return a !== b && one.base === other.base;
  const withoutDigits = (name: string): string => name.replace(/\d/g, "");
  const isSlip = areAlike(one.name, other.name) && withoutDigits(one.name) !== withoutDigits(other.name);
  return one.name.toLowerCase() === other.name.toLowerCase() || (isSlip && one.ext === other.ext);
}
