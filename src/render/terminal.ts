import type { Paint } from "./colour.js";
import { printable } from "./escape.js";
import { GAP } from "./fit.js";
import { type Fact, type Item, joinBlocks, type List, type Page, type Part, type Tone } from "./page.js";
import { tableLines } from "./terminal-table.js";
import { cutAround, widthOf, wrap, wrapTo } from "./wrap.js";

// Draws a page as text. A terminal gives its width, and long lines are wrapped or cut to it. A pipe gets them
// whole.

export interface TextScreen {
  /** This is Infinity for a pipe. */
  width: number;
  paint: Paint;
}

const FACT_TONES: Record<string, Tone> = { failed: "bad", sent: "bad", worse: "bad", worked: "good", better: "good" };
const MIN_LABEL_WIDTH = 6;
const HEADING_LINES = 3;
/** On a very wide terminal, the eye would lose its way to something at the right edge. */
const MAX_ASIDE_EDGE = 100;

export function terminal({ parts }: Page, screen: TextScreen): string {
  return joinBlocks(parts.map((part, index) => partLines(part, screen, index === 0)));
}

/** We leave a long command for the terminal to wrap, so that it can be copied whole. */
export function nextSteps({ next = [] }: Page, paint: Paint): string {
  const labelWidth = Math.max(...next.map(({ label }) => label.length + 1));
  const lines = next.map(
    ({ label, command }) => `${paint(`${label}:`.padEnd(labelWidth), "bold")} ${printable(command)}\n`,
  );
  return lines.length > 0 ? `\n${lines.join("")}` : "";
}

function partLines(part: Part, screen: TextScreen, isFirst: boolean): string[] {
  const { width, paint } = screen;
  switch (part.kind) {
    case "paragraph":
      return part.sentences.flatMap((sentence, index) =>
        wrap(sentence, width).map((line) => paint(line, isFirst && index === 0 ? "bold" : part.tone)),
      );
    case "table":
      return tableLines(part, screen);
    case "list":
      return listLines(part, screen);
    case "trends":
      return [];
  }
}

function listLines({ title, items, style }: List, screen: TextScreen): string[] {
  if (items.length === 0) return [];
  const markers = items.map(({ count }, index) => (style === "numbered" ? `${index + 1}.` : (count ?? "")));
  const markerWidth = Math.max(...markers.map(({ length }) => length));
  const isSpaced = style === "numbered" || style === "spaced";
  const lines = items.flatMap((item, index) => {
    const marker = markers[index]?.padStart(markerWidth) ?? "";
    const start = isSpaced ? marker && `${marker} ` : marker ? `  ${marker}  ` : "  ";
    const gap = (isSpaced && title) || (style !== "compact" && index > 0) ? [""] : [];
    return [...gap, ...itemLines(item, start, isSpaced, screen)];
  });
  return [...(title ? wrap(title, screen.width).map((line) => screen.paint(line, "bold")) : []), ...lines];
}

/** `start` is what stands before the heading. Everything else is indented to match it. */
function itemLines(
  { heading, aside, facts = [], notes = [], advice = [] }: Item,
  start: string,
  isBold: boolean,
  screen: TextScreen,
): string[] {
  const { width, paint } = screen;
  const margin = " ".repeat(start.length);
  const indent = start.trim() === "" ? `${margin}  ` : margin;
  const headingLines = wrapTo(HEADING_LINES, heading, width - start.length).map(
    (line, index) => (index === 0 ? start : margin) + line,
  );
  const arrow = `${indent.slice(2)}→ `;
  return [
    ...withAside(headingLines, aside, indent, screen, isBold),
    ...factLines(facts, { ...screen, width: width - indent.length }).map((line) => indent + line),
    ...notes.flatMap((note) => wrap(note, width - indent.length)).map((line) => indent + line),
    ...advice.flatMap((sentence) =>
      wrap(sentence, width - indent.length).map((line, index) => (index === 0 ? paint(arrow, "good") : indent) + line),
    ),
  ];
}

/** Puts the aside at the end of the heading's last line if there is room, and on a line of its own if not. */
function withAside(
  lines: string[],
  aside: string | undefined,
  indent: string,
  { width, paint }: TextScreen,
  isBold: boolean,
): string[] {
  const painted = lines.map((line) => paint(line, isBold ? "bold" : undefined));
  if (aside === undefined) return painted;
  const used = widthOf(lines.at(-1) ?? "") + widthOf(aside);
  const text = paint(printable(aside), "dim");
  const edge = Math.min(width, MAX_ASIDE_EDGE);
  if (used + GAP > width) return [...painted, indent.padEnd(edge - widthOf(aside)) + text];
  const padding = width === Infinity ? GAP : Math.max(edge - used, GAP);
  return [...painted.slice(0, -1), painted.at(-1) + " ".repeat(padding) + text];
}

function factLines(facts: Fact[], { width, paint }: TextScreen): string[] {
  const labelWidth = Math.max(MIN_LABEL_WIDTH, ...facts.map(({ label }) => label.length)) + GAP;
  const room = width - labelWidth;
  // The two calls of a pair are cut alike, so that they still line up.
  const isAnyTooLong = facts.some(({ text, focus }) => focus !== undefined && widthOf(text) > room);
  return facts.flatMap(({ label, text, isQuoted, isWhole, focus = 0 }) => {
    const lines = isQuoted ? [cutAround(text, isAnyTooLong ? focus : 0, room)] : wrap(text, isWhole ? Infinity : room);
    return lines.map(
      (line, index) => paint((index === 0 ? label : "").padEnd(labelWidth), FACT_TONES[label] ?? "dim") + line,
    );
  });
}
