// Every kind of failure that we recognise, in the order in which they are tried. The first rule that accepts a line of
// a command's output wins. If none does, or the call is not a command, the first rule that matches the message wins.
import type { Rule } from "../rule.js";
import { alreadyThere } from "./already-there.js";
import {
  brokenBuild,
  conflict,
  failedBuild,
  failedTask,
  formatting,
  gitHook,
  lint,
  redTests,
} from "./check-results.js";
import { complaintWithProgramName, helpText, labelledComplaint, nothingToCommit, plainComplaint } from "./complaint.js";
import { diskFull, lock, network, sandbox, service, signing } from "./environment.js";
import { byExitCode } from "./exit-code.js";
import { fileTool } from "./file-tools.js";
import { missingManifest } from "./missing-manifest.js";
import { missingMainModule, missingModule } from "./missing-module.js";
import { missingPath } from "./missing-path.js";
import { misplacedVariable, missingProgram } from "./missing-program.js";
import { missingTarget } from "./missing-target.js";
import { nothingToCheck } from "./nothing-to-check.js";
import { blocked, declined } from "./refusals.js";
import { rejectedArguments } from "./rejected-arguments.js";
import { respeltCommand } from "./respelt-command.js";
import { scriptError } from "./script-error.js";
import { serverFault } from "./server-fault.js";
import { chainInPowerShell, escapedQuote, hereDocument, shellSyntax } from "./shell-syntax.js";
import { unknownCommand } from "./unknown-command.js";
import { unknownOption } from "./unknown-option.js";
import { unknownTool } from "./unknown-tool.js";
import { folderAsFile, tooLarge } from "./unreadable-file.js";
import { lostBackslashes, unexpandedGlob } from "./windows-paths.js";
import { unmatchedGlob, unquotedPattern } from "./zsh-patterns.js";
import { equalsWord, reservedVariable } from "./zsh-words.js";

export const RULES: Rule[] = [
  // The call never reached its tool.
  declined,
  blocked,
  rejectedArguments,
  unknownTool,

  // The shell itself complained.
  lostBackslashes,
  misplacedVariable,
  missingProgram,
  unquotedPattern,
  unmatchedGlob,
  unexpandedGlob,
  equalsWord,
  reservedVariable,
  chainInPowerShell,
  hereDocument,
  escapedQuote,
  shellSyntax,

  // The machine is at fault, whichever program noticed.
  lock,
  sandbox,
  diskFull,
  signing,
  network,

  // A check never started, because the request was wrong.
  missingManifest,
  missingMainModule,
  unknownOption,
  unknownCommand,
  nothingToCheck,

  // A check ran, and its answer was no.
  conflict,
  gitHook,
  redTests,
  lint,
  formatting,
  brokenBuild,

  // A build tool ends with the same summary for every failure, so we look for a missing target first.
  missingTarget,
  failedBuild,
  failedTask,

  // A test may print any of the remaining errors while it runs, so they come after the checks' answers.
  service,
  serverFault,
  fileTool,
  tooLarge,
  folderAsFile,
  alreadyThere,
  missingPath,
  missingModule,
  scriptError,
  complaintWithProgramName,
  labelledComplaint,
  nothingToCommit,
  helpText,
  plainComplaint,
];

/** Stands in for a rule when none recognises the failure. */
export const unexplained: Rule = { id: "unexplained", blame: "unknown" };

/** A diagnosis holds only its rule's id, because a function cannot be sent between threads. */
export function ruleWithId(id: string): Rule {
  return RULES_BY_ID.get(id) ?? unexplained;
}

const RULES_BY_ID = new Map([...RULES, byExitCode, respeltCommand].map((rule) => [rule.id, rule]));
