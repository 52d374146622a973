// Every kind of failure. The first rule whose sign is found, and can be trusted, decides; without a sign, the first whose wording fits.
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

  // The shell's own complaints.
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

  // The machine, whichever program met it.
  lock,
  sandbox,
  diskFull,
  signing,
  network,

  // A check that never started, since the request was wrong.
  missingManifest,
  missingMainModule,
  unknownOption,
  unknownCommand,
  nothingToCheck,

  // A check's answer.
  conflict,
  gitHook,
  redTests,
  lint,
  formatting,
  brokenBuild,

  // A build tool sums up every failure alike, also one to find what it was asked for.
  missingTarget,
  failedBuild,
  failedTask,

  // A test may print any of the rest on its way, so they come after the answers.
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

/** For a message that no rule knows. */
export const unexplained: Rule = { id: "unexplained", blame: "unknown" };

/** A diagnosis names its rule, since a function cannot pass between threads. */
export function ruleWithId(id: string): Rule {
  return [...RULES, byExitCode].find((rule) => rule.id === id) ?? unexplained;
}
