import { groupBy } from "../../core/groups.js";
import type { Options } from "../../core/options/table.js";
import { toolNamer } from "../../core/tool-names.js";
import { REPORT_VERSION } from "../../report/types.js";
import { alphabetical, listSome } from "../../text/words.js";
import { provedByContrast, retryChangedOnly } from "./by-contrast.js";
import { provedByValidator } from "./by-validator.js";
import type { SuggestCollector } from "./collect.js";
import { commonestCause, failureFacts, isPlainPath, showArgument } from "./facts.js";
import { curedFailures, hasForm, NO_DETAIL, type Suspect, timesWorked } from "./form.js";
import { ignoredArguments } from "./forms/ignored.js";
import { inventedTool, isInventedTool } from "./forms/tool.js";
import { provedElsewhere } from "./other-tools.js";
import type { ToolCalls, ToolFailure } from "./tool-calls.js";
import type { Suggestion, SuggestionList, ToolAtBest } from "./types.js";

// Turns the collected calls into suggestions. Each must be proved in one of three ways: by a validator, by contrast
// with the calls that worked, or by another tool that fails alike.

/** A suggestion, with the failures that it explains. */
export interface ProvedSuggestion {
  suggestion: Suggestion;
  failures: ToolFailure[];
}

/** `listed` are the tools whose schemas the log lists. */
export function proveSuggestions(
  collector: SuggestCollector,
  listed: Iterable<string>,
  options: Options,
): ProvedSuggestion[] {
  const tools = namedTools(collector);
  const real = [
    ...new Set([...listed, ...tools.filter(({ worked }) => worked.hasEverWorked()).map(({ tool }) => tool)]),
  ];
  const invented = tools.filter(isInventedTool);
  const ownProofs = new Map(tools.filter((tool) => !isInventedTool(tool)).map((tool) => [tool, ownProofsOf(tool)]));
  const borrowProofs = provedElsewhere([...ownProofs.values()].flat());

  const aboutArguments = [...ownProofs].flatMap(([tool, own]) => [
    ...joined([...own, ...borrowProofs(tool, unexplainedBy(own, tool))]).map((suspect) => ({
      suggestion: toSuggestion(suspect, tool, options),
      failures: suspect.failures,
    })),
    ...ignoredArguments(tool, options).map((suggestion) => ({ suggestion, failures: [] })),
  ]);
  const aboutTools = invented.flatMap((tool) =>
    inventedTool(tool, real, options).map((suggestion) => ({ suggestion, failures: tool.failures })),
  );
  return [...aboutArguments, ...aboutTools].sort(
    ({ suggestion: a }, { suggestion: b }) =>
      b.saves - a.saves ||
      b.failed - a.failed ||
      alphabetical(a.tool, b.tool) ||
      alphabetical(`${a.argument} ${a.form}`, `${b.argument} ${b.form}`),
  );
}

export function listSuggestions(
  collector: SuggestCollector,
  listed: Iterable<string>,
  options: Options,
  warnings: string[],
): SuggestionList {
  const proved = proveSuggestions(collector, listed, options);
  const named = namedTools(collector);
  const byName = new Map(named.map((tool) => [tool.tool, tool]));
  const tools = groupBy(proved, ({ suggestion }) => suggestion.tool).flatMap(({ key, items }) => {
    const tool = byName.get(key);
    return tool ? toolAtBest(tool, items) : [];
  });
  const gain = ({ atBest, successes, firstTries }: ToolAtBest): number => (atBest ?? firstTries) - successes;
  const partial = named.filter(({ isPartial }) => isPartial).map(({ tool }) => tool);
  const tooMany =
    partial.length > 0
      ? [
          `there were too many failures to keep them all, so only the earlier calls of ${listSome(partial)} were examined. Use --since to see later ones.`,
        ]
      : [];
  return {
    version: REPORT_VERSION,
    suggestions: proved.map(({ suggestion }) => suggestion),
    tools: tools.sort((a, b) => gain(b) - gain(a) || alphabetical(a.tool, b.tool)),
    warnings: [...warnings, ...tooMany],
  };
}

/** Gives each tool the name that it has in the table. */
function namedTools({ tools }: SuggestCollector): ToolCalls[] {
  const nameOf = toolNamer([...tools.values()]);
  return Array.from(tools.values(), (tool) => ({ ...tool, tool: nameOf(tool) }));
}

function ownProofsOf(tool: ToolCalls): Suspect[] {
  const byValidator = provedByValidator(tool);
  return [...byValidator, ...provedByContrast(tool, unexplainedBy(byValidator, tool))].filter(
    ({ path, form, details }) => isPlainPath(path) && (form.name !== "name" || details.every(isPlainPath)),
  );
}

function unexplainedBy(proved: Suspect[], { failures }: ToolCalls): ToolFailure[] {
  const explained = new Set(proved.flatMap((suspect) => suspect.failures));
  return failures.filter((failure) => !explained.has(failure));
}

/** One form of one argument is one suggestion, even if it leads to several errors. */
function joined(suspects: Suspect[]): Suspect[] {
  return groupBy(suspects, ({ form, path }) => `${form.name} ${path}`).map(({ items }) => ({
    ...items[0],
    details: [...new Set(items.flatMap(({ details }) => details))],
    failures: [...new Set(items.flatMap(({ failures }) => failures))],
  }));
}

function toSuggestion(suspect: Suspect, tool: ToolCalls, options: Options): Suggestion {
  const { form, path, issue } = suspect;
  const explained = new Set(suspect.failures);
  const failures = tool.failures.filter((failure) => explained.has(failure));
  const { detail = [], finding, text } = form.describe(suspect, tool, options.examples > 0);
  const isLogged = tool.worked.unlogged === 0 && failures.every(({ args }) => args);
  const cured = curedFailures({ ...suspect, failures }, tool);
  return {
    tool: tool.tool,
    argument: path,
    form: form.name,
    detail,
    finding,
    text,
    cause: commonestCause(failures, issue),
    failed: tool.failures.filter(
      (failure) => explained.has(failure) || (failure.args && hasForm(failure.args, suspect, tool)),
    ).length,
    worked: isLogged ? (timesWorked(suspect, tool) ?? null) : null,
    recovered: cured.length,
    ...failureFacts(failures, options),
    ...pairOf(suspect, options.examples > 0 ? failures : [], cured),
  };
}

/** Shows one real failure. We prefer one whose retry worked, and changed nothing else. */
function pairOf(
  { form, path, details }: Suspect,
  failures: ToolFailure[],
  cured: ToolFailure[],
): Pick<Suggestion, "sent" | "retried" | "pair"> {
  const failure = cured.find((one) => retryChangedOnly(path, one)) ?? cured[0] ?? failures.find(({ args }) => args);
  if (!failure?.args || failures.length === 0) return { sent: null, retried: null, pair: null };
  const isAtFault = (value: unknown): boolean => details.includes(form.detailOf?.(value, path) ?? NO_DETAIL);
  const sent = showArgument(failure.args, path, form.name === "missing" ? undefined : isAtFault);
  const worked = cured.length > 0 ? failure.chain.worked : undefined;
  const retried = worked && showArgument(worked, form.name === "name" ? (details[0] ?? path) : path, () => true);
  const { file, line } = failure.example;
  return {
    sent: sent.value,
    retried: retried?.value ?? null,
    pair: { file, line, sent: sent.text, worked: retried?.text ?? null },
  };
}

function toolAtBest({ tool, firstTries, successes, isPartial }: ToolCalls, proved: ProvedSuggestion[]): ToolAtBest {
  const saved = new Set(proved.flatMap(({ failures }) => failures.filter(({ isFirstTry }) => isFirstTry)));
  const exists = proved.every(({ suggestion }) => suggestion.form !== "tool");
  return { tool, firstTries, successes, atBest: exists ? successes + saved.size : null, isPartial };
}
