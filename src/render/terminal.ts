// Draws a page for a person at a terminal.

import Table from "cli-table3";
import truncate from "cli-truncate";
import stringWidth from "string-width";
import wrapAnsi from "wrap-ansi";
import { serverOf } from "../core/labels.js";
import { shorten } from "../text/excerpt.js";
import type { Paint } from "./colour.js";
import { printable } from "./escape.js";
import { type ColumnLayout, fitColumns, GAP } from "./fit.js";
import {
  BLOCK_LABEL_WIDTH,
  type Block,
  type Cell,
  condensed,
  FINDING_LABEL_WIDTH,
  type FindingView,
  type Page,
  paragraphs,
  type RowNote,
  type Section,
  type Tone,
} from "./page.js";

const INDENT = " ".repeat(GAP);
const NOTE_LABEL_WIDTH = 10;
const QUOTED_LINES = 2;
const MIN_TEXT = 10;
const MAX_WRAPPED = 4000;
/** cli-table3 takes time that grows with the square of the number of rows, so we give it a few at a time. */
const ROWS_PER_TABLE = 25;

const BORDERS =
  "top top-mid top-left top-right bottom bottom-mid bottom-left bottom-right left left-mid mid mid-mid right right-mid";
const CHARS = { ...Object.fromEntries(BORDERS.split(" ").map((name) => [name, ""])), middle: INDENT };

interface Layout extends ColumnLayout {
  width: number;
  paint: Paint;
}

export function terminal(page: Page, width: number, paint: Paint): string {
  const sections = condensed(page.sections);
  const rows = sections.flatMap((section) => section.rows);
  const layout = { ...fitColumns(page.columns, rows, width), width, paint };
  const [first, ...others] = sections.map((section) => sectionLines(section, layout));
  const { title = "", brief = false, items = [] } = page.findings ?? {};
  const findings = items.map((finding, index) =>
    findingLines(finding, `${index + 1}`.padEnd(`${items.length}`.length + GAP), brief, layout),
  );
  return paragraphs([
    first ? [...header(page, layout), ...first] : [],
    ...others,
    ...page.blocks.map((block) => blockLines(block, layout)),
    ...(brief ? [] : findings),
    page.footnotes.flatMap((note) => wrap(note, width)),
    brief && findings.length > 0 ? [paint(title, "bold"), ...findings.flat()] : [],
    // We leave commands for the terminal to wrap, so that they can be copied whole.
    (page.next ?? []).map((command, index) => `${paint(index ? "  or:" : "Next:", "bold")} ${printable(command)}`),
  ]);
}

/** One line for each row of texts, lined up in the layout's columns. */
function aligned(rows: string[][], { columns }: Layout): string[] {
  return Array.from({ length: Math.ceil(rows.length / ROWS_PER_TABLE) }, (_, page) => {
    const table = new Table({
      chars: CHARS,
      style: { head: [], border: [], "padding-left": 0, "padding-right": 0 },
      colWidths: columns.map(({ width }) => width),
      colAligns: columns.map(({ kind }) => (kind === "figure" ? "right" : "left")),
    });
    table.push(...rows.slice(page * ROWS_PER_TABLE, (page + 1) * ROWS_PER_TABLE));
    return table.toString().split("\n");
  }).flat();
}

function header(page: Page, layout: Layout): string[] {
  const { columns, noteWidth, width, paint } = layout;
  const [titles = ""] = aligned([columns.map(({ title, width }) => cut(printable(title), width, "end"))], layout);
  return [paint(noteWidth ? titles + INDENT + page.noteTitle : titles, "bold"), paint("─".repeat(width), "dim")];
}

function sectionLines({ title, rows, fold }: Section, layout: Layout): string[] {
  const { columns, noteWidth, width, paint } = layout;
  const texts = rows.map(({ cells }) => columns.map((column) => cellText(cells[column.index], column.width, paint)));
  const lines = aligned(texts, layout).flatMap((line, index) => {
    const remarks = (rows[index]?.notes ?? []).flatMap((note) => noteLines(note, noteWidth || width - GAP, paint));
    const [first, ...rest] = remarks;
    if (!noteWidth || first === undefined) return [line.trimEnd(), ...remarks.map((text) => INDENT + text)];
    return [line + INDENT + first, ...rest.map((text) => " ".repeat(width - noteWidth) + text)];
  });
  const aside = (text = ""): string[] => (text ? wrap(text, width).map((line) => paint(line, "dim")) : []);
  return [...aside(title), ...lines, ...aside(fold?.text)];
}

function cellText(cell: Cell | undefined, width: number, paint: Paint): string {
  const text = printable(cell?.text ?? "");
  // The tools of one MCP server differ only at the end of their names.
  if (!cell?.mark) return paint(cut(text, width, serverOf(text) ? "start" : "middle"), cell?.tone);
  const { rate } = cell.mark;
  // A bar is full or empty only when the rate is.
  const filled = rate > 0 && rate < 1 ? Math.min(Math.max(Math.round(rate * width), 1), width - 1) : rate * width;
  return paint("█".repeat(filled), cell.tone) + paint("░".repeat(width - filled), "dim");
}

function noteLines({ label, tone, text, lead }: RowNote, width: number, paint: Paint): string[] {
  const room = Math.max(width - NOTE_LABEL_WIDTH, MIN_TEXT);
  const margin = " ".repeat(NOTE_LABEL_WIDTH);
  // A finding with a lead is worth a second line.
  const [first = "", ...rest] = clamp(text, room, lead ? 2 : 1).map((line) =>
    paint(line, tone === "dim" ? tone : undefined),
  );
  const leads = lead ? wrap(lead, room - 2).map((line, index) => paint(`${index ? " " : "→"} ${line}`, "dim")) : [];
  return [paint(label.padEnd(NOTE_LABEL_WIDTH), tone) + first, ...[...rest, ...leads].map((line) => margin + line)];
}

function blockLines({ heading, aside, facts, examples }: Block, { width, paint }: Layout): string[] {
  const room = width - GAP - BLOCK_LABEL_WIDTH;
  const quote = (text: string): string[] =>
    clamp(text, width - 2 * GAP, QUOTED_LINES).map((line) => INDENT + paint(line, "dim"));
  const body = [
    ...(aside ? wrap(aside, width - GAP) : []),
    ...facts.flatMap(({ label, lines }) =>
      lines
        .flatMap((line) => wrap(line, room))
        .map((line, index) => (index ? "" : label).padEnd(BLOCK_LABEL_WIDTH) + line),
    ),
    ...examples.flatMap(({ place, quotes }) => [...wrap(place, width - GAP), ...quotes.flatMap(quote)]),
  ];
  return [...wrap(heading, width).map((line) => paint(line, "bold")), ...body.map((line) => INDENT + line)];
}

const FACT_TONES: Record<string, Tone> = { failed: "bad", worse: "bad", worked: "good", better: "good" };

/** Under a table there is room for one line: the advice, or else the fix. */
function briefly({ facts, advice }: FindingView): FindingView["facts"] {
  return advice ? [] : facts.filter(({ label }) => label === "fix");
}

function findingLines(finding: FindingView, rank: string, brief: boolean, { width, paint }: Layout): string[] {
  const { heading, count, where, example, facts, advice } = finding;
  const room = Math.max(width - rank.length, MIN_TEXT);
  const gap = room - stringWidth(printable(heading)) - count.length;
  const context = [...(gap < GAP ? [count] : []), ...(brief ? [] : where)].join(" · ");
  const place = brief || !example ? [] : [printable(example)];
  // A place is never cut or wrapped, so that it can be opened.
  const details =
    stringWidth(`${context} · ${place}`) <= room
      ? [[printable(context), ...place].filter(Boolean).join(" · ")]
      : [...wrap(context, room), ...place];
  const lines = [
    ...(gap < GAP
      ? clamp(heading, room, brief ? 1 : 2).map((line) => paint(line, "bold"))
      : [paint(printable(heading), "bold") + " ".repeat(gap) + count]),
    ...details.filter(Boolean).map((line) => paint(line, "dim")),
    ...(brief ? briefly(finding) : facts).flatMap(({ label, text, aside }) =>
      clamp(aside ? `${text}  ${aside}` : text, room - FINDING_LABEL_WIDTH, brief ? 1 : 2).map(
        (line, index) => paint((index ? "" : label).padEnd(FINDING_LABEL_WIDTH), FACT_TONES[label] ?? "dim") + line,
      ),
    ),
    ...(advice ? wrap(advice, room - 2).map((line, index) => `${index ? " " : "→"} ${line}`) : []),
  ];
  return lines.map((line, index) => (index ? " ".repeat(rank.length) : rank) + line);
}

function wrap(text: string, width: number): string[] {
  return wrapAnsi(printable(shorten(text, MAX_WRAPPED)), Math.max(width, MIN_TEXT), { hard: true }).split("\n");
}

function clamp(text: string, width: number, most: number): string[] {
  const lines = most === 1 ? [printable(text)] : wrap(text, width);
  const last = cut(lines.slice(most - 1).join(" "), Math.max(width, MIN_TEXT), "end");
  return [...lines.slice(0, most - 1), last].filter(Boolean);
}

/**
 * cli-truncate can return a text that is too wide if the cut falls inside a wide character, so we measure and retry.
 */
function cut(text: string, width: number, position: "start" | "middle" | "end"): string {
  // Measuring a very long text again and again is slow, and only its ends can show.
  const ends = text.length > 8 * width ? text.slice(0, 4 * width) + text.slice(-4 * width) : text;
  let fitted = ends;
  for (let room = width; stringWidth(fitted) > width; room--) fitted = truncate(ends, room, { position });
  return fitted;
}
