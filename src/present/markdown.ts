// A sheet as GitHub-flavoured Markdown, for a job summary or a pull request.
import { printable, markdownText as text } from "./safe.js";
import type { Lesson } from "./sheet.js";
import { type Block, flatten, paragraphs, type Sheet } from "./sheet.js";

export function markdown(sheet: Sheet): string {
  const { columns, rows } = flatten(sheet);
  const line = (cells: string[]): string => `| ${(sheet.remarkTitle ? cells : cells.slice(0, -1)).join(" | ")} |`;
  const table = [
    line(columns.map(({ title }) => text(title))),
    line(columns.map(({ kind }) => (kind === "figure" ? "---:" : "---"))),
    ...rows.map((cells) => line(cells.map((cell) => text(cell.text)))),
  ];
  const alerts = sheet.alerts.map((alert) => `> ${item(alert)}`);
  return paragraphs([
    sheet.columns.length > 0 ? table : [`## ${text(sheet.title)}`],
    ...sheet.blocks.flatMap(blockLines),
    sheet.lessons?.items.flatMap(lessonLines) ?? [],
    sheet.notes.map((note) => `${text(note)}  `),
    alerts,
  ]);
}

/** At the start of an item, a dash or a number with a dot would open a list of its own. */
function item(content: string): string {
  return `- ${text(content.trim()).replace(/^(\d*)([-+.)=])/, "$1\\$2")}`;
}

/** In a code span nothing needs escaping, which keeps the text readable where it is pasted as it is. */
function code(content: string): string {
  return /[`<>]/.test(content) ? text(content) : `\`${printable(content)}\``;
}

/** The advice leads, so that the list can stand in an agent's instructions. */
function lessonLines({ heading, count, where, facts, advice }: Lesson): string[] {
  const seen = `${code(heading)}: ${text([count, ...where].join(" · "))}`;
  const details = facts.map(
    ({ label, text: fact, aside }) =>
      `${label === "worked" ? `What worked: ${code(fact)}` : text(`${label}: ${fact}`)} ${text(aside)}`,
  );
  const [first, ...rest] = [...(advice ? [`**${text(advice)}**`] : []), seen, ...details];
  return [`- ${first}`, ...rest.map((line) => `  - ${line}`)];
}

function blockLines({ heading, aside, facts, examples }: Block): string[][] {
  const nested = (label: string, lines: string[]): string[] => [item(label), ...lines.map((line) => `  ${item(line)}`)];
  const body = [
    ...facts.flatMap(({ label, lines }) => nested(label, lines)),
    ...examples.flatMap(({ place, quotes }) => nested(place, quotes)),
  ];
  return [[`### ${text(heading)}`], aside ? [text(aside)] : [], body];
}
