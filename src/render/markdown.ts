// Draws a page as GitHub-flavoured Markdown, for a job summary or a pull request.

import { printable, markdownText as text } from "./escape.js";
import { type Block, type FindingView, flatten, type Page, paragraphs } from "./page.js";

export function markdown(page: Page): string {
  const { columns, rows } = flatten(page);
  const line = (cells: string[]): string => `| ${(page.noteTitle ? cells : cells.slice(0, -1)).join(" | ")} |`;
  const table = [
    line(columns.map(({ title }) => text(title))),
    line(columns.map(({ kind }) => (kind === "figure" ? "---:" : "---"))),
    ...rows.map((cells) => line(cells.map((cell) => text(cell.text)))),
  ];
  const [headline, ...reasons] = page.verdict ?? [];
  const alerts = page.alerts.map((alert) => `> ${item(alert)}`);
  return paragraphs([
    ...(page.adviceLists ?? []).flatMap(adviceLines),
    [`## ${text(page.title)}`],
    headline ? [`### ${text(headline.replace(/^gate/, "Gate"))}`] : [],
    reasons.map(item),
    page.columns.length > 0 ? table : [],
    ...page.blocks.flatMap(blockLines),
    ...(page.findings?.brief ? [] : (page.findings?.items ?? []).flatMap(findingLines)),
    page.footnotes.map((note) => `${text(note)}  `),
    alerts,
  ]);
}

/** At the start of an item, a dash or a number with a dot would open a nested list, so we escape it. */
function item(content: string): string {
  return `- ${text(content.trim()).replace(/^(\d*)([-+.)=])/, "$1\\$2")}`;
}

/** A code span keeps a text readable as it is. If the text could end the span, or has a tag, we escape it instead. */
function code(content: string): string {
  return /`|<[a-z/!?]/i.test(content.replace(/<(?:n|id|name|path|url|secret|project)>/g, ""))
    ? text(content)
    : `\`${printable(content)}\``;
}

function adviceLines({ project, sentences }: NonNullable<Page["adviceLists"]>[number]): string[][] {
  return [
    [project === null ? "## Advice" : `## Advice for ${text(project)}`],
    sentences.map((sentence) => `- ${printable(sentence)}`),
  ];
}

function findingLines({ heading, count, where, example, facts, advice }: FindingView, index: number): string[][] {
  const details = facts.map(({ label, text: fact, aside = "", isCode }) =>
    `- ${text(label)}: ${isCode ? code(fact) : text(fact)} ${text(aside)}`.trimEnd(),
  );
  return [
    [`### ${index + 1}. ${code(heading)}`],
    [
      item([count, ...where].join(" · ")),
      ...details,
      ...(advice ? [`- advice: ${printable(advice)}`] : []),
      ...(example ? [`- example: ${code(example)}`] : []),
    ],
  ];
}

function blockLines({ heading, aside, facts, examples }: Block): string[][] {
  const nested = (label: string, lines: string[]): string[] => [item(label), ...lines.map((line) => `  ${item(line)}`)];
  const body = [
    ...facts.flatMap(({ label, lines }) => nested(label, lines)),
    ...examples.flatMap(({ place, quotes }) => nested(place, quotes)),
  ];
  return [[`### ${text(heading)}`], aside ? [text(aside)] : [], body];
}
