import { UserError } from "../../core/user-error.js";
import { MIN_SESSIONS } from "../../diagnose/advice/evidence.js";
import { ruleListsText } from "../../render/markdown.js";
import { type CommandContext, viewOptions, withInput } from "../shared/context.js";
import { currentFolder, type ExitCode, exitCode } from "../shared/host.js";
import { withoutSecrets } from "../shared/mask-result.js";
import { printResult, sayWhyEmpty } from "../shared/print.js";
import { mistakesCsv } from "./csv.js";
import { findMistakes } from "./run.js";
import type { MistakeList } from "./types.js";
import { mistakesPage, ruleLists } from "./view.js";

// first-try mistakes [PATH...]

export async function mistakes(context: CommandContext, paths: string[]): Promise<ExitCode> {
  const { options, format, host } = context;
  if (options.advice && format !== "table")
    throw new UserError(`--advice prints only the rules, so it cannot be combined with --format ${format}.`);
  const { list, report } = await withInput(context, paths, (input) => findMistakes(input, options));
  const here = currentFolder(host);

  if (options.advice) await printAdvice(context, withoutSecrets(list, options.examples === 0), here);
  else {
    await printResult(context, { list, report }, (masked) => ({
      json: masked.list,
      csv: () => mistakesCsv(masked.list.mistakes.slice(0, options.top)),
      page: () => mistakesPage(masked.list, masked.report, viewOptions(context, paths), here),
      warnings: masked.list.warnings,
    }));
  }
  const hasData = list.totals.calls > 0;
  if (!hasData) await sayWhyEmpty(context, report);
  return exitCode(null, hasData);
}

async function printAdvice({ output, options }: CommandContext, list: MistakeList, here: string): Promise<void> {
  const lists = ruleLists(list.mistakes.filter(({ advice }) => advice).slice(0, options.top), here);
  await output.print(ruleListsText(lists));
  const none =
    lists.length === 0 && list.totals.calls > 0
      ? [`there is no rule yet. A rule needs the same mistake in ${MIN_SESSIONS} sessions of one project.`]
      : [];
  await output.warnUnmasked([...list.warnings, ...none]);
}
