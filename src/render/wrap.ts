// Fits text to the width of a terminal. Every function here also makes its text safe to print.

import truncate from "cli-truncate";
import stringWidth from "string-width";
import wrapAnsi from "wrap-ansi";
import { shorten } from "../text/excerpt.js";
import { printable } from "./escape.js";

const MIN_WIDTH = 10;
const MAX_WRAPPED = 4000;

export function widthOf(text: string): number {
  return stringWidth(printable(shorten(text, MAX_WRAPPED)));
}

/** Breaks a text into lines at its spaces. A pipe has an infinite width, and gets one line. */
export function wrap(text: string, width: number): string[] {
  const safe = printable(shorten(text, MAX_WRAPPED));
  return width === Infinity ? [safe] : wrapAnsi(safe, Math.max(width, MIN_WIDTH), { hard: true }).split("\n");
}

/** Wraps a text to at most this many lines, and cuts the last. */
export function wrapTo(lineCount: number, text: string, width: number): string[] {
  const lines = wrap(text, width);
  return lines.length <= lineCount
    ? lines
    : [...lines.slice(0, lineCount - 1), cut(lines.slice(lineCount - 1).join(" "), width)];
}

export function cut(text: string, width: number, position: "start" | "middle" | "end" = "end"): string {
  const safe = printable(text);
  // Measuring a very long text again and again is slow, and only its ends can show.
  const ends = safe.length > 8 * width ? safe.slice(0, 4 * width) + safe.slice(-4 * width) : safe;
  // cli-truncate can return a text that is too wide if the cut falls inside a wide character, so we measure and
  // retry.
  let fitted = ends;
  for (let room = Math.max(width, 1); stringWidth(fitted) > Math.max(width, 1); room--)
    fitted = truncate(ends, room, { position });
  return fitted;
}

/** Like `cut`, but drops some of the start too if the character at `focus` would be out of view. */
export function cutAround(text: string, focus: number, width: number): string {
  if (focus < 0.7 * width) return cut(text, width);
  const kept = Math.floor(width / 4);
  // We cut between words where we can.
  const endOfHead = text.lastIndexOf(" ", kept) + 1 || kept;
  const startOfWord = text.indexOf(" ", focus - kept) + 1;
  const hasWholeWord = startOfWord > 0 && startOfWord < focus;
  const tail = hasWholeWord ? ` ${text.slice(startOfWord)}` : text.slice(focus - kept);
  return cut(`${text.slice(0, endOfHead)}…${tail}`, width);
}

/** Wraps a message for stderr. A command that it ends with gets a line of its own, so that it can be copied whole. */
export function wrapMessage(message: string, width: number): string[] {
  const [text = "", command] = widthOf(message) > width ? message.split(/(?<=:) (?=first-try )/) : [message];
  const indent = /^ */.exec(text)?.[0] ?? "";
  const lines = wrap(text.trimStart(), width - 2).map((line, index) => (index === 0 ? indent : "  ") + line);
  return command === undefined ? lines : [...lines, `    ${printable(command)}`];
}
