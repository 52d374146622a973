// Under `--by day` or `--by week`, turns each tool's rows into a line of points. All the lines share one time axis.

import { fraction, percent } from "../../render/figures.js";
import type { Trend, Trends } from "../../render/page.js";
import type { Report, ToolRow } from "../../report/types.js";

/** Only the tools in `shown` get a line, but a line has a point for each of its tool's rows. */
export function trends({ tools: rows, gate }: Report, shown: ToolRow[]): Trends[] {
  const thresholds = new Map(gate?.tools.map(({ tool, threshold }) => [tool, threshold]));
  const days = rows.flatMap(({ group }) => group ?? []).sort();
  const [from, to] = [days[0], days.at(-1)];
  if (!from || !to) return [];
  const span = Date.parse(to) - Date.parse(from);
  const lines = new Map(
    shown.map(({ tool }): [string, Trend] => [tool, { tool, threshold: thresholds.get(tool), points: [] }]),
  );
  for (const row of rows) {
    const { group, rate, interval, ranked } = row;
    if (group === null || rate === null || interval === null) continue;
    const at = span > 0 ? (Date.parse(group) - Date.parse(from)) / span : 0.5;
    lines
      .get(row.tool)
      ?.points.push({ at, rate, interval, ranked, label: `${group}: ${fraction(row)}, ${percent(rate)}` });
  }
  for (const { points } of lines.values()) points.sort((a, b) => a.at - b.at);
  return [{ kind: "trends", from, to, lines: [...lines.values()].filter(({ points }) => points.length > 0) }];
}
