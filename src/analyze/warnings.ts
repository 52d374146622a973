// What a reader must know before trusting the numbers. Each says what was seen and what helps, in one line.
import { type Ledger, PROBLEMS_SHOWN } from "../call.js";
import type { Options } from "../options.js";
import { alphabetical, number, plural, someOf } from "../words.js";
import { MAX_CAUSES } from "./cause-counts.js";
import { sum } from "./stats.js";
import type { RowTally, Tally } from "./tally.js";

/** The first unreadable records, each as `file:line: reason`, and how many follow. */
export function unreadableLines({ sources }: Ledger): string[] {
  const lines = sources.flatMap(({ file, problems }) =>
    problems.map(({ line, reason }) => `${file}:${line}: ${reason}`),
  );
  const more = sum(sources.map(({ unreadable }) => unreadable)) - PROBLEMS_SHOWN;
  return [...lines.slice(0, PROBLEMS_SHOWN), ...(more > 0 ? [`and ${plural(more, "more unreadable line")}`] : [])];
}

export function warnings(tally: Tally, ledger: Ledger, options: Options): string[] {
  return [...aboutFiles(ledger), ...aboutResults(tally), ...aboutFields(tally, options)].filter(
    (warning) => typeof warning === "string",
  );
}

type Maybe = string | false | undefined;

function aboutFiles(ledger: Ledger): Maybe[] {
  const { sources, passedOver, readTwice } = ledger;
  const empty = sources.filter(({ calls }) => calls === 0).map(({ file, format }) => `${file} (${format})`);
  const orphans = sum(sources.map((source) => source.orphans));
  const [passed] = passedOver;
  return [
    ...unreadableLines(ledger),
    passed &&
      `passed over ${plural(passedOver.length, "file")} with no log to read, such as ${passed.file}: ${passed.reason}.`,
    empty.length > 0 &&
      `no tool call in ${plural(empty.length, "file")}: ${someOf(empty)}. If the format is wrong, set --from.`,
    orphans > 0 &&
      `left out ${plural(orphans, "result")} whose call is not in the same file. Is the start of the log missing?`,
    readTwice.length > 0 && `read more than once, since the paths overlap: ${someOf(readTwice)}. Name each file once.`,
  ];
}

function aboutResults({ rows, noted }: Tally): Maybe[] {
  const suspects = countByTool([...rows.values()], (row) => row.looksFailed);
  const capped = countByTool([...rows.values()], (row) => row.causes.shortBy);
  const garbled = [...new Set([...rows.values()].map(({ tool }) => tool).filter((tool) => tool.includes("\ufffd")))];
  return [
    noted.byText > 0 &&
      `${plural(noted.byText, "result")} had no failure flag and ${noted.byText === 1 ? "was" : "were"} judged by text alone. If your tools word their errors otherwise, add --error-pattern REGEX.`,
    suspects.length > 0 &&
      `some successes look like errors: ${someOf(suspects, 5)}. To count them as failures, add --error-pattern REGEX.`,
    capped.length > 0 &&
      `more than ${number(MAX_CAUSES)} causes, so their counts are lower bounds, short by at most: ${someOf(capped)}.`,
    garbled.length > 0 &&
      `some tool names are not UTF-8, and may have been merged: ${someOf(garbled.sort())}. Save the log as UTF-8.`,
  ];
}

function aboutFields({ noted }: Tally, options: Options): Maybe[] {
  const inferred = options.retries !== "auto" && options.retries !== "none";
  const timed = options.since !== undefined || options.until !== undefined || options.at !== undefined;
  const byTime = options.by === "day" || options.by === "week";
  const had = (count: number, what: string): string => `${plural(count, "call")} had no ${what}`;
  return [
    inferred &&
      noted.noConversation > 0 &&
      `${had(noted.noConversation, '"conversation"')}, so each file was taken as one. If it holds several, the inferred retries are wrong.`,
    options.retries === "turn" &&
      noted.noTurn > 0 &&
      `${had(noted.noTurn, "turn")}, so --retries turn saw no turn end there.`,
    timed && noted.noTime > 0 && `${had(noted.noTime, "time")}: left out as filtered.`,
    !timed && byTime && noted.noTime > 0 && `${had(noted.noTime, "time")}: grouped under "(none)".`,
    options.by === "model" && noted.noModel > 0 && `${had(noted.noModel, "model")}: grouped under "(none)".`,
  ];
}

/** As `name (count)`, largest first, without the tools at 0. */
function countByTool(rows: RowTally[], countOf: (row: RowTally) => number): string[] {
  const counts = new Map<string, number>();
  for (const row of rows) if (countOf(row) > 0) counts.set(row.tool, (counts.get(row.tool) ?? 0) + countOf(row));
  return [...counts]
    .sort((a, b) => b[1] - a[1] || alphabetical(a[0], b[0]))
    .map(([tool, count]) => `${tool} (${number(count)})`);
}
