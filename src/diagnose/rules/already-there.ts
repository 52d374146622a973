// In some agents, a `cd` lasts from one call to the next. The model forgets that, and writes `app/src` when the shell
// is already in `app`.

import type { Call } from "../../core/call.js";
import { sentence } from "../advice/evidence.js";
import type { Rule } from "../rule.js";
import { NO_PATH_IN_MESSAGE, NO_PATH_IN_OUTPUT, pathOfLine } from "../shell/missing-path-line.js";
import { isInProject, joinPath, pathIn, resolveInProject } from "../shell/paths.js";

export const alreadyThere: Rule = {
  id: "already-there",
  blame: "mistake",
  outputPattern: NO_PATH_IN_OUTPUT,
  readLine(matched) {
    const { step, path } = pathOfLine(matched) ?? {};
    const isRepeated =
      path !== undefined &&
      step?.directory === "" &&
      step.kind !== "probe" &&
      repeatsFolder(path, matched.call, matched.lastCd);
    return isRepeated ? { step, subject: path } : undefined;
  },
  messagePattern: NO_PATH_IN_MESSAGE,
  readCall: (call) => (repeatsFolder(pathIn(call) ?? "", call, undefined) ? { subject: pathIn(call) } : undefined),
  findingKey: ({ subject }) => ({
    key: "",
    pattern: `${subject}: no such file or directory, from the folder that the shell was already in`,
  }),
  isAboutShell: true,
  advise: () =>
    sentence`The shell's working directory persists between calls: after a \`cd\`, use absolute paths, not paths from the project's root.`,
};

/** Whether the path starts with a folder that the shell is already in. */
function repeatsFolder(path: string, call: Call, lastCd: string | undefined): boolean {
  const [first = ""] = joinPath("", path).split("/");
  if (call.command?.namesDirectory || !isInProject(path) || first === "" || first === ".") return false;
  const here = resolveInProject(".", call);
  // If the log does not record the shell's folder, we go by the last `cd`.
  const isUnlogged = here === "." && lastCd !== undefined && joinPath("", lastCd) === joinPath("", path);
  return isUnlogged || (isInProject(here) && here.split("/").includes(first));
}
