import { htmlText } from "./escape.js";
import type { Messages } from "./messages.js";
import {
  type Column,
  type Item,
  type Page,
  type Part,
  type Row,
  splitAtCode,
  type Table,
  type Trends,
} from "./page.js";
import { STYLE } from "./style.js";
import { rateMark, trendLine } from "./svg.js";

// Draws a page as one HTML file, with no scripts and no outside requests.

export function html(page: Page, { warnings, verdict }: Messages): string {
  const alerts = [...verdict, ...warnings].map((alert) => `<li>${htmlText(alert.replace(/^gate/, "Gate"))}</li>`);
  const next = (page.next ?? []).map(
    ({ label, command }) => `<p class="dim">${htmlText(label)}: <code>${htmlText(command)}</code></p>`,
  );
  return `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>${htmlText(page.title)}</title>
<style>${STYLE}</style>
</head>
<body>
<h1>${htmlText(page.title)}</h1>
${alerts.length > 0 ? `<ul class="alerts">${alerts.join("")}</ul>` : ""}
${[...page.parts.map(partHtml), ...next].filter(Boolean).join("\n")}
</body>
</html>
`;
}

function partHtml(part: Part): string {
  switch (part.kind) {
    case "paragraph":
      return part.sentences.length > 0
        ? `<p class="${part.tone ?? "text"}">${part.sentences.map(sentence).join(" ")}</p>`
        : "";
    case "table":
      return tableHtml(part) + legend(part);
    case "list":
      return part.items.length > 0
        ? `${part.title ? `<h2>${sentence(part.title)}</h2>` : ""}${part.items.map(itemHtml).join("\n")}`
        : "";
    case "trends":
      return trendsHtml(part);
  }
}

function sentence(text: string): string {
  return splitAtCode(text)
    .map((part, index) => (index % 2 === 0 ? htmlText(part) : `<code>${htmlText(part)}</code>`))
    .join("");
}

function tableHtml({ columns, sections }: Table): string {
  const titles = columns.map(({ title, kind }) => `<th scope="col" class="${kind}">${htmlText(title)}</th>`);
  const head = `<thead><tr>${titles.join("")}</tr></thead>`;
  const across = (kind: string, content: string): string =>
    `<tbody class="${kind}"><tr><th colspan="${columns.length}">${content}</th></tr></tbody>`;
  const rowsHtml = (rows: Row[]): string => rows.map((row) => rowHtml(row, columns)).join("\n");
  const bodies = sections.flatMap(({ title, rows, folded }) => [
    title ? across("section", htmlText(title)) : "",
    rowsHtml(rows),
    folded
      ? across(
          "fold",
          `<details><summary>${htmlText(folded.sentence)}</summary><table>${head}${rowsHtml(folded.rows)}</table></details>`,
        )
      : "",
  ]);
  return `<table>\n${head}\n${bodies.filter(Boolean).join("\n")}\n</table>`;
}

function rowHtml({ cells, details = [] }: Row, columns: Column[]): string {
  const cellsHtml = cells.map(({ text, tone, mark }, index) => {
    if (index === 0) return `<th scope="row">${htmlText(text)}</th>`;
    const { title = "", kind = "" } = columns[index] ?? {};
    // On a narrow screen, the style sheet shows the column's title above each cell.
    const titled = title && text ? ` data-title="${htmlText(title)}"` : "";
    return `<td class="${[kind, tone].join(" ").trim()}"${titled}>${mark ? rateMark(mark) : htmlText(text)}</td>`;
  });
  const folding = `<details><summary>Details</summary>${details.map(itemHtml).join("")}</details>`;
  const below = details.length > 0 ? `<tr class="details"><td colspan="${columns.length}">${folding}</td></tr>` : "";
  return `<tbody><tr>${cellsHtml.join("")}</tr>${below}</tbody>`;
}

function legend({ sections }: Table): string {
  const marks = sections.flatMap(({ rows }) => rows.flatMap(({ cells }) => cells.flatMap(({ mark }) => mark ?? [])));
  const before = marks.some((mark) => mark.before)
    ? " The upper, hollow dot is before, and the lower one is after."
    : "";
  const threshold = marks.some((mark) => mark.threshold !== undefined) ? " The dashed line is the threshold." : "";
  return marks.length > 0
    ? `\n<p class="dim caption">A dot is a rate, from 0 to 100%. Its band shows where the true rate is likely to be.${before}${threshold}</p>`
    : "";
}

function itemHtml({ count, heading, aside, facts = [], notes = [], advice = [] }: Item): string {
  const title = `<h3>${count ? `<span class="count">${htmlText(count)}</span> ` : ""}${sentence(heading)}</h3>`;
  const terms = facts.map(
    ({ label, text, isQuoted }) =>
      `<dt>${htmlText(label)}</dt><dd>${isQuoted ? `<code>${htmlText(text)}</code>` : sentence(text)}</dd>`,
  );
  const parts = [
    `<header>${title}${aside ? `<span class="dim">${htmlText(aside)}</span>` : ""}</header>`,
    terms.length > 0 ? `<dl>${terms.join("")}</dl>` : "",
    ...notes.map((note) => `<p>${sentence(note)}</p>`),
    ...advice.map((one) => `<p class="advice">→ ${sentence(one)}</p>`),
  ];
  return `<div class="item">${parts.join("")}</div>`;
}

function trendsHtml({ from, to, lines }: Trends): string {
  const period = `<div class="period"><span>${from}</span><span>${to}</span></div>`;
  const figures = lines.map(
    (line) => `<figure><figcaption>${htmlText(line.tool)}</figcaption>${trendLine(line)}${period}</figure>`,
  );
  return `<div class="trends">${figures.join("\n")}</div>\n<p class="dim caption">A hollow point has too few first tries to be ranked.</p>`;
}
