// A file or folder is not there.

import type { FailedCall } from "../../fixes/describe-failure.js";
import { aboutFile, projectPathOf } from "../advice/about-file.js";
import { agreedByRetries, ifMostlyFails, recurringGroup, sentence } from "../advice/evidence.js";
import { SUCCESS_KEY } from "../advice/what-worked.js";
import type { Rule } from "../rule.js";
import { NO_PATH_IN_MESSAGE, NO_PATH_IN_OUTPUT, pathOfLine, TWO_PATHS } from "../shell/missing-path-line.js";
import { isSameFile, pathIn, resolveInProject } from "../shell/paths.js";

const PATH_IN_TEXT = /['"`]([^'"`\s]+)['"`]|(?<![^\s])([\w.~/-]*[\w~][./][\w./-]*\w|\.\w[\w./-]*\w)/;
/** Past this share of its sessions, a path that also worked was only not built or written yet. */
const PERCENT_FOR_A_PATH = 85;

export const missingPath: Rule = {
  id: "missing-path",
  blame: "mistake",
  outputPattern: NO_PATH_IN_OUTPUT,
  readLine(matched) {
    const { step, path } = pathOfLine(matched) ?? {};
    if (!step || !isAboutPath(matched.line, path ?? "")) return undefined;
    // A probe's "no" is its answer, unless the path is a switch of cmd.exe, such as `/s`.
    const isAnswer = step.kind === "probe" && !/^\/[a-z]$/i.test(path ?? "");
    return {
      step,
      subject: path && resolveInProject(path, matched.call, step.directory),
      blame: isAnswer ? "expected" : "mistake",
    };
  },
  messagePattern: NO_PATH_IN_MESSAGE,
  readCall(call, message) {
    const start = message.slice(0, 300);
    const [, quoted, bare] = PATH_IN_TEXT.exec(start.split(/\. (?:Did you mean|Note|Current)/)[0] ?? "") ?? [];
    const path = TWO_PATHS.test(start) ? undefined : (pathIn(call) ?? quoted ?? bare);
    return { subject: path && resolveInProject(path, call) };
  },
  retriedBy: "path",
  findingKey({ subject, text }) {
    // A word that no step gave as a path is still one finding, whichever program got it.
    const path = subject ?? /([^\s'"]+)['"]?: No such file/.exec(text)?.[1];
    return aboutFile(
      path,
      subject ? `${path}: no such file or directory` : text,
      "no such file or directory (various paths)",
    );
  },
  advise(evidence) {
    const path = recurringGroup(evidence.failures, (failure) =>
      wasSplit(failure) ? undefined : projectPathOf(failure),
    )?.value;
    if (path === undefined) return undefined;
    const right = agreedByRetries(evidence.failures, ({ action }) =>
      action.path && isSameFile(path, action.path) ? action.path : undefined,
    );
    const advice = right
      ? sentence`There is no ${path.includes("/") || !right.endsWith(`/${path}`) ? path : `./${path}`}; it is ${right}.`
      : path.includes("/")
        ? sentence`There is no file or folder named ${path}.`
        : sentence`There is no file or folder named ${path} in the project's root.`;
    return ifMostlyFails(evidence, SUCCESS_KEY.path(path), advice, PERCENT_FOR_A_PATH);
  },
};

/** Some of the sign's words are also said of a branch, a database, a file that git does not track, or an interpreter. */
function isAboutPath(line: string, path: string): boolean {
  const hasEnding = /[^.]\.[a-z]\w*$/i.test(path);
  if (/known to git|does not exist in '|bad interpreter/.test(line)) return false;
  if (line.includes("unknown revision")) return hasEnding;
  return !line.includes("does not exist") || hasEnding || /[\\/]/.test(path) || /path|file|directory/i.test(line);
}

/** The shell cut a path at a space, and the retry gave it whole. */
function wasSplit({ subject = "", retry }: FailedCall): boolean {
  return retry?.added.some((word) => word.includes(`${subject} `)) ?? false;
}
