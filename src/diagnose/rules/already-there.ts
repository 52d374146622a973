// `cd` persists in some agents' shells, and the model goes on to write paths from the project's root.

import type { Call } from "../../core/call.js";
import { sentence } from "../advice/thresholds.js";
import type { Rule } from "../rule.js";
import { isInProject, joined, pathIn, resolved } from "../shell/paths.js";
import { NO_PATH_IN_MESSAGE, NO_PATH_IN_OUTPUT, pathOfLine } from "./path-of-line.js";

export const alreadyThere: Rule = {
  id: "already-there",
  blame: "mistake",
  sign: NO_PATH_IN_OUTPUT,
  readLine(seen) {
    const { step, path } = pathOfLine(seen) ?? {};
    const isRepeated =
      path !== undefined &&
      step?.directory === "" &&
      step.kind !== "probe" &&
      repeatsFolder(path, seen.call, seen.entered);
    return isRepeated ? { step, subject: path } : undefined;
  },
  wording: NO_PATH_IN_MESSAGE,
  readCall: (call) => (repeatsFolder(pathIn(call) ?? "", call, undefined) ? { subject: pathIn(call) } : undefined),
  heading: ({ subject }) => ({
    key: "",
    pattern: `${subject}: no such file or directory, from the folder that the shell was already in`,
  }),
  isAboutShell: true,
  advise: () =>
    sentence`The shell's working directory persists between calls: after a \`cd\`, use absolute paths, not paths from the project's root.`,
};

function repeatsFolder(path: string, call: Call, entered: string | undefined): boolean {
  const [first = ""] = joined("", path).split("/");
  if (call.command?.namesDirectory || !isInProject(path) || first === "" || first === ".") return false;
  const here = resolved(".", call);
  // Where the log does not follow the shell, the last `cd` tells where it is.
  const isUnlogged = here === "." && entered !== undefined && joined("", entered) === joined("", path);
  return isUnlogged || (isInProject(here) && here.split("/").includes(first));
}
