// The page's style sheet. On a narrow screen each row of the table becomes a card.

export const STYLE = `
:root { color-scheme: light dark; --page: #fff; --ink: #1c2128; --dim: #5b6570; --rule: #d8dde3; --panel: #f4f6f8;
  --good: #17753a; --warn: #8f5f00; --bad: #c4262e; --accent: #1f62c4 }
@media (prefers-color-scheme: dark) {
  :root { --page: #11151a; --ink: #e4e9ef; --dim: #98a3af; --rule: #323a44; --panel: #1a2027;
    --good: #56c878; --warn: #e3b04b; --bad: #ff8078; --accent: #74b0ff }
}
body { margin: 0 auto; padding: 1.5rem 1rem 3rem; max-width: 62rem; background: var(--page); color: var(--ink);
  font: 15px/1.45 system-ui, sans-serif; overflow-wrap: anywhere }
h1 { font-size: 1.4rem; margin: 0 0 1rem }
h2 { font-size: 1.1rem; margin: 1.8rem 0 .4rem }

.fold > tr > th { font-weight: 400 } .fold > tr > th > details > summary { color: var(--dim) }
.caption { margin: .6rem 0 1.4rem; font-size: .84rem }
figcaption, tbody th[scope=row] { font: 600 .92rem/1.45 ui-monospace, monospace }
h3 { margin: 0; font-size: 1rem }
code { font: .88em/1.45 ui-monospace, monospace }
.good { color: var(--good) } .warn { color: var(--warn) } .bad { color: var(--bad) } .dim { color: var(--dim) }
table { width: 100%; border-collapse: collapse; font-variant-numeric: tabular-nums }
th, td { padding: .45rem .6rem; text-align: left }
thead th { font-size: .8rem; color: var(--dim) }
tbody { border-top: 1px solid var(--rule) }
.figure { text-align: right; white-space: pre }
td.mark { width: 18%; padding-inline: 1rem }
.section th { padding-top: 1.6rem; font-weight: 600; color: var(--dim) }
tbody th[scope=row] { min-width: 9rem }
td.text { font-size: .9rem }
.details > td { padding: 0 .6rem .5rem; font-size: .9rem } .details summary { color: var(--dim); font-size: .8rem }
p { margin: .8rem 0 }
summary { cursor: pointer }
.item { margin: .6rem 0; padding: .7rem .9rem; border-radius: 6px; background: var(--panel) }
.item header { display: flex; flex-wrap: wrap; justify-content: space-between; gap: 0 1rem }
.item p { margin: .4rem 0 0 } .count { color: var(--dim) } .advice { font-weight: 600 }
dl { display: grid; grid-template-columns: 5rem 1fr; gap: .15rem .5rem; margin: .4rem 0 0 }
dt { color: var(--dim) } dd { margin: 0 }
ul { margin: 1.2rem 0 0; padding: 0; list-style: none }
.alerts { margin: 0 0 1.2rem; padding: .6rem .9rem; border-left: 3px solid var(--warn); background: var(--panel) }
svg { display: block; overflow: visible; stroke: currentColor; fill: currentColor }
svg.mark { width: 100%; min-width: 6rem; height: 1.4rem }
.axis { stroke: var(--rule) }
.interval { stroke-width: 6; stroke-opacity: .3 }
.threshold { stroke: var(--ink); stroke-width: 1.5; stroke-dasharray: 3 2 }
.path { stroke-width: 1.5 }
.before { color: var(--dim); stroke: var(--dim) }
.before .rate, .few { fill: var(--page); stroke-width: 1.5 }
.trends { display: grid; grid-template-columns: repeat(auto-fill, minmax(min(17rem, 100%), 1fr)); gap: 1.5rem }
figure { margin: 0 }
svg.trend { width: calc(100% - 3.2rem); height: 6rem; margin: .7rem 0 .4rem 2.7rem; color: var(--accent) }
svg text { stroke: none; fill: var(--dim); font-size: 11px; text-anchor: end; dominant-baseline: middle }
.period { display: flex; justify-content: space-between; margin-left: 2.7rem; font-size: 11px; color: var(--dim) }
@media (max-width: 44rem) {
  thead { display: none }
  table, tbody { display: block }
  tr { display: flex; flex-wrap: wrap; gap: .1rem 1rem; padding: .4rem 0 }
  th, td, .details > td { padding: 0 }
  tbody th, td.mark, td.text, .details > td { width: 100% }
  td.mark { order: 1; padding: .2rem .3rem }
  .figure { text-align: left }
  td[data-title]::before { content: attr(data-title); display: block; font-size: .72rem; color: var(--dim) }
  dl { display: block } dt { margin-top: .4rem }
}`;
