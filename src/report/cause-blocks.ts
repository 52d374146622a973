// Lays out a row's causes as blocks. They are the body of `explain`, and they fold out of a row on the HTML page.

import { sum } from "../core/counts.js";
import { COMMAND_KEYS } from "../core/shell-command.js";
import { asOneLine } from "../render/escape.js";
import { type Block, bareBlock } from "../render/page.js";
import { shorten } from "../text/excerpt.js";
import { asText } from "../text/json.js";
import { formatCount, listSome, plural } from "../text/words.js";
import type { Example, ReportedCause, ToolRow } from "./types.js";

const CAUSES_SHOWN = 10;
const LATER_CAUSES_SHOWN = 4;
const CHANGES_SHOWN = 6;
const QUOTE_LENGTH = 400;
const KINDS = { args: "rejected arguments", error: "error", useful: "non-zero exit" };

export function causeBlocks(row: ToolRow, limit: number = CAUSES_SHOWN): Block[] {
  const failures = row.firstTries - row.successes;
  const atLeast = row.causesShortBy > 0 ? "at least " : "";
  const blocks = row.causes.slice(0, limit).map((cause): Block => {
    const where = cause.conversations ? `, in ${plural(cause.conversations, "conversation")}` : "";
    const withValue =
      cause.mostly && cause.mostly.count < cause.count ? `, ${formatCount(cause.mostly.count)} with this value` : "";
    return {
      heading: cause.pattern,
      aside: `${atLeast}${formatCount(cause.count)} of ${plural(failures, "failure")}${where}${withValue} (${KINDS[cause.kind]})`,
      facts: followUpFacts(cause),
      examples: cause.examples.map(quoted),
    };
  });
  const total = (causes: ReportedCause[]): number => sum(causes.map(({ count }) => count));
  const rest = row.causes.slice(limit);
  const others = failures - total(row.causes);
  if (rest.length > 0)
    blocks.push(
      bareBlock(plural(rest.length, "more cause"), `${atLeast}${plural(total(rest), "failure")}; --json lists them`),
    );
  if (others > 0 && atLeast)
    blocks.push(bareBlock("rarer causes", `up to ${plural(others, "failure")}, too varied to keep`));
  else if (others > 0) blocks.push(bareBlock("no message", `${plural(others, "failure")}; log "err" to see why`));
  return blocks;
}

function followUpFacts({
  count,
  recovered,
  thenFailedOn = [],
  changes = [],
  fix,
  pairs = [],
}: ReportedCause): Block["facts"] {
  if (recovered === undefined) return [];
  const next = thenFailedOn
    .slice(0, LATER_CAUSES_SHOWN)
    .map((cause) => `${cause.pattern} (${formatCount(cause.count)})`);
  if (thenFailedOn.length > LATER_CAUSES_SHOWN)
    next.push(`and ${plural(thenFailedOn.length - LATER_CAUSES_SHOWN, "more cause")}`);
  // It goes without saying that the retry of a command changed the command.
  const otherChanges = changes.filter(({ key }) => !COMMAND_KEYS.includes(key));
  const changed = (["removed", "added", "changed"] as const).flatMap((kind) => {
    const keys = otherChanges
      .filter(({ change }) => change === kind)
      .map((one) => `${one.key} (${formatCount(one.count)})`);
    return keys.length > 0 ? [`${kind} ${listSome(keys, CHANGES_SHOWN)}`] : [];
  });
  return [
    { label: "then failed on", lines: next },
    { label: "recovered", lines: [`${formatCount(recovered)} of ${formatCount(count)}`] },
    { label: "what fixed it", lines: fix ? [`${fix.text}  (${plural(fix.count, "time")})`] : [] },
    { label: "retries", lines: fix && otherChanges.every(({ key }) => fix.text.includes(key)) ? [] : changed },
    { label: "such as", lines: pairs },
  ].filter(({ lines }) => lines.length > 0);
}

function quoted({ file, line, message, args }: Example): Block["examples"][number] {
  const texts = args === undefined ? [message] : [asText(args), message];
  return { place: `${file}:${line}`, quotes: texts.map((text) => shorten(asOneLine(text), QUOTE_LENGTH)) };
}
