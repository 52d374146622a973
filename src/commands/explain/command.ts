// first-try explain TOOL [PATH...]

import { existsSync } from "node:fs";
import { UserError } from "../../core/user-error.js";
import { whyEmpty } from "../../report/notes.js";
import { nearestNames } from "../../text/nearest.js";
import { shellQuote } from "../../text/words.js";
import { type CommandContext, printResult, withInput } from "../shared/context.js";
import { EXIT, type ExitCode, exitCode } from "../shared/host.js";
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

  const { report, names, hasArgs } = await withInput(context, paths, (input) => explainTool(tool, input, options));
  if (isFile && readsStdin && names.size === 0) throw toolForgotten(tool, paths);
  if (!names.has(tool)) {
    const missing = `"${tool}" is not in the log. The nearest names are: ${nearestNames(tool, names).join(", ")}`;
    await output.warn([...report.warnings, names.size > 0 ? missing : whyEmpty(report)]);
    return EXIT.notEnoughData;
  }
  await printResult(context, { report, tool }, ({ report, tool }) => ({
    json: report,
    csv: () => explainCsv(report.tools, options.top),
    page: explainPage(tool, report, { top: options.top, hasArgs }),
  }));
  const hasData = report.totals.firstTries > 0;
  if (!hasData) await output.warn([whyEmpty(report)]);
  return exitCode(report.gate, hasData);
}

function toolForgotten(path: string, others: string[]): UserError {
  const tool = others.find((word) => !existsSync(word)) ?? "TOOL";
  return new UserError(
    `"${path}" is a log, but the tool's name comes first.`,
    `Try: first-try explain ${shellQuote(tool)} ${shellQuote(path)}`,
  );
}
