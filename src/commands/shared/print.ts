import { painter } from "../../render/colour.js";
import { toJson } from "../../render/escape.js";
import type { Messages } from "../../render/messages.js";
import type { Page } from "../../render/page.js";
import { type PlainTable, plainText } from "../../render/plain.js";
import { whyEmpty } from "../../report/notes.js";
import type { Report } from "../../report/types.js";
import type { CommandContext } from "./context.js";
import { columnsOf, usesColour } from "./host.js";
import { withoutSecrets } from "./mask-result.js";

// Every result leaves through `printResult`, which masks its secrets and draws it in the chosen format. Each
// renderer is loaded when it is used, because start-up is most of a small run.

/** One result, in the forms that the output formats draw from. */
export interface Views extends Partial<Messages> {
  json: unknown;
  csv(): Promise<string>;
  page(): Page | Promise<Page>;
  /** If this is given, a pipe gets it in place of the page. */
  piped?(): PlainTable;
}

export async function printResult<Result>(
  context: CommandContext,
  result: Result,
  viewsOf: (masked: Result) => Views,
): Promise<void> {
  const { host, output, options, hints } = context;
  const views = viewsOf(withoutSecrets(result, options.examples === 0));
  const { warnings = [], verdict = [] } = views;
  const { text, nextSteps = "" } = await render(views, { warnings, verdict }, context);
  // A blank line sets the warnings apart where they appear on the same screen.
  const sharesScreen = context.format === "table" && host.stdout.isTTY && host.stderr.isTTY;
  await output.print(sharesScreen && warnings.length + hints.length > 0 ? `${text}\n` : text);
  // On a terminal, the warnings follow the figures that they are about, and the screen ends with what to do next.
  await output.warnUnmasked([...warnings, ...hints]);
  await output.print(nextSteps);
  await output.warnUnmasked(verdict);
}

async function render(
  views: Views,
  messages: Messages,
  { format, host }: CommandContext,
): Promise<{ text: string; nextSteps?: string }> {
  if (format === "json") return { text: toJson(views.json, 2) };
  if (format === "csv") return { text: await views.csv() };
  if (format === "markdown")
    return { text: (await import("../../render/markdown.js")).markdown(await views.page(), messages) };
  if (format === "html") return { text: (await import("../../render/html.js")).html(await views.page(), messages) };

  const paint = painter(usesColour(host.stdout, host.env));
  if (views.piped && !host.stdout.isTTY) return { text: await plainText(views.piped(), paint) };
  const { terminal, nextSteps } = await import("../../render/terminal.js");
  const page = await views.page();
  return { text: terminal(page, { width: columnsOf(host.stdout), paint }), nextSteps: nextSteps(page, paint) };
}

/** If `--local` found nothing, its own warning has already said so. */
export async function sayWhyEmpty({ options, output }: CommandContext, report: Report): Promise<void> {
  if (!options.local || report.sources.length > 0) await output.warn([whyEmpty(report)]);
}
