// A file or folder is not there, or not from where the shell stands.

import type { Call } from "../../model/call.js";
import type { Step } from "../../model/diagnosis.js";
import { hasWord } from "../../text/words.js";
import { agreed, ifMostlyFails, recurring, sentence } from "../advice.js";
import type { Occurrence } from "../occurrence.js";
import { isInProject, isSameFile, joined, pathIn, resolved } from "../paths.js";
import { isPassedOn, printer, SHELL, SHELL_PREFIX, signer } from "../shell/failed-step.js";
import { USE } from "../uses.js";
import { aboutFile, projectPathOf } from "./about-file.js";
import type { Rule, Seen } from "./rule.js";
import { line } from "./rule.js";

const NO_SUCH =
  /[Nn]o such file or directory|did not match any file|does not exist|path not in the working tree|[Cc]annot find (?:the )?(?:path|file)|\(os error [23]\)|PathNotFound/;
/** Looked for behind the words, which is much quicker than trying it on every line. */
const SIGNATURE = line`${SHELL}|(?:\S{0,200}/)?[\w.\\:-]{1,60}: `;
const sign = line`${NO_SUCH}(?<=^${SIGNATURE}.{0,450})|^The system cannot find the (?:path|file)`;
const IN_A_MESSAGE =
  /no such (?:file|directory)|\b(?:file|path|directory|folder)\b(?: \S+)? (?:does not exist|not found)|did not match any file|文件不存在/i;
const PATH_IN_TEXT = /['"`]([^'"`\s]+)['"`]|(?<![^\s])([\w.~/-]*[\w~][./][\w./-]*\w|\.\w[\w./-]*\w)/;
/** Either of them may be the one that is missing. */
const TWO_PATHS = /\b(?:rename|move|link) .* (?:to|->) /;
/** Past this share of its sessions, a path that also worked was only not built or written yet. */
const PERCENT_FOR_A_PATH = 85;

/** The step that a line is about, and the path as that step wrote it. A path that no step has is undefined. */
export function pathOfLine(seen: Seen): { step: Step; path: string | undefined } | undefined {
  const said = seen.line.replaceAll("\\", "/");
  const namedBy = ({ words, start, program }: Step): string | undefined =>
    words
      .filter(
        (word, index) =>
          !word.startsWith("-") && (index > start ? !program.split(" ").includes(word) : /[\\/]/.test(word)),
      )
      .filter((word) => isSaidOf(word.replaceAll("\\", "/").replace(/^(?:\.|~)\/|\/$/g, ""), said))
      .sort((a, b) => b.length - a.length)[0];
  const step =
    signer(seen) ??
    (SHELL_PREFIX.test(seen.line) ? seen.steps.find(namedBy) : undefined) ??
    printer(seen) ??
    (seen.isHidden ? undefined : seen.steps[0]);
  const path = step && namedBy(step);
  // Where a program that the step started was looking is not known.
  return step && { step, path: path && !isPassedOn(step, seen.line, path) ? path : undefined };
}

/** A line may name a script, and then what the script did not find. */
function isSaidOf(path: string, said: string): boolean {
  const after = said.slice(said.lastIndexOf(path) + path.length);
  const [between = ""] = NO_SUCH.test(after) ? after.split(NO_SUCH) : [];
  return hasWord(said, path) && !TWO_PATHS.test(said) && !/\w[./]\w|: line \d/.test(between);
}

/** `cd` persists in some agents' shells, and the model goes on to write paths from the project's root. */
export const alreadyThere: Rule = {
  id: "already-there",
  blame: "mistake",
  sign,
  readLine(seen) {
    const { step, path } = pathOfLine(seen) ?? {};
    const isRepeated =
      path !== undefined &&
      step?.directory === "" &&
      step.kind !== "probe" &&
      repeatsFolder(path, seen.call, seen.entered);
    return isRepeated ? { step, subject: path } : undefined;
  },
  wording: IN_A_MESSAGE,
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

export const missingPath: Rule = {
  id: "missing-path",
  blame: "mistake",
  sign,
  readLine(seen) {
    const { step, path } = pathOfLine(seen) ?? {};
    if (!step || !isAboutPath(seen.line, path ?? "")) return undefined;
    // A probe's "no" is its answer, unless the path is a switch of cmd.exe, such as `/s`.
    const isAnswer = step.kind === "probe" && !/^\/[a-z]$/i.test(path ?? "");
    return {
      step,
      subject: path && resolved(path, seen.call, step.directory),
      blame: isAnswer ? "expected" : "mistake",
    };
  },
  wording: IN_A_MESSAGE,
  readCall(call, message) {
    const [, quoted, bare] =
      PATH_IN_TEXT.exec(message.slice(0, 300).split(/\. (?:Did you mean|Note|Current)/)[0] ?? "") ?? [];
    const path = TWO_PATHS.test(message.slice(0, 300)) ? undefined : (pathIn(call) ?? quoted ?? bare);
    return { subject: path && resolved(path, call) };
  },
  retriedBy: "path",
  heading({ subject, text }) {
    // A word that no step gave as a path is still one finding, whichever program got it.
    const path = subject ?? /([^\s'"]+)['"]?: No such file/.exec(text)?.[1];
    return aboutFile(
      path,
      subject ? `${path}: no such file or directory` : text,
      "no such file or directory (various paths)",
    );
  },
  advise(evidence) {
    const path = recurring(evidence.failures, (failure) =>
      wasSplit(failure) ? undefined : projectPathOf(failure),
    )?.value;
    if (path === undefined) return undefined;
    const right = agreed(evidence.failures, ({ action }) =>
      action.path && isSameFile(path, action.path) ? action.path : undefined,
    );
    const advice = right
      ? sentence`There is no ${path.includes("/") || !right.endsWith(`/${path}`) ? path : `./${path}`}; it is ${right}.`
      : path.includes("/")
        ? sentence`There is no file or folder named ${path}.`
        : sentence`There is no file or folder named ${path} in the project's root.`;
    return ifMostlyFails(evidence, USE.path(path), advice, PERCENT_FOR_A_PATH);
  },
};

/** Some of the sign's words are also said of a branch, a database, a file that git does not track, or an interpreter. */
function isAboutPath(said: string, path: string): boolean {
  const hasEnding = /[^.]\.[a-z]\w*$/i.test(path);
  if (/known to git|does not exist in '|bad interpreter/.test(said)) return false;
  if (said.includes("unknown revision")) return hasEnding;
  return !said.includes("does not exist") || hasEnding || /[\\/]/.test(path) || /path|file|directory/i.test(said);
}

/** The shell cut a path at a space, and the retry gave it whole. */
function wasSplit({ subject = "", retry }: Occurrence): boolean {
  return retry?.added.some((word) => word.includes(`${subject} `)) ?? false;
}
