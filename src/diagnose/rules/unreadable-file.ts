// The path is there, and cannot be read as the model asked.

import { aboutFile, projectPathOf } from "../advice/about-file.js";
import { ifMostlyFails, recurring, sentence } from "../advice/thresholds.js";
import { USE } from "../advice/what-worked.js";
import type { Rule } from "../rule.js";
import { inStep, line } from "../rule.js";
import { resolved, targetOf } from "../shell/paths.js";
import { pathOfLine } from "./path-of-line.js";

export const folderAsFile: Rule = {
  id: "folder-as-file",
  blame: "mistake",
  sign: line`^[\w./-]{1,60}: .{1,400}: [Ii]s a directory`,
  readLine(seen) {
    const { step, path } = pathOfLine(seen) ?? {};
    return inStep(step, { subject: path && resolved(path, seen.call, step?.directory) });
  },
  wording: /EISDIR|is a directory/i,
  readCall: (call) => ({ subject: targetOf(call) }),
  heading: ({ subject }) => aboutFile(subject, `${subject} is a directory`, "is a directory (various paths)"),
  advise({ failures }) {
    const path = recurring(failures, projectPathOf)?.value;
    return path && path !== "." ? sentence`${path} is a folder, not a file.` : undefined;
  },
};

export const tooLarge: Rule = {
  id: "too-large",
  blame: "mistake",
  wording: /\bfile\b.*(?:exceeds|too (?:large|big))/i,
  readCall: (call) => ({ subject: targetOf(call) }),
  heading: ({ subject, pattern }) => aboutFile(subject, `${subject}: ${pattern}`, pattern, "too large"),
  advise(evidence) {
    const { subject: path, failed, text = "" } = recurring(evidence.failures, projectPathOf)?.failures[0] ?? {};
    if (!path || !failed || /^image\b/i.test(text)) return undefined;
    return ifMostlyFails(
      evidence,
      USE.whole(failed.tool, path),
      sentence`${path} is too large to read whole: search it, or read it in parts.`,
    );
  },
};
