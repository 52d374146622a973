// first-try explain TOOL [PATH...]
import { existsSync } from "node:fs";
import { distance } from "fastest-levenshtein";
import { UserError } from "../model/user-error.js";
import { explainSheet } from "../present/explain-sheet.js";
import { whyEmpty } from "../present/notes.js";
import { explainTool } from "../run/explain.js";
import { alphabetical } from "../text/words.js";
import { type Context, reading, show } from "./context.js";
import { EXIT, type ExitCode, exitCode } from "./host.js";

const NAMES_SUGGESTED = 3;

export async function explain(context: Context, tool: string, paths: string[]): Promise<ExitCode> {
  const { options, output } = context;
  if (/\.(jsonl?|ndjson|traj|gz)$/.test(tool) && existsSync(tool)) {
    throw new UserError(
      `"${tool}" is a file, but the tool's name comes first.`,
      `Try: first-try explain ${paths[0] ?? "TOOL"} ${tool}`,
    );
  }
  const { report, names, hasArgs } = await reading(context, paths, (input) => explainTool(tool, input, options));
  if (!names.has(tool)) {
    const missing = `"${tool}" is not in the log. The nearest names are: ${nearest(tool, [...names]).join(", ")}`;
    await output.say([...report.warnings, names.size > 0 ? missing : whyEmpty(report, options)]);
    return EXIT.notEnoughData;
  }
  const sheet = explainSheet(tool, report, { top: options.top, hasArgs });
  await show(context, { json: report, csv: ({ explainCsv }) => explainCsv(report.tools, options.top), sheet });
  const hasData = report.totals.firstTries > 0;
  if (!hasData) await output.say([whyEmpty(report, options)]);
  return exitCode(report.gate, hasData);
}

/** A name that holds what was typed comes first: MCP tools carry a long prefix. */
function nearest(typed: string, names: string[]): string[] {
  const wanted = typed.toLowerCase();
  const far = (name: string): number =>
    name.includes(wanted) ? -1 / name.length : distance(wanted, name.slice(0, 200));
  return names
    .map((name) => ({ name, far: far(name.toLowerCase()) }))
    .sort((a, b) => a.far - b.far || alphabetical(a.name, b.name))
    .slice(0, NAMES_SUGGESTED)
    .map(({ name }) => name);
}
