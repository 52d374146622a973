// A row's causes as blocks: the body of `explain`, and what folds out of a row on the page.

import { COMMAND_KEYS } from "../core/call.js";
import { sum } from "../core/counts.js";
import { flowing } from "../render/safe.js";
import { type Block, bareBlock } from "../render/sheet.js";
import { shorten } from "../text/excerpt.js";
import { asText } from "../text/json.js";
import { number, plural, someOf } from "../text/words.js";
import type { Example, ReportedCause, Row } from "./schema.js";

export const CAUSES_SHOWN = 10;
const SEQUELS_SHOWN = 4;
const CHANGES_SHOWN = 6;
const QUOTE_LENGTH = 400;
const KINDS = { args: "rejected arguments", error: "error", useful: "non-zero exit" };

export function causeBlocks(row: Row, limit: number = CAUSES_SHOWN): Block[] {
  const failures = row.firstTries - row.successes;
  const atLeast = row.causesShortBy > 0 ? "at least " : "";
  const blocks = row.causes.slice(0, limit).map((cause): Block => {
    const spread = cause.conversations ? `, in ${plural(cause.conversations, "conversation")}` : "";
    const withValue =
      cause.mostly && cause.mostly.count < cause.count ? `, ${number(cause.mostly.count)} with this value` : "";
    return {
      heading: cause.pattern,
      aside: `${atLeast}${number(cause.count)} of ${plural(failures, "failure")}${spread}${withValue} (${KINDS[cause.kind]})`,
      facts: sequel(cause),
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

function sequel({ count, recovered, thenFailedOn = [], changes = [], fix, pairs = [] }: ReportedCause): Block["facts"] {
  if (recovered === undefined) return [];
  const next = thenFailedOn.slice(0, SEQUELS_SHOWN).map((cause) => `${cause.pattern} (${number(cause.count)})`);
  if (thenFailedOn.length > SEQUELS_SHOWN)
    next.push(`and ${plural(thenFailedOn.length - SEQUELS_SHOWN, "more cause")}`);
  // That a command was edited is no news.
  const told = changes.filter(({ key }) => !COMMAND_KEYS.includes(key));
  const changed = (["removed", "added", "changed"] as const).flatMap((kind) => {
    const keys = told.filter(({ change }) => change === kind).map((one) => `${one.key} (${number(one.count)})`);
    return keys.length > 0 ? [`${kind} ${someOf(keys, CHANGES_SHOWN)}`] : [];
  });
  return [
    { label: "then failed on", lines: next },
    { label: "recovered", lines: [`${number(recovered)} of ${number(count)}`] },
    { label: "what fixed it", lines: fix ? [`${fix.text}  (${plural(fix.count, "time")})`] : [] },
    { label: "retries", lines: fix && told.every(({ key }) => fix.text.includes(key)) ? [] : changed },
    { label: "such as", lines: pairs },
  ].filter(({ lines }) => lines.length > 0);
}

function quoted({ file, line, message, args }: Example): Block["examples"][number] {
  const texts = args === undefined ? [message] : [asText(args), message];
  return { place: `${file}:${line}`, quotes: texts.map((text) => shorten(flowing(text), QUOTE_LENGTH)) };
}
