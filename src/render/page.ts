import type { Interval } from "../core/counts.js";
import { sharedStart } from "../text/excerpt.js";

// A Page holds what a command has to say, without deciding how it looks. The terminal, Markdown and HTML renderers
// all draw one.
//
// Its text is raw, and each renderer escapes it for its own medium. In a sentence or a heading, words between
// backticks are shown as code.

export interface Page {
  /** A document has a title. A terminal does not show it. */
  title: string;
  parts: Part[];
  /** Commands that the reader could run next. */
  next?: NextStep[];
  /** Markdown opens with these lists, so that they can be pasted as they are. */
  ruleLists?: RuleList[];
}

export type Part = Paragraph | Table | List | Trends;

/** Each sentence starts on a new line. */
export interface Paragraph {
  kind: "paragraph";
  sentences: string[];
  tone?: Tone | undefined;
}

export interface Table {
  kind: "table";
  columns: Column[];
  sections: Section[];
}

export interface List {
  kind: "list";
  title?: string | undefined;
  items: Item[];
  /** Only a `compact` list has no empty line between its items. Markdown gives `tasks` check boxes.
   */
  style: "numbered" | "spaced" | "compact" | "tasks";
}

/** Lines of rates over time. Only the HTML page can draw them. */
export interface Trends {
  kind: "trends";
  from: string;
  to: string;
  lines: Trend[];
}

export type Tone = "good" | "warn" | "bad" | "dim";

export interface Column {
  title: string;
  /** A name or a text may be shortened to fit, but a figure never is. A mark is a small drawing of a rate. */
  kind: "name" | "figure" | "mark" | "text";
}

export interface Section {
  title?: string | undefined;
  rows: Row[];
  /** Where space is short, one sentence stands in for these further rows. */
  folded?: { rows: Row[]; sentence: string } | undefined;
}

export interface Row {
  cells: Cell[];
  /** The HTML page shows these when the row is clicked. */
  details?: Item[];
}

export interface Cell {
  text: string;
  tone?: Tone | undefined;
  mark?: RateMark | undefined;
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

/** One cause, finding or suggestion. */
export interface Item {
  /** This stands before the heading, as `21×` does. */
  count?: string;
  heading: string;
  /** This stands at the right edge, as `14 sessions` or `calls.jsonl:2` does. It is never cut. */
  aside?: string | undefined;
  facts?: Fact[];
  notes?: string[];
  /** What to do about it. */
  advice?: string[];
}

/** A labelled line, such as `failed  cargo test --lib`. */
export interface Fact {
  label: string;
  text: string;
  /** The text is a call or a message from the log, and not a sentence of ours. It is cut to fit on one line. */
  isQuoted?: boolean;
  /** The text is a place in a log. It is neither cut nor wrapped, so that it can be opened. */
  isWhole?: boolean;
  /** If the text must be cut, the character at this index stays in view. */
  focus?: number;
}

export interface NextStep {
  label: string;
  command: string;
}

export interface RuleList {
  project: string | null;
  sentences: string[];
}

export interface Trend {
  tool: string;
  threshold: number | undefined;
  /** `at` runs from 0 to 1 over the period that all trends share. */
  points: (Estimate & { at: number; label: string; ranked: boolean })[];
}

/** A sentence that does not apply may be given as `false`, and is left out. */
export function paragraph(sentences: (string | false | undefined)[], tone?: Tone): Paragraph {
  return { kind: "paragraph", sentences: sentences.flatMap((sentence) => sentence || []), tone };
}

/** Shows a call that failed above the one that worked, with the place where they differ in view. */
export function pairFacts(
  failed: Pick<Fact, "label" | "text">,
  worked: Pick<Fact, "label" | "text"> | undefined,
): Fact[] {
  if (!worked) return [{ ...failed, isQuoted: true }];
  const focus = sharedStart(failed.text, worked.text);
  return [failed, worked].map((fact) => ({ ...fact, isQuoted: true, focus }));
}

/**
 * Like `pairFacts`, for two calls as `formatAction` writes them. If only a note in brackets tells them apart, we show
 * just that note.
 */
export function retryFacts(
  failed: Pick<Fact, "label" | "text">,
  worked: Pick<Fact, "label" | "text"> | undefined,
): Fact[] {
  const withoutBraces = <Some extends { text: string }>(fact: Some): Some => ({
    ...fact,
    text: fact.text.replace(/^\{(.+)\}(?=$| {2}\()/, "$1"),
  });
  if (!worked?.text.startsWith(`${failed.text}  (`))
    return pairFacts(withoutBraces(failed), worked && withoutBraces(worked));
  const note = worked.text.slice(failed.text.length + "  (".length, -1).replace(/^(.*) first$/, "after $1");
  return [withoutBraces(failed), { ...worked, text: `the same call, ${note}` }].map((fact) => ({
    ...fact,
    isQuoted: true,
  }));
}

/** Splits a sentence into plain text at the even indexes, and code at the odd ones. */
export function splitAtCode(sentence: string): string[] {
  return sentence.split(/`([^`]+)`/);
}

/** Joins groups of lines, with an empty line between the groups. */
export function joinBlocks(groups: string[][]): string {
  const texts = groups.filter((lines) => lines.length > 0).map((lines) => `${lines.join("\n")}\n`);
  return texts.join("\n");
}
