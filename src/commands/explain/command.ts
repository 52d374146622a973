// first-try explain TOOL [PATH...]

import { existsSync } from "node:fs";
import { UserError } from "../../core/user-error.js";
import { shellOfTool } from "../../read/helpers/commands.js";
import { gateLines } from "../../report/gate-text.js";
import { whyEmpty } from "../../report/notes.js";
import { nearestNames } from "../../text/nearest.js";
import { shellQuote } from "../../text/words.js";
import { type CommandContext, viewOptions, withInput } from "../shared/context.js";
import { currentFolder, EXIT, type ExitCode, exitCode } from "../shared/host.js";
import { printResult, sayWhyEmpty } from "../shared/print.js";
import { explainCsv } from "./csv.js";
import { explainTool } from "./run.js";
import { explainPage } from "./view.js";

export async function explain(context: CommandContext, [typed = "", ...paths]: string[]): Promise<ExitCode> {
  const tool = typed.normalize();
  const { options, output } = context;
  // It is easy to forget the tool and type `explain calls.jsonl`. But a tool may also have the name of some file.
  const isFile = existsSync(tool);
  const readsStdin = paths.length === 0 && !options.local;
  const looksLikeLog = /\.(jsonl?|ndjson|traj|gz)$/.test(tool);
  if (isFile && (looksLikeLog || (readsStdin && context.host.stdin.isTTY))) throw toolForgotten(tool, paths);

  const { report, names, shellNames, hasArgs, mistakes } = await withInput(context, paths, (input) =>
    explainTool(tool, input, options),
  );
  if (isFile && readsStdin && names.size === 0) throw toolForgotten(tool, paths);
  if (!names.has(tool)) {
    await output.warn([...report.warnings, names.size > 0 ? noSuchTool(tool, names, shellNames) : whyEmpty(report)]);
    return EXIT.notEnoughData;
  }
  await printResult(context, { report, tool, hasArgs, mistakes }, (masked) => ({
    json: masked.report,
    csv: () => explainCsv(masked.report.tools, options.top),
    page: () => explainPage(masked, viewOptions(context, paths), currentFolder(context.host)),
    warnings: masked.report.warnings,
    verdict: gateLines(masked.report),
  }));
  const hasData = report.totals.firstTries > 0;
  if (!hasData) await sayWhyEmpty(context, report);
  return exitCode(report.gate, hasData);
}

function noSuchTool(tool: string, names: Set<string>, shellNames: Set<string>): string {
  // Each coding agent has another name for its shell.
  const [shell] = shellOfTool(tool) ? shellNames : [];
  const hint = shell ? `Its shell tool is ${shell}.` : `The nearest names are: ${nearestNames(tool, names).join(", ")}`;
  return `this log has no tool "${tool}". ${hint}`;
}

function toolForgotten(path: string, others: string[]): UserError {
  const tool = others.find((word) => !existsSync(word)) ?? "TOOL";
  return new UserError(
    `"${path}" is a log, but the tool's name comes first.`,
    `Try: first-try explain ${shellQuote(tool)} ${shellQuote(path)}`,
  );
}
