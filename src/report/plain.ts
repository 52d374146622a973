// A sheet for a pipe: one header, then one whole line for each row, starting with the tool's name.
import stringWidth from "string-width";
import type { Paint } from "./colour.js";
import { printable } from "./safe.js";
import { type Block, type Cell, flatten, LABEL_WIDTH, paragraphs, type Sheet } from "./sheet.js";

/** A longer name is written whole, and pushes only its own line out. */
const MAX_PADDING = 48;

export function plain(sheet: Sheet, paint: Paint): string {
  const { columns, rows } = flatten(sheet);
  const lines = [columns.map(({ title }): Cell => ({ text: title })), ...rows].map((cells) =>
    cells.map(({ text, tone }) => ({ text: printable(text), tone })),
  );
  const last = columns.length - 1;
  const widths = columns.map((_, index) =>
    index === last
      ? 0
      : Math.min(
          MAX_PADDING,
          lines.reduce((width, cells) => Math.max(width, stringWidth(cells[index]?.text ?? "")), 0),
        ),
  );
  const table = lines.map((cells) =>
    cells
      .map(({ text, tone }, index) => {
        const padding = index === last ? "" : " ".repeat(Math.max(0, (widths[index] ?? 0) - stringWidth(text)));
        return columns[index]?.kind === "figure" ? padding + paint(text, tone) : text + padding;
      })
      .join("  ")
      .trimEnd(),
  );
  return paragraphs([rows.length > 0 ? table : [], ...sheet.blocks.map(blockLines), sheet.notes.map(printable)]);
}

function blockLines({ heading, aside, facts, examples }: Block): string[] {
  const body = [
    aside,
    ...facts.flatMap(({ label, lines }) => lines.map((line, index) => (index ? "" : label).padEnd(LABEL_WIDTH) + line)),
    ...examples.flatMap(({ place, quotes }) => [place, ...quotes.map((quote) => `  ${quote}`)]),
  ];
  return [heading, ...body.map((line) => `  ${line}`)].map(printable);
}
