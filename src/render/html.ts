// Draws a page as one HTML file, with no scripts and no outside requests.

import { htmlText as text } from "./escape.js";
import {
  type Block,
  type Cell,
  type Column,
  condensed,
  type Page,
  type PageRow,
  type RowNote,
  type Section,
} from "./page.js";
import { STYLE } from "./style.js";
import { rateMark, trendLine } from "./svg.js";

export function html(page: Page): string {
  return `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>${text(page.title)}</title>
<style>${STYLE}</style>
</head>
<body>
<h1>${text(page.title)}</h1>
${list([...(page.verdict ?? []), ...page.alerts], "alerts")}
${trends(page)}
${table(page)}
${page.blocks.map(block).join("\n")}
${findings(page)}
${list([...page.footnotes, ...legend(page)], "dim")}
</body>
</html>
`;
}

function list(items: string[], kind: string): string {
  return items.length === 0 ? "" : `<ul class="${kind}">${items.map((item) => `<li>${text(item)}</li>`).join("")}</ul>`;
}

function legend({ sections }: Page): string[] {
  const marks = sections.flatMap(({ rows }) => rows.flatMap(({ cells }) => cells.flatMap(({ mark }) => mark ?? [])));
  const before = marks.some((mark) => mark.before) ? " The upper, hollow dot is before; the lower is after." : "";
  const threshold = marks.some((mark) => mark.threshold !== undefined) ? " The dashed line is the threshold." : "";
  return marks.length > 0 ? [`A dot is a rate, from 0 to 100%, and its band is the 95% CI.${before}${threshold}`] : [];
}

function table({ columns, sections }: Page): string {
  if (columns.length === 0) return "";
  const titles = columns.map(({ title, kind }) => `<th scope="col" class="${kind}">${text(title)}</th>`);
  const head = `<thead><tr>${titles.join("")}</tr></thead>`;
  const section = ({ title, rows, fold }: Section): string => {
    const across = (kind: string, content: string): string =>
      `<tbody class="${kind}"><tr><th colspan="${columns.length}">${content}</th></tr></tbody>`;
    const drawn = (some: PageRow[]): string => some.map((one) => row(one, columns)).join("\n");
    const folded =
      fold && `<details><summary>${text(fold.text)}</summary><table>${head}${drawn(fold.rows)}</table></details>`;
    return [title && across("section", text(title)), drawn(rows), folded && across("fold", folded)]
      .filter(Boolean)
      .join("\n");
  };
  return `<table>\n${head}\n${condensed(sections).map(section).join("\n")}\n</table>`;
}

function findings({ findings: all, next = [] }: Page): string {
  if (!all?.items.length) return "";
  const items = all.items.map(({ heading, count, where, example, facts, advice }) => {
    const seen = [count, ...where, ...(example ? [example] : [])].join(" · ");
    const lines = facts.map(
      ({ label, text: fact, aside = "", isCode }) =>
        `<p><b>${text(label)}</b> ${isCode ? `<code>${text(fact)}</code>` : text(fact)} ${text(aside)}</p>`,
    );
    return `<li class="block"><h3>${text(heading)}</h3><p class="dim">${text(seen)}</p>${lines.join("")}${advice ? `<p>→ ${text(advice).replace(/`([^`]+)`/g, "<code>$1</code>")}</p>` : ""}</li>`;
  });
  const command = next.length > 0 ? `<p class="dim">The whole list: <code>${text(next.at(-1) ?? "")}</code></p>` : "";
  return `${all.title ? `<h2>${text(all.title)}</h2>` : ""}<ol>${items.join("\n")}</ol>${command}`;
}

function row({ cells, notes, details = [] }: PageRow, columns: Column[]): string {
  const notesHtml = notes.map(rowNote).join("") || (details.length > 0 ? '<span class="dim">causes</span>' : "");
  const folding =
    details.length > 0 ? `<details><summary>${notesHtml}</summary>${details.map(block).join("")}</details>` : notesHtml;
  const below = notesHtml && `<tr class="remarks"><td colspan="${columns.length}">${folding}</td></tr>`;
  return `<tbody><tr>${cells.map((one, index) => cell(one, index, columns[index])).join("")}</tr>${below}</tbody>`;
}

function cell({ text: content, tone, mark }: Cell, index: number, column: Column | undefined): string {
  if (index === 0) return `<th scope="row">${text(content)}</th>`;
  const title = column?.title ? ` data-title="${text(column.title)}"` : "";
  return `<td class="${[column?.kind, tone].join(" ").trim()}"${title}>${mark ? rateMark(mark) : text(content)}</td>`;
}

function rowNote({ label, tone, text: content, lead }: RowNote): string {
  return `<span class="remark"><b class="${tone}">${text(label)}</b> ${text(content)}${lead ? `<span class="lead">→ ${text(lead)}</span>` : ""}</span>`;
}

function block({ heading, aside, facts, examples }: Block): string {
  const terms = facts.map(
    ({ label, lines }) => `<dt>${text(label)}</dt>${lines.map((line) => `<dd>${text(line)}</dd>`).join("")}`,
  );
  const quoted = examples.map(({ place, quotes }) => {
    return `<p class="example">${text(place)}${quotes.map((quote) => `<code>${text(quote)}</code>`).join("")}</p>`;
  });
  const body = `${terms.length > 0 ? `<dl>${terms.join("")}</dl>` : ""}${quoted.join("")}`;
  return `<div class="block"><h3>${text(heading)}</h3>${aside && `<p class="dim">${text(aside)}</p>`}${body}</div>`;
}

function trends({ trends: all }: Page): string {
  if (!all) return "";
  const period = `<div class="period"><span>${all.from}</span><span>${all.to}</span></div>`;
  const figures = all.lines.map(
    (line) => `<figure><figcaption>${text(line.tool)}</figcaption>${trendLine(line)}${period}</figure>`,
  );
  return `<div class="trends">${figures.join("\n")}</div>\n<p class="dim caption">A hollow point has too few first tries to be ranked.</p>`;
}
