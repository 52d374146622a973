// A sheet as GitHub-flavoured Markdown, for a job summary or a pull request.
import { markdownText as text } from "./safe.js";
import { type Block, flatten, type Sheet } from "./sheet.js";

export function markdown(sheet: Sheet): string {
  const { columns, rows } = flatten(sheet);
  const line = (cells: string[]): string => `| ${cells.join(" | ")} |`;
  const table = [
    line(columns.map(({ title }) => title)),
    line(columns.map(({ kind }) => (kind === "figure" ? "---:" : "---"))),
    ...rows.map((cells) => line(cells.map((cell) => text(cell.text)))),
  ];
  const parts = [
    table,
    ...sheet.blocks.map(blockLines),
    sheet.notes.map(item),
    sheet.alerts.map((alert) => `> ${item(alert)}`),
  ];
  return `${parts
    .filter((part) => part.length > 0)
    .map((part) => part.join("\n"))
    .join("\n\n")}\n`;
}

/** At the start of an item, a dash or a number with a dot would open a list of its own. */
function item(content: string): string {
  return `- ${text(content.trim()).replace(/^(\d*)([-+.)=])/, "$1\\$2")}`;
}

function blockLines({ heading, aside, facts }: Block): string[] {
  const lines = facts.flatMap((fact) => [
    ...(fact.label ? [`- ${fact.label}`] : []),
    `${fact.quoted ? "    " : "  "}${item(fact.text)}`,
  ]);
  return [`### ${text(heading)}`, "", text(aside), ...(lines.length > 0 ? ["", ...lines] : [])];
}
