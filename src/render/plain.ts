// A sheet for a pipe: one header, then one whole line for each row, starting with the tool's name.

import type { Paint } from "./colour.js";
import { printable } from "./escape.js";
import {
  type Block,
  type Cell,
  FACT_LABEL,
  type FindingView,
  flatten,
  LABEL_WIDTH,
  type Page,
  paragraphs,
} from "./page.js";

/** A longer name is written whole, and pushes only its own line out. */
const MAX_PADDING = 48;

export async function plainText(page: Page, paint: Paint): Promise<string> {
  const { columns, rows } = flatten(page);
  const lines = [columns.map(({ title }): Cell => ({ text: title })), ...rows].map((cells) =>
    cells.map(({ text, tone }) => ({ text: printable(text), tone })),
  );
  // The last column is not padded.
  const padded = columns.slice(0, -1).map((_, index) => lines.map((cells) => cells[index]?.text ?? ""));
  const widthOf = await widthFunction(padded.flat());
  const widths = padded.map((texts) =>
    Math.min(
      MAX_PADDING,
      texts.map(widthOf).reduce((a, b) => Math.max(a, b)),
    ),
  );
  const written = ({ text, tone }: Cell, index: number): string => {
    const width = widths[index];
    const padding = width === undefined ? "" : " ".repeat(Math.max(0, width - widthOf(text)));
    return columns[index]?.kind === "figure" ? padding + paint(text, tone) : text + padding;
  };
  const table = lines.map((cells) => cells.map(written).join("  ").trimEnd());
  return paragraphs([
    rows.length > 0 ? table : [],
    ...page.blocks.map(blockLines),
    ...(page.findings?.items.map(findingLines) ?? []),
    page.footnotes.map(printable),
  ]);
}

/** Loading string-width's Unicode tables takes as long as the rest of a small run, and ASCII does not need them. */
async function widthFunction(texts: string[]): Promise<(text: string) => number> {
  if (texts.every((text) => /^[ -~]*$/.test(text))) return (text) => text.length;
  const { default: stringWidth } = await import("string-width");
  return (text) => stringWidth(text.slice(0, 4 * MAX_PADDING));
}

function findingLines({ heading, count, where, example, facts, advice }: FindingView, index: number): string[] {
  const rank = `${index + 1}  `;
  const body = [
    [...where, ...(example ? [example] : [])].join(" · "),
    ...facts.map(({ label, text, aside }) => `${label.padEnd(FACT_LABEL)}${text}${aside ? `  ${aside}` : ""}`),
    advice ? `→ ${advice}` : "",
  ];
  return [`${rank}${heading}  ${count}`, ...body.filter(Boolean).map((line) => " ".repeat(rank.length) + line)].map(
    printable,
  );
}

function blockLines({ heading, aside, facts, examples }: Block): string[] {
  const body = [
    ...(aside ? [aside] : []),
    ...facts.flatMap(({ label, lines }) => lines.map((line, index) => (index ? "" : label).padEnd(LABEL_WIDTH) + line)),
    ...examples.flatMap(({ place, quotes }) => [place, ...quotes.map((quote) => `  ${quote}`)]),
  ];
  return [heading, ...body.map((line) => `  ${line}`)].map(printable);
}
