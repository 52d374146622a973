import { printable } from "./escape.js";
import { BLOCK_LABEL_WIDTH, type Block, FINDING_LABEL_WIDTH, type FindingView } from "./page.js";

// The parts of a piped page that come below the table: findings and causes.

export function findingLines({ heading, count, where, example, facts, advice }: FindingView, index: number): string[] {
  const rank = `${index + 1}  `;
  const body = [
    [...where, ...(example ? [example] : [])].join(" · "),
    ...facts.map(({ label, text, aside }) => `${label.padEnd(FINDING_LABEL_WIDTH)}${text}${aside ? `  ${aside}` : ""}`),
    advice ? `→ ${advice}` : "",
  ];
  const indented = body.filter(Boolean).map((line) => " ".repeat(rank.length) + line);
  return [`${rank}${heading}  ${count}`, ...indented].map(printable);
}

export function blockLines({ heading, aside, facts, examples }: Block): string[] {
  const body = [
    ...(aside ? [aside] : []),
    ...facts.flatMap(({ label, lines }) =>
      lines.map((line, index) => (index ? "" : label).padEnd(BLOCK_LABEL_WIDTH) + line),
    ),
    ...examples.flatMap(({ place, quotes }) => [place, ...quotes.map((quote) => `  ${quote}`)]),
  ];
  return [heading, ...body.map((line) => `  ${line}`)].map(printable);
}
