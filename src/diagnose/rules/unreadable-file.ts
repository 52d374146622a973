// The path exists, but cannot be read in the way that the model asked.

import { aboutFile, projectPathOf } from "../advice/about-file.js";
import { ifMostlyFails, recurringGroup, sentence } from "../advice/evidence.js";
import { SUCCESS_KEY } from "../advice/what-worked.js";
import { inStep, linePattern, type Rule } from "../rule.js";
import { pathOfLine } from "../shell/missing-path-line.js";
import { resolveInProject, targetOf } from "../shell/paths.js";

export const folderAsFile: Rule = {
  id: "folder-as-file",
  blame: "mistake",
  outputPattern: linePattern`^[\w./-]{1,60}: .{1,400}: [Ii]s a directory`,
  readLine(matched) {
    const { step, path } = pathOfLine(matched) ?? {};
    return inStep(step, { subject: path && resolveInProject(path, matched.call, step?.directory) });
  },
  messagePattern: /EISDIR|is a directory/i,
  readCall: (call) => ({ subject: targetOf(call) }),
  findingKey: ({ subject }) => aboutFile(subject, `${subject} is a directory`, "is a directory (various paths)"),
  advise({ failures }) {
    const path = recurringGroup(failures, projectPathOf)?.value;
    return path && path !== "." ? sentence`${path} is a folder, not a file.` : undefined;
  },
};

export const tooLarge: Rule = {
  id: "too-large",
  blame: "mistake",
  messagePattern: /\bfile\b.*(?:exceeds|too (?:large|big))/i,
  readCall: (call) => ({ subject: targetOf(call) }),
  findingKey: ({ subject, pattern }) => aboutFile(subject, `${subject}: ${pattern}`, pattern, "too large"),
  advise(evidence) {
    const { subject: path, failed, text = "" } = recurringGroup(evidence.failures, projectPathOf)?.failures[0] ?? {};
    if (!path || !failed || /^image\b/i.test(text)) return undefined;
    return ifMostlyFails(
      evidence,
      SUCCESS_KEY.whole(failed.tool, path),
      sentence`${path} is too large to read whole: search it, or read it in parts.`,
    );
  },
};
