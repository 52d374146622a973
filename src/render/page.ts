// A Page holds what a command has to say, without deciding how it looks. The terminal, plain, Markdown and HTML
// renderers all draw one. Its text is raw, and each renderer escapes it for its own medium.
import type { Interval } from "../core/counts.js";

export type Tone = "good" | "warn" | "bad" | "dim";

export interface Column {
  title: string;
  /**
   * A name may be shortened to fit, but a figure never is. A mark is a small drawing of a rate, which plain text leaves
   * out.
   */
  kind: "name" | "figure" | "mark";
}

export interface Estimate {
  rate: number;
  interval: Interval;
}

export interface RateMark extends Estimate {
  threshold?: number | undefined;
  /** In a comparison, this is the rate before the change, and the mark's own rate is the one after it. */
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
  /** A minor note, such as a cause that was seen only once, is left out where space is short. */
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
  /** This is safe to write as Markdown. Anything that it quotes from a log is in a code span and has no backtick. */
  advice: string | null;
}

export interface PageRow {
  cells: Cell[];
  notes: RowNote[];
  /** A short mark such as `n<10`. It replaces the section's title in the formats that have no sections. */
  flag?: string | undefined;
  /** The row's causes, for a format that can hide them until they are clicked. */
  details?: Block[];
}

export interface Section {
  title?: string | undefined;
  rows: PageRow[];
  /** Where space is short, the one line of `text` replaces these rows. */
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
  /** Footnotes never name a tool, so that `grep TOOL` finds only that tool's row. */
  footnotes: string[];
  /** `brief` findings come at the end of a table. They follow its footnotes, and do not say where each was seen. */
  findings?: { title?: string; brief?: boolean; items: FindingView[] };
  /** The advice alone, for a page that will be pasted. */
  adviceLists?: { project: string | null; sentences: string[] }[];
  /** Commands to run next. A pipe does not get them, because they may name a tool. */
  next?: string[];
  /**
   * The warnings, and a gate's verdict with its reasons. They go to stderr, and also into a page that will be shared.
   */
  alerts: string[];
  verdict?: string[];
}

/**
 * Puts all the rows in one list, for plain text and Markdown. The marks are left out, and the flag and notes become a
 * last cell.
 */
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

/**
 * Shortens the sections for a person to read. Folded rows and minor notes are dropped, and each lead is given only
 * once.
 */
export function condensed(sections: Section[]): Section[] {
  const advised = new Set<string>();
  const condense = (note: RowNote): RowNote => {
    const advice = note.lead?.replace(/ of .*/, "") ?? "";
    const isNew = !advised.has(advice);
    advised.add(advice);
    return isNew ? note : { ...note, lead: null };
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

/** The width of a fact's label in a Block. */
export const BLOCK_LABEL_WIDTH = 16;

/** Joins groups of lines, with an empty line between the groups. */
export function paragraphs(groups: string[][]): string {
  const texts = groups.filter((lines) => lines.length > 0).map((lines) => `${lines.join("\n")}\n`);
  return texts.join("\n");
}

/** The width of a fact's label in a FindingView. */
export const FINDING_LABEL_WIDTH = 8;
