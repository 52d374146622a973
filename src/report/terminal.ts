// A sheet for a person at a terminal. It fits the width by shortening text, never a number.
import Table from "cli-table3";
import truncate from "cli-truncate";
import stringWidth from "string-width";
import wrapAnsi from "wrap-ansi";
import type { Paint } from "./colour.js";
import { LABEL_WIDTH } from "./plain.js";
import { printable } from "./safe.js";
import type { Block, Cell, Column, Remark, Section, Sheet, SheetRow } from "./sheet.js";

const GAP = 2;
const BAR = 10;
const MIN_NAME = 8;
/** The bar gives way before a name is cut shorter than this. */
const FAIR_NAME = 20;
const MAX_NAME = 44;
/** With less room than this beside the figures, remarks go under their row. */
const MIN_REMARK = 56;
const REMARK_LABEL = 10;
/** cli-table3 takes time that grows with the square of its rows. */
const ROWS_A_TABLE = 25;

const BORDERS = [
  "top",
  "top-mid",
  "top-left",
  "top-right",
  "bottom",
  "bottom-mid",
  "bottom-left",
  "bottom-right",
  "left",
  "left-mid",
  "mid",
  "mid-mid",
  "right",
  "right-mid",
];
const CHARS = { ...Object.fromEntries(BORDERS.map((name) => [name, ""])), middle: " ".repeat(GAP) };

interface Layout {
  columns: (Column & { index: number; width: number })[];
  /** The room for remarks beside the figures, or 0 if they go underneath. */
  beside: number;
  width: number;
  paint: Paint;
}

export function terminal(sheet: Sheet, width: number, paint: Paint): string {
  const sections = sheet.sections.map(folded);
  const rows = sections.flatMap((section) => section.rows);
  const layout = { ...fit(sheet.columns, rows, width), width, paint };
  const parts = [
    ...sections.map((section, index) => [
      ...(index === 0 ? header(sheet, layout) : []),
      ...sectionLines(section, layout),
    ]),
    ...sheet.blocks.map((block) => blockLines(block, layout)),
    sheet.notes.flatMap((note) => wrap(note, width)),
    sheet.next ? [`${paint("Next:", "bold")} ${printable(sheet.next)}`] : [],
  ];
  return `${parts
    .filter((part) => part.length > 0)
    .map((part) => part.join("\n"))
    .join("\n\n")}\n`;
}

function folded(section: Section): Section {
  const hidden = new Set(section.fold?.rows);
  return { ...section, rows: section.rows.filter((row) => !hidden.has(row)) };
}

function fit(all: Column[], rows: SheetRow[], width: number): Pick<Layout, "columns" | "beside"> {
  let columns = all.map((column, index) => {
    const widest = rows.reduce(
      (most, { cells }) => Math.max(most, stringWidth(printable(cells[index]?.text ?? ""))),
      column.title.length,
    );
    return {
      ...column,
      index,
      width: column.kind === "mark" ? BAR : column.kind === "name" ? Math.min(widest, MAX_NAME) : widest,
    };
  });
  const used = (): number => columns.reduce((total, column) => total + column.width + GAP, -GAP);
  const shrinkNames = (least: number, room: number): void => {
    while (used() > room) {
      const [widest] = columns
        .filter((column) => column.kind === "name" && column.width > least)
        .sort((a, b) => b.width - a.width);
      if (!widest) return;
      widest.width--;
    }
  };
  shrinkNames(FAIR_NAME, width);
  if (used() > width) return fitWithoutMarks();
  return { columns, beside: width - used() - GAP >= MIN_REMARK ? width - used() - GAP : 0 };

  function fitWithoutMarks(): Pick<Layout, "columns" | "beside"> {
    columns = columns.filter(({ kind }) => kind !== "mark");
    shrinkNames(MIN_NAME, width);
    return { columns, beside: 0 };
  }
}

/** One line for each row of texts, lined up in the layout's columns. */
function aligned(rows: string[][], { columns }: Layout): string[] {
  return Array.from({ length: Math.ceil(rows.length / ROWS_A_TABLE) }, (_, page) => {
    const table = new Table({
      chars: CHARS,
      style: { head: [], border: [], "padding-left": 0, "padding-right": 0 },
      colWidths: columns.map(({ width }) => width),
      colAligns: columns.map(({ kind }) => (kind === "figure" ? "right" : "left")),
    });
    table.push(...rows.slice(page * ROWS_A_TABLE, (page + 1) * ROWS_A_TABLE));
    return table.toString().split("\n");
  }).flat();
}

function header(sheet: Sheet, layout: Layout): string[] {
  const { columns, beside, width, paint } = layout;
  const [titles = ""] = aligned([columns.map(({ title }) => title)], layout);
  const line = beside ? `${titles}${" ".repeat(GAP)}${sheet.remarkTitle}` : titles;
  return [paint(line, "bold"), paint("─".repeat(beside ? width : Math.min(width, titles.length)), "dim")];
}

function sectionLines({ title, rows, fold }: Section, layout: Layout): string[] {
  const { columns, beside, width, paint } = layout;
  const texts = rows.map(({ cells }) => columns.map((column) => cellText(cells[column.index], column.width, paint)));
  const lines = aligned(texts, layout).flatMap((line, index) => {
    const remarks = (rows[index]?.remarks ?? []).flatMap((remark) => remarkLines(remark, beside || width - GAP, paint));
    const [first, ...rest] = remarks;
    if (!beside || first === undefined) return [line.trimEnd(), ...remarks.map((text) => " ".repeat(GAP) + text)];
    return [line + " ".repeat(GAP) + first, ...rest.map((text) => " ".repeat(width - beside) + text)];
  });
  const dimmed = (text: string | undefined): string[] =>
    text ? wrap(text, width).map((line) => paint(line, "dim")) : [];
  return [...dimmed(title), ...lines, ...dimmed(fold?.text)];
}

function cellText(cell: Cell | undefined, width: number, paint: Paint): string {
  if (!cell?.mark) return paint(truncate(printable(cell?.text ?? ""), width, { position: "middle" }), cell?.tone);
  const { rate } = cell.mark;
  const filled = rate > 0 && rate < 1 ? Math.min(Math.max(Math.round(rate * BAR), 1), BAR - 1) : rate * BAR;
  return paint("█".repeat(filled), cell.tone) + paint("░".repeat(BAR - filled), "dim");
}

function remarkLines({ label, tone, text, lead }: Remark, width: number, paint: Paint): string[] {
  const room = Math.max(width - REMARK_LABEL, MIN_NAME);
  const said = truncate(printable(text), room);
  const leads = lead
    ? wrap(lead, room - 2).map((line, index) => `${" ".repeat(REMARK_LABEL)}${index ? " " : "→"} ${line}`)
    : [];
  return [
    paint(label.padEnd(REMARK_LABEL), tone) + paint(said, tone === "dim" ? tone : undefined),
    ...leads.map((line) => paint(line, "dim")),
  ];
}

function blockLines({ heading, aside, facts }: Block, { width, paint }: Layout): string[] {
  const room = Math.max(width - GAP - LABEL_WIDTH, MIN_NAME);
  const lines = facts.flatMap(({ label, text, quoted }) => {
    const texts = quoted ? [paint(`  ${truncate(printable(text), room - 2)}`, "dim")] : wrap(text, room);
    return texts.map((line, index) => `  ${(index ? "" : label).padEnd(LABEL_WIDTH)}${line}`);
  });
  return [
    ...wrap(heading, width).map((line) => paint(line, "bold")),
    ...wrap(aside, width - GAP).map((line) => `  ${line}`),
    ...lines,
  ];
}

export function wrap(text: string, width: number): string[] {
  return wrapAnsi(printable(text), Math.max(width, MIN_NAME), { hard: true }).split("\n");
}
