// One sentence that could stand in an agent's instructions or a tool's description. Silence is better than a wrong one.

import type { Group } from "../count/mistakes.js";
import type { Uses } from "../count/uses.js";
import type { Issue } from "../diagnose/causes/issues.js";
import type { Fix } from "../diagnose/fixes/fix.js";
import { alphabetical, inList } from "../text/words.js";

const GLOB_ADVICE =
  "Quote globs and URLs that are meant for the program: zsh runs nothing when an unquoted pattern matches no file.";

/** `fix` is the one that is stated, if any. */
export function adviceFor(group: Group, fix: Fix | undefined, uses: Uses, showsValues: boolean): string | null {
  const { kind, subject, owner, issues = [] } = group.topic;
  const tools = inList([...group.tools].sort(alphabetical), "or");
  if (kind === "glob") return GLOB_ADVICE;
  const isAbsence = kind === "path" || kind === "program" || kind === "name";
  const wasUsedLater = [...group.projects].some(([project, first]) => uses.usedAfter(subject ?? "", project, first));
  if (isAbsence && (wasUsedLater || !subject)) return null;
  if (fix?.advice && (showsValues || fix.text === fix.bare)) return fix.advice(tools);
  if (!showsValues) return null;
  if (kind === "program") return `${subject} is not installed, so do not run it.`;
  if (kind === "name") return `There is no ${owner} named ${subject}, so do not call it.`;
  if (kind === "path") return `Do not look for ${subject}: it does not exist.`;
  if (kind === "option") return `${owner} does not accept ${subject?.length === 1 ? "-" : ""}${subject}.`;
  if (kind === "task") return `${owner} has no command or task named ${subject}.`;
  const [issue, ...others] = issues;
  return issue?.field && others.length === 0 ? aboutArgument(issue, tools) : null;
}

function aboutArgument({ problem, field, wanted }: Issue, tools: string): string | null {
  if (problem === "missing") return `Always give ${field} to ${tools}.`;
  if (problem === "unknown") return `${tools} has no argument ${field}.`;
  if (problem === "invalid" || !wanted || !/^(expected|must|should) /.test(wanted)) return null;
  return `For ${tools}, ${field} ${wanted.replace(/^expected /, problem === "type" ? "must be of type " : "must be ")}.`;
}
