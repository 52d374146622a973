// Paths in calls and messages, relative to their project, so that one file is one path in every checkout.

import type { Call } from "../model/call.js";
import { argsOf } from "../model/call.js";
import { labelOf } from "../model/labels.js";
import { firstOf } from "../text/json.js";
import { areAlike } from "../text/nearest.js";
import { baseName } from "./shell/programs.js";

const PATH_KEYS = ["file_path", "filePath", "path", "absolute_path", "notebook_path", "dir_path", "file", "filename"];
const WORKTREE = /(?<![^\s'"`=])\/[^\s'"`]{0,300}?\/(?:\.worktrees|\.claude\/worktrees)\/[^\s/]+\//g;

export function relative(text: string, call: Call): string {
  if (!text.includes("/")) return text;
  const project = labelOf(call, "project");
  const inWorktree = text.includes("worktrees/") ? text.replace(WORKTREE, "") : text;
  if (call.directory)
    return inWorktree.replaceAll(`${call.directory.replace(/(?<=.)\/$/, "")}/`, "").replace(/^\.\/(?=.)/, "");
  // A native line has only the project's name.
  const fromProject = (path: string): string =>
    path.includes(`/${project}/`) ? path.slice(path.indexOf(`/${project}/`) + `/${project}/`.length) : path;
  return (project ? inWorktree.replace(/(?<![^\s'"`=])\/[^\s'"`]+/g, fromProject) : inWorktree).replace(
    /^\.\/(?=.)/,
    "",
  );
}

/** The file or folder that a call is about. */
export function targetOf(call: Call): string | undefined {
  const path = firstOf(argsOf(call), ...PATH_KEYS);
  return typeof path === "string" ? relative(path, call) : undefined;
}

/** Whether one may be what was meant by the other: the same name elsewhere, or another extension or spelling. */
export function areNear(a: string, b: string): boolean {
  const stem = (path: string): string =>
    baseName(path)
      .replace(/(?<=.)\.\w+$/, "")
      .toLowerCase();
  return a !== b && (stem(a) === stem(b) || areAlike(a, b));
}
