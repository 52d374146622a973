// A row's causes as blocks: the body of `explain`, and what folds out of a row on the page.
import type { Example, ReportedCause, Row } from "../analyze/report.js";
import { asText, shorten } from "../excerpt.js";
import { number, plural, someOf } from "../words.js";
import { flowing } from "./safe.js";
import type { Block } from "./sheet.js";

const KINDS = { args: "rejected arguments", error: "error", useful: "non-zero exit" };
const SEQUELS_SHOWN = 4;
const CHANGES_SHOWN = 6;
const EXAMPLE_LENGTH = 300;

type Fact = Block["facts"][number];

export function causeBlocks(row: Row, limit: number): Block[] {
  const failures = row.firstTries - row.successes;
  const atLeast = row.causesShortBy > 0 ? "at least " : "";
  const blocks = row.causes.slice(0, limit).map((cause): Block => {
    const spread = cause.conversations ? `, in ${plural(cause.conversations, "conversation")}` : "";
    return {
      heading: cause.pattern,
      aside: `${atLeast}${number(cause.count)} of ${plural(failures, "failure")}${spread} (${KINDS[cause.kind]})`,
      facts: [...sequelFacts(cause), ...labelled("examples", cause.examples.flatMap(exampleFacts))],
    };
  });
  const rest = row.causes.slice(limit);
  const silent = row.causesShortBy > 0 ? 0 : failures - row.causes.reduce((total, { count }) => total + count, 0);
  if (rest.length > 0) {
    const count = rest.reduce((total, cause) => total + cause.count, 0);
    blocks.push({
      heading: plural(rest.length, "more cause"),
      aside: `${atLeast}${plural(count, "failure")}; --json lists them`,
      facts: [],
    });
  }
  if (silent > 0)
    blocks.push({ heading: "no message", aside: `${plural(silent, "failure")}; log "err" to see why`, facts: [] });
  return blocks;
}

function sequelFacts({ count, recovered, thenFailedOn = [], changes = [] }: ReportedCause): Fact[] {
  if (recovered === undefined) return [];
  const next = thenFailedOn.slice(0, SEQUELS_SHOWN).map((cause) => `${cause.pattern} (${number(cause.count)})`);
  if (thenFailedOn.length > SEQUELS_SHOWN)
    next.push(`and ${plural(thenFailedOn.length - SEQUELS_SHOWN, "more cause")}`);
  const fixes = (["removed", "added", "changed"] as const).flatMap((kind) => {
    const keys = changes.filter(({ change }) => change === kind).map((one) => `${one.key} (${number(one.count)})`);
    return keys.length > 0 ? [`${kind} ${someOf(keys, CHANGES_SHOWN)}`] : [];
  });
  const facts = (texts: string[]): Fact[] => texts.map((text) => ({ label: "", text }));
  return [
    ...labelled("then failed on", facts(next)),
    { label: "recovered", text: `${number(recovered)} of ${number(count)}` },
    ...labelled("what fixed it", facts(fixes)),
  ];
}

function exampleFacts({ file, line, message, args }: Example): Fact[] {
  const quote = (text: string): Fact => ({ label: "", text: shorten(flowing(text), EXAMPLE_LENGTH), quoted: true });
  return [{ label: "", text: `${file}:${line}` }, ...(args === undefined ? [] : [quote(asText(args))]), quote(message)];
}

function labelled(label: string, facts: Fact[]): Fact[] {
  return facts.map((fact, index) => (index === 0 ? { ...fact, label } : fact));
}
