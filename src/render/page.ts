// What a page says, apart from how it looks. The terminal, plain, Markdown and HTML renderers all draw a Sheet.
// Its text is raw: each renderer makes it safe for its own medium.
import type { Interval } from "../core/counts.js";

export type Tone = "good" | "warn" | "bad" | "dim";

export interface Column {
  title: string;
  /** A name may be shortened to fit, a figure never. A mark is drawn, and left out where it cannot be. */
  kind: "name" | "figure" | "mark";
}

export interface Estimate {
  rate: number;
  interval: Interval;
}

export interface RateMark extends Estimate {
  threshold?: number | undefined;
  /** In a comparison, the mark itself is the after. */
  before?: Estimate;
}

export interface Cell {
  text: string;
  tone?: Tone | undefined;
  mark?: RateMark | undefined;
}

/** The words beside a row's figures. */
export interface RowNote {
  label: string;
  tone: Tone;
  text: string;
  lead?: string | null;
  /** Where space is short it is left out, as a cause that was seen once is. */
  minor?: boolean;
}

/** One cause: a heading, with labelled facts and examples under it. */
export interface Block {
  heading: string;
  aside: string;
  facts: { label: string; lines: string[] }[];
  examples: { place: string; quotes: string[] }[];
}

/** One finding of `mistakes`. */
export interface FindingView {
  heading: string;
  count: string;
  where: string[];
  /** As `file:line`. */
  example: string | undefined;
  /** `isCode` marks a text that is a call, or a part of one. */
  facts: { label: string; text: string; aside?: string; isCode?: boolean }[];
  /** It is safe as Markdown: what it quotes is in code spans, and holds no backtick. */
  advice: string | null;
}

export interface PageRow {
  cells: Cell[];
  notes: RowNote[];
  /** Stands in for the section's title where there are no sections: `n<10`. */
  flag?: string | undefined;
  /** Shown where they can fold out. */
  details?: Block[];
}

export interface Section {
  title?: string | undefined;
  rows: PageRow[];
  /** Where space is short, `text` may stand for these rows. */
  fold?: { rows: PageRow[]; text: string } | undefined;
}

export interface Trend {
  tool: string;
  threshold: number | undefined;
  /** `at` runs from 0 to 1 over the period that all trends share. */
  points: (Estimate & { at: number; label: string; ranked: boolean })[];
}

export interface Page {
  title: string;
  columns: Column[];
  noteTitle: string;
  sections: Section[];
  blocks: Block[];
  trends?: { from: string; to: string; lines: Trend[] } | undefined;
  /** They name no tool, so that `grep` finds rows alone. */
  footnotes: string[];
  /** `brief` ones close a table, for a person: they come after its notes, and leave out where each was seen. */
  findings?: { title?: string; brief?: boolean; items: FindingView[] };
  /** The advice alone, for a page that will be pasted. */
  adviceLists?: { project: string | null; sentences: string[] }[];
  /** Commands to run next. They may name a tool, so they are not for a pipe. */
  next?: string[];
  /** What stderr says: the warnings, and a gate's verdict with its reasons. A page that is shared carries both. */
  alerts: string[];
  verdict?: string[];
}

/** The rows in one list, with the marks left out and the flag and remarks as a last cell: for plain text and Markdown. */
export function flatten(page: Page): { columns: Column[]; rows: Cell[][] } {
  const written = (_: unknown, index: number): boolean => page.columns[index]?.kind !== "mark";
  const rows = page.sections
    .flatMap((section) => section.rows)
    .map(({ cells, flag, notes }) => {
      const said = notes.map(({ label, text, lead }) => `${label}: ${text}${lead ? ` -> ${lead}` : ""}`).join("; ");
      return [...cells.filter(written), { text: [flag, said].filter(Boolean).join("  ") }];
    });
  const columns: Column[] = [...page.columns.filter(written), { title: page.noteTitle, kind: "name" }];
  return { columns, rows };
}

export function pageWithoutTable(title: string): Page {
  return { title, columns: [], noteTitle: "", sections: [], blocks: [], footnotes: [], alerts: [] };
}

/** For a person's view: without minor remarks, and with each verdict's lead only where it first comes up. */
export function condensed(sections: Section[]): Section[] {
  const advised = new Set<string>();
  const condense = (remark: RowNote): RowNote => {
    const advice = remark.lead?.replace(/ of .*/, "") ?? "";
    const isNew = !advised.has(advice);
    advised.add(advice);
    return isNew ? remark : { ...remark, lead: null };
  };
  return sections.map((section) => {
    const folded = new Set(section.fold?.rows);
    const rows = section.rows.filter((row) => !folded.has(row));
    return {
      ...section,
      rows: rows.map((row) => ({ ...row, notes: row.notes.filter(({ minor }) => !minor).map(condense) })),
    };
  });
}

export function bareBlock(heading: string, aside: string): Block {
  return { heading, aside, facts: [], examples: [] };
}

/** The columns that a fact's label takes in text. */
export const LABEL_WIDTH = 16;

/** Groups of lines as text, with an empty line between them. */
export function paragraphs(groups: string[][]): string {
  const texts = groups.filter((lines) => lines.length > 0).map((lines) => `${lines.join("\n")}\n`);
  return texts.join("\n");
}

export const FACT_LABEL = 8;
