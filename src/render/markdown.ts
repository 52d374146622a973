import { markdownText, printable } from "./escape.js";
import type { Messages } from "./messages.js";
import {
  type Column,
  type Item,
  joinBlocks,
  type Page,
  type Part,
  type RuleList,
  type Section,
  splitAtCode,
} from "./page.js";

// Draws a page as GitHub-flavoured Markdown, for a job summary, an issue or a pull request.

export function markdown(page: Page, { warnings, verdict }: Messages): string {
  const [headline, ...reasons] = verdict;
  return joinBlocks([
    ...(page.ruleLists ?? []).flatMap((list) => ruleListLines(list, true)),
    [`## ${markdownText(page.title)}`],
    headline ? [`### ${markdownText(headline.replace(/^gate/, "Gate"))}`] : [],
    reasons.map((reason) => `- ${sentence(reason)}`),
    ...page.parts.flatMap(partBlocks),
    warnings.map((warning) => `> - ${sentence(warning)}`),
  ]);
}

/** The rules alone, ready to append to a file. They need headings only if they are for several projects. */
export function ruleListsText(lists: RuleList[]): string {
  return joinBlocks(lists.flatMap((list) => ruleListLines(list, lists.length > 1)));
}

/** A rule is safe to write as it is. Whatever it quotes from a log is a plain word in a code span. */
function ruleListLines({ project, sentences }: RuleList, hasHeading: boolean): string[][] {
  const heading = project === null ? "## Advice" : `## Advice for ${markdownText(project)}`;
  return [hasHeading ? [heading] : [], sentences.map((rule) => `- ${printable(rule)}`)];
}

function partBlocks(part: Part): string[][] {
  switch (part.kind) {
    case "paragraph":
      return [part.sentences.map(sentence)];
    case "table":
      return part.sections.flatMap((section) => sectionBlocks(section, part.columns));
    case "list":
      return part.items.length === 0
        ? []
        : [
            part.title ? [`### ${sentence(part.title)}`] : [],
            part.items.flatMap((item) => itemLines(item, part.style === "tasks")),
          ];
    case "trends":
      return [];
  }
}

function sectionBlocks({ title, rows, folded }: Section, columns: Column[]): string[][] {
  const line = (texts: string[]): string =>
    `| ${texts.filter((_, index) => columns[index]?.kind !== "mark").join(" | ")} |`;
  const allRows = [...rows, ...(folded?.rows ?? [])];
  const table = [
    line(columns.map((column) => markdownText(column.title))),
    line(columns.map(({ kind }) => (kind === "figure" ? "---:" : "---"))),
    ...allRows.map(({ cells }) => line(cells.map(({ text }) => markdownText(text)))),
  ];
  return [title ? [sentence(title)] : [], allRows.length > 0 ? table : []];
}

/** A task starts with what to do, and its evidence follows. */
function itemLines({ count, heading, aside, facts = [], notes = [], advice = [] }: Item, isTask: boolean): string[] {
  const title = sentence([count, heading].filter(Boolean).join(" ")) + (aside ? ` (${markdownText(aside)})` : "");
  const evidence = [
    ...facts.map(
      ({ label, text, isQuoted }) =>
        `${label && `${markdownText(label)}: `}${isQuoted ? codeSpan(text) : sentence(text)}`,
    ),
    ...notes.map(sentence),
  ];
  const [first, ...rest] =
    isTask && advice.length > 0
      ? [`[ ] ${advice.map(sentence).join(" ")}`, title, ...evidence]
      : [title, ...evidence, ...advice.map((one) => `→ ${sentence(one)}`)];
  return [`- ${first}`, ...rest.map((line) => `  - ${line}`)];
}

/** At the start of a line, a dash or a number with a dot would open a list, so we escape it. */
function sentence(text: string): string {
  const parts = splitAtCode(text.trim()).map((part, index) => (index % 2 === 0 ? markdownText(part) : codeSpan(part)));
  return parts.join("").replace(/^(\d*)([-+.)=])(?!\d)/, "$1\\$2");
}

/** A code span keeps a text readable as it is. If the text could end the span, or has a tag, we escape it instead. */
function codeSpan(text: string): string {
  const isSafe = text !== "" && !/`|<[a-z/!?]/i.test(text.replace(/<(?:secret|project|address)>/g, ""));
  return isSafe ? `\`${printable(text)}\`` : markdownText(text);
}
