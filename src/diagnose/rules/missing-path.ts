// A file or folder does not exist.

import { aboutFile, projectPathOf } from "../advice/about-file.js";
import {
  type Advice,
  agreedByRetries,
  firstFailureTime,
  ifStillAbsent,
  recurringGroup,
  sentence,
} from "../advice/evidence.js";
import { SUCCESS_KEY } from "../advice/what-worked.js";
import type { FailedCall } from "../failed-call.js";
import type { Rule } from "../rule.js";
import { NO_PATH_IN_MESSAGE, NO_PATH_IN_OUTPUT, pathOfLine, TWO_PATHS } from "../shell/missing-path-line.js";
import { isInProject, isSameFile, pathIn, resolveInProject } from "../shell/paths.js";

/** Finds a path in a message: either a word in quotes, or a bare word such as `src/a.ts` or `.env`. */
const PATH_IN_TEXT = /['"`]([^'"`\s]+)['"`]|(?<![^\s])([\w.~/-]*[\w~][./][\w./-]*\w|\.\w[\w./-]*\w)/;
/**
 * We say that a path does not exist only if it failed in this share of the sessions that used it. Below that, it may
 * just not have been built or written yet.
 */
const PERCENT_FOR_A_PATH = 85;

export const missingPath: Rule = {
  id: "missing-path",
  blame: "mistake",
  outputPattern: NO_PATH_IN_OUTPUT,
  readLine(matched) {
    const { step, path } = pathOfLine(matched) ?? {};
    if (!step || !isAboutPath(matched.line, path ?? "")) return undefined;
    // If a probe such as `ls` finds nothing, that is its answer. But a "path" such as `/s` is a cmd.exe switch in the
    // wrong shell.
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
    // Even if no step has the path among its words, all failures on it are one finding, whichever program met them.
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
    const right = agreedByRetries(evidence.failures, ({ action }, { text }) => {
      // If a file inside the path was missing, the retry has found that same file in the other folder.
      const isFolder = text.includes(`${path}/`) && action.path !== undefined && isInProject(action.path);
      return action.path && (isFolder || isSameFile(path, action.path)) ? action.path : undefined;
    });
    if (evidence.sessionsThatWorked(SUCCESS_KEY.made(path), firstFailureTime(evidence.failures)) > 0) return undefined;
    const advice = right ? adviseRightPath(path, right) : adviseNoPath(path);
    return ifStillAbsent(evidence, SUCCESS_KEY.path(path), advice, PERCENT_FOR_A_PATH);
  },
};

function adviseRightPath(wrong: string, right: string): Advice | undefined {
  // "There is no `a.ts`; it is `src/a.ts`" would contradict itself.
  const shown = !wrong.includes("/") && right.endsWith(`/${wrong}`) ? `./${wrong}` : wrong;
  return sentence`There is no ${shown}; it is ${right}.`;
}

function adviseNoPath(path: string): Advice | undefined {
  if (path.includes("/")) return sentence`There is no file or folder named ${path}.`;
  return sentence`There is no file or folder named ${path} in the project's root.`;
}

/**
 * Programs also say "does not exist" and the like about a branch, a database, an untracked file or an interpreter.
 */
function isAboutPath(line: string, path: string): boolean {
  const hasEnding = /[^.]\.[a-z]\w*$/i.test(path);
  if (/known to git|does not exist in '|bad interpreter/.test(line)) return false;
  if (line.includes("unknown revision")) return hasEnding;
  return !line.includes("does not exist") || hasEnding || /[\\/]/.test(path) || /path|file|directory/i.test(line);
}

/** The shell split a path at a space, and the retry quoted it. The path was never missing. */
function wasSplit({ subject = "", retry }: FailedCall): boolean {
  return retry?.added.some((word) => word.includes(`${subject} `)) ?? false;
}
