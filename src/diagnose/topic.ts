// A failure -> what one would fix as one thing, across tools. Unlike a cause, it keeps the word that is wrong.

import type { Call } from "../model/call.js";
import { isFailure } from "../model/call.js";
import { serverOf } from "../model/labels.js";
import { shorten } from "../text/excerpt.js";
import { maskSecrets } from "../text/secrets.js";
import { UNKNOWN_NAME, unknownNameIn } from "./blame.js";
import { blameOf, causeOf } from "./causes/cause.js";
import type { Issue } from "./causes/issues.js";
import { maskNumbersAndPaths } from "./causes/mask.js";
import { relative, targetOf } from "./paths.js";
import { SHELL_PREFIX } from "./shell/signs.js";

export interface Topic {
  key: string;
  pattern: string;
  /** The text that the pattern was made from. */
  text: string;
  kind: "path" | "program" | "name" | "option" | "task" | "glob" | "args" | "other";
  /** The path, program, name or option that is wrong. */
  subject?: string;
  /** What a name is of, or the program that lacks an option or a task. */
  owner?: string;
  issues?: Issue[];
}

const MISSING_PATH =
  /no such (?:file|directory)|\b(?:file|path|directory|folder)\b(?: \S+)? (?:does not exist|not found)|did not match any file|文件不存在/i;
const PATH_IN_TEXT = /['"`]([^'"`\s]+)['"`]|(?<![^\s])([\w.~/-]*[\w~][./][\w./-]*\w|\.\w[\w./-]*\w)/;
const MAX_PATTERN = 140;

export function topicOf(call: Call): Topic {
  return (call.result.shell?.evidence ? ofCommand(call) : undefined) ?? ofMessage(call);
}

function missingPath(path: string, text: string): Topic {
  return { key: `path ${path}`, pattern: `${path} does not exist`, text, kind: "path", subject: path };
}

function ofCommand(call: Call): Topic | undefined {
  const { sign, evidence = "", word, program = "", typed = [] } = call.result.shell ?? {};
  const text = relative(evidence, call);
  // The shell itself reports these, and the mistake is the same whichever program it was about to run.
  if (sign === "glob")
    return {
      key: "glob",
      pattern: "zsh: no matches found: <name>",
      text: `zsh: no matches found: ${word}`,
      kind: "glob",
    };
  if (sign === "program" && word)
    return { key: `program ${word}`, pattern: `${word}: command not found`, text, kind: "program", subject: word };
  if (sign === "path") {
    const named = typed
      .slice(1)
      .map((one) => one.replace(/^["']|["']$/g, ""))
      .filter((one) => !one.startsWith("-") && evidence.includes(one));
    const path =
      word ?? named.sort((a, b) => b.length - a.length)[0] ?? /([^\s'"]+)['"]?: No such file/.exec(evidence)?.[1];
    return missingPath(relative(path ?? "<path>", call), text);
  }
  const said = text.replace(SHELL_PREFIX, "").replace(/^\W*(?:error:|fatal:|npm error|\S+ ERROR) |^[\s:]+/i, "");
  const masked = maskLine(said, word);
  // One lock, or one network, stops every program.
  const byAny = sign === "syntax" || call.result.blame === "environment";
  const [base] = program.split(" ");
  const pattern = shorten(byAny ? masked : `${program}: ${masked.replace(`${base}: `, "")}`, MAX_PATTERN);
  const topic = {
    key: `shell ${call.result.blame === "environment" && sign !== "service" ? sign : pattern}`,
    pattern,
    text: byAny ? said : `${program}: ${said.replace(`${base}: `, "")}`,
  };
  const kind = !word ? "other" : sign === "option" ? "option" : sign === "name" ? "task" : "other";
  return { ...topic, kind, ...(word && { subject: word, owner: sign === "name" ? (base ?? program) : program }) };
}

/** Masks paths, numbers and long quotations, and keeps the word that is wrong. */
function maskLine(line: string, word: string | undefined): string {
  const mask = (text: string): string =>
    maskNumbersAndPaths(text)
      .replace(/(["'`])(?=[^"'`]*(?:\s|<\w+>))[^"'`]+\1(?!\w)/g, "'…'")
      .replace(/[\w-]*<n>(?:[\w.:-]|<n>)*(?:\w|<n>)/g, "<id>");
  const masked = (word ? line.split(word).map(mask).join(word) : mask(line)).replace(/[\s.:]+$/, "");
  // The end of a quotation that began before a path.
  return masked.replace(/^([^"]*)"$/, "$1");
}

function ofMessage(call: Call): Topic {
  const { tool, result } = call;
  const text = relative(result.message ?? "", call);
  const cause = causeOf(isFailure(result.outcome) ? result.outcome : "useful", result.message);
  const program = result.shell?.program;
  if (!cause) return { key: `silent ${program ?? tool}`, pattern: "failed without a message", text, kind: "other" };
  const { pattern, issues } = cause;
  if (cause.kind === "args") return { key: `${tool} ${cause.key}`, pattern, text, kind: "args", issues };
  if (program)
    return {
      key: `shell ${program} ${cause.key}`,
      pattern: `${program}: ${pattern}`,
      text: `${program}: ${text}`,
      kind: "other",
    };

  const unknown = UNKNOWN_NAME.test(pattern) ? unknownNameIn(text) : undefined;
  if (unknown) {
    const { noun, name } = unknown;
    return {
      key: `name ${noun} ${name}`,
      pattern: `Unknown ${noun}: ${name}`,
      text,
      kind: "name",
      subject: name,
      owner: noun,
    };
  }
  if (MISSING_PATH.test(pattern) && blameOf(result) === "mistake") {
    const [, quoted, bare] = PATH_IN_TEXT.exec(text.split(/\. (?:Did you mean|Note)/)[0] ?? "") ?? [];
    return missingPath(targetOf(call) ?? quoted ?? bare ?? "<path>", text);
  }
  // Two servers' messages may read alike, but each has its own owner.
  return { key: `${serverOf(tool) ?? ""} ${cause.key}`, pattern, text, kind: "other" };
}

/** The heart of a pattern, short enough to quote in a sentence. */
export function gistOf({ pattern }: Topic): string {
  // A cut could part a secret from the name that gives it away.
  const clauses = maskSecrets(pattern)
    .split(/: |\. /)
    .map((clause) => clause.replace(/ \([^)]*\)| (?:in|for|at) <\w+>$/g, ""));
  return (
    clauses
      .filter((clause) => clause.includes(" "))
      .at(clauses[0]?.includes(" ") && !pattern.includes(": ") ? 0 : -1) ?? pattern
  );
}
