import type { Counts } from "../../core/counts.js";
import { agentsOf } from "../../read/formats/index.js";
import { fraction, percent, withEllipses } from "../../render/figures.js";
import { type Item, type NextStep, type Part, pairFacts, paragraph } from "../../render/page.js";
import { failedCalls } from "../../report/tool-totals.js";
import type { Report, ToolRow } from "../../report/types.js";
import { formatCount, plural } from "../../text/words.js";
import type { Mistake } from "../mistakes/types.js";
import { headingOf, sessionsText, worthListing } from "../mistakes/view.js";
import type { ViewOptions } from "../shared/context.js";
import type { Suggestion, SuggestionList } from "../suggest/types.js";
import { suggestionLists } from "../suggest/view.js";
import type { TableResult } from "./what-to-fix.js";

// Says what to fix first. We advise only what the reader can change: a tool's owner gets a suggestion, and a coding
// agent's user gets rules.

const RULES_SHOWN = 3;
const IGNORED_SHOWN = 2;

export function fixFirst(
  { report, suggestionList, mistakeList }: TableResult,
  view: ViewOptions,
): { parts: Part[]; next: NextStep[] } {
  const isAgentLog = agentsOf(report.sources).length > 0;
  // The owner of a tool can change the tool, which is better than a rule that tells the model to obey it.
  const findings = worthListing(mistakeList?.mistakes ?? []).filter(
    ({ programs }) => isAgentLog || programs.length > 0,
  );
  const suggestions = suggestionList?.suggestions ?? [];
  const forOwner = suggestionList && bestSuggestion(suggestionList, view);
  const plainCause = forOwner || isAgentLog ? undefined : dominantCause(report);

  const commands = [
    ...(suggestions.length > 0 || (plainCause && !suggestionList) ? [["suggest"]] : []),
    ...(findings.length > 0 ? [["mistakes"]] : []),
  ];
  // A name that starts with a dash would be read as an option.
  const [worst] = report.tools
    .filter(({ tool, causes }) => causes.length > 0 && !tool.startsWith("-"))
    .sort((a, b) => Number(b === plainCause?.row) - Number(a === plainCause?.row) || failedCalls(b) - failedCalls(a));
  if (commands.length === 0 && worst) commands.push(["explain", worst.tool]);

  return {
    parts: [
      paragraph(
        suggestions
          .filter(({ form }) => form === "ignored")
          .slice(0, IGNORED_SHOWN)
          .map(ignoredSentence),
      ),
      ...(forOwner ?? plainCause?.parts ?? []),
      topRules(findings),
      ...(view.isDocument && suggestionList ? suggestionLists(suggestionList, view) : []),
    ],
    next: commands.map((words, index) => ({ label: index === 0 ? "Next" : "Or", command: view.commandLine(words) })),
  };
}

function ignoredSentence({ tool, argument, worked }: Suggestion): string {
  return `${tool} looks better than it is. In ${plural(worked ?? 0, "call")} that worked, it probably ignored \`${argument}\`, which its schema lacks.`;
}

function bestSuggestion({ suggestions, tools }: SuggestionList, { isDocument }: ViewOptions): Part[] | undefined {
  const best = suggestions.find(({ saves }) => saves > 0);
  const counts = tools.find(({ tool }) => tool === best?.tool);
  if (!best || !counts) return undefined;
  const { tool, saves, finding, text, pair } = best;
  const { firstTries, successes, isPartial } = counts;
  if (best.form === "tool") {
    return [
      {
        kind: "list",
        style: "compact",
        title: `The model keeps calling ${tool}, which does not exist.`,
        items: [{ heading: text }],
      },
    ];
  }
  const reach = { firstTries, successes: successes + saves };
  const share = isPartial ? "In many of its failures" : `In ${ofItsFailures(saves, counts)}`;
  const item: Item = {
    heading: `${share}, ${finding}.`,
    facts: pair ? pairFacts({ label: "sent", text: pair.sent }, undefined) : [],
    advice: [
      isPartial
        ? text
        : `${text} Then ${tool} could reach ${percent(reach.successes / firstTries)} (${fraction(reach)}).`,
    ],
  };
  // A document goes on to list every suggestion, so it needs only the sentence.
  if (isDocument) return [paragraph([`Fix ${tool} first.`, item.heading])];
  return [{ kind: "list", style: "compact", title: `Fix ${tool} first.`, items: [item] }];
}

/** Without a suggestion, we can still point at a tool whose failures mostly have one cause. */
function dominantCause({ tools }: Report): { row: ToolRow; parts: Part[] } | undefined {
  const [row] = tools
    .filter(({ verdict }) => verdict === "schema" || verdict === "one-cause")
    .sort((a, b) => (b.finding?.count ?? 0) - (a.finding?.count ?? 0));
  if (!row?.finding || row.group !== null) return undefined;
  const share = ofItsFailures(row.finding.count, row);
  const title =
    row.verdict === "schema"
      ? `Fix ${row.tool} first. One mistake is behind ${share}:`
      : `In ${row.tool}, one cause is behind ${share}:`;
  return {
    row,
    parts: [{ kind: "list", style: "compact", title, items: [{ heading: withEllipses(row.finding.pattern) }] }],
  };
}

function ofItsFailures(count: number, { firstTries, successes }: Counts): string {
  const failures = firstTries - successes;
  if (count < failures) return `${formatCount(count)} of its ${plural(failures, "failure")}`;
  return count === 1 ? "its one failure" : `all ${formatCount(count)} of its failures`;
}

function topRules(findings: Mistake[]): Part {
  const rules = findings.filter(({ advice }) => advice);
  const shown = (rules.length > 0 ? rules : findings).slice(0, RULES_SHOWN);
  const items = shown.map((one) => ({ count: sessionsText(one), heading: one.advice ?? headingOf(one) }));
  const top = (rules.length || findings.length) > RULES_SHOWN ? ". The top three:" : ":";
  const title =
    rules.length > 0
      ? `${plural(rules.length, "rule")} to put in AGENTS.md, which your agent reads${top}`
      : `${plural(findings.length, "problem keeps", "problems keep")} coming back${top}`;
  return { kind: "list", style: "compact", title, items };
}
