// The drawings on the HTML page. Positions are percentages, so a drawing stretches to fit its box without distorting
// its dots.
import { htmlText } from "./escape.js";
import { exactPercent, likelyRange, percent } from "./figures.js";
import type { Estimate, RateMark, Trend } from "./page.js";

const at = (share: number): string => `${(share * 100).toFixed(2)}%`;

function line(kind: string, x1: number, y1: number, x2: number, y2: number): string {
  return `<line class="${kind}" x1="${at(x1)}" y1="${at(y1)}" x2="${at(x2)}" y2="${at(y2)}"/>`;
}

function dot(kind: string, x: number, y: number, label: string): string {
  return `<circle class="${kind}" cx="${at(x)}" cy="${at(y)}" r="4"><title>${htmlText(label)}</title></circle>`;
}

function describe({ rate, interval }: Estimate): string {
  return `${percent(rate)}, likely ${likelyRange(interval)}`;
}

/**
 * Draws a rate on a scale from 0 to 100%, with its interval and any threshold. In a comparison, the earlier rate is
 * drawn above the later one.
 */
export function rateMark(mark: RateMark): string {
  const { before, threshold } = mark;
  const estimate = (one: Estimate, y: number): string =>
    line("interval", one.interval[0], y, one.interval[1], y) + dot("rate", one.rate, y, describe(one));
  const label = `${before ? `before ${describe(before)}; after ` : ""}${describe(mark)}${threshold === undefined ? "" : `; threshold ${exactPercent(threshold)}`}`;
  const parts = [
    line("axis", 0, 0.5, 1, 0.5),
    ...[0, 0.5, 1].map((x) => line("axis", x, 0.3, x, 0.7)),
    before ? `<g class="before">${estimate(before, 0.25)}</g>` : "",
    estimate(mark, before ? 0.75 : 0.5),
    threshold === undefined ? "" : line("threshold", threshold, 0, threshold, 1),
  ];
  return `<svg class="mark" role="img" aria-label="${label}">${parts.join("")}</svg>`;
}

/** A tool's rate over time. A hollow point has too few first tries to be ranked. */
export function trendLine({ tool, points, threshold }: Trend): string {
  const parts = [
    ...[0, 0.5, 1].map((y) => `${line("axis", 0, 1 - y, 1, 1 - y)}<text x="-8" y="${at(1 - y)}">${y * 100}%</text>`),
    threshold === undefined ? "" : line("threshold", 0, 1 - threshold, 1, 1 - threshold),
    ...points.map(({ at: x, interval: [low, high] }) => line("interval", x, 1 - low, x, 1 - high)),
    ...points
      .slice(1)
      .map((point, index) =>
        line("path", points[index]?.at ?? 0, 1 - (points[index]?.rate ?? 0), point.at, 1 - point.rate),
      ),
    ...points.map((point) => dot(point.ranked ? "rate" : "rate few", point.at, 1 - point.rate, point.label)),
  ];
  const label = `${tool}: ${points.map((point) => point.label).join("; ")}`;
  return `<svg class="trend" role="img" aria-label="${htmlText(label)}">${parts.join("")}</svg>`;
}
