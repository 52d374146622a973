// The words for each warning. Each says, in one line, what we saw and what would help.

import { formatCount, listSome, plural } from "../text/words.js";
import { MAX_CAUSES } from "./cause-counts.js";
import type { Warning, WarningKind } from "./warnings.js";

const had = (count: number, what: string): string => `${plural(count, "call")} had no ${what}`;

/** Says which logs a blind spot is in. */
const inLogs =
  (text: string) =>
  ({ count, about: [first] }: Warning): string =>
    `in ${count > 1 ? plural(count, "log") : first}, ${text}`;

const WORDS: Record<WarningKind, (warning: Warning) => string> = {
  codexStream: inLogs(
    "codex exec --json leaves out rejected arguments, unknown tools, refusals and failed patches, so its rates are too high. The rollout, which --local finds, has them.",
  ),
  codexScripts: inLogs(
    "Codex left out some exit codes, so the rates of exec_command and exec are too high. Codex 0.147 and later logs them all.",
  ),
  sanitized: inLogs(
    "a sanitised export has no exit codes, so its commands are left out. Export it without --sanitize.",
  ),
  subagents: inLogs("the calls of OpenCode's subagents are missing. Its database, which --local finds, has them."),
  background: inLogs("a command went on in the background and its exit was not logged, so it counts as a success."),
  mcpErrors: inLogs(
    "the framework dropped MCP's isError, so an error that does not read like one counts as a success. The server's traffic has the flag.",
  ),
  toolSpans: inLogs(
    "the AI SDK writes no span for rejected arguments or an unknown tool, so the rates are too high. Traces that record the model's messages have them.",
  ),
  storeSkipped: ({ about: [file, reason, ...advice] }) => [`skipped ${file}: ${reason}.`, ...advice].join(" "),
  damaged: ({ count, about: [first] }) =>
    `${plural(count, "log is", "logs are")} damaged, and the calls that were lost cannot be counted: ${first}.`,
  unfoundPath: ({ about }) =>
    `--map: no record has "${about.join('" or "')}", so it was taken to be empty in all. Check its spelling.`,
  unfoundValue: ({ about: [path, value] }) =>
    `--map: "${path}" has several values, and is never "${value}", so all calls have one outcome. Check its spelling.`,
  badTimes: ({ count, about: [first] }) =>
    `${plural(count, "time")} could not be read, such as "${first}". Write a time as 2026-11-21T10:00:00Z, or as epoch seconds.`,
  unreadable: ({ about }) => about.join(": "),
  moreUnreadable: ({ count }) => `and ${plural(count, "more unreadable line")}`,
  unread: ({ count, about: [place, type] }) =>
    `${place}: ${plural(count, "unread call")}: "${type}" looks like a tool call or its result, but was not understood, so the rates may be wrong.`,
  moreUnread: ({ count }) => `and ${plural(count, "more unread call")}`,
  uncounted: ({ about }) =>
    `${listSome(about)} ${about.length === 1 ? "holds" : "hold"} calls too, but a folder's CSV and text files are often copies, so they are not counted. Name the files that you want counted.`,
  ownOutput: ({ about: [file] }) => `${file} was not read, because the output is being written to it.`,
  okWithError: ({ about }) =>
    `some lines have "ok": true and also an error, and count as successes: ${listSome(about, 5)}. If they failed, log "ok": false, or add --map ok=err==`,
  localMisses: ({ about }) =>
    `found no logs of Claude Code, Codex or any other coding agent. ${about.length > 0 ? `It looked in: ${about.join(", ")}. If the logs are elsewhere, name their folder.` : "To see where it looked, add --verbose."}`,

  passedOver: ({ count, about }) =>
    `passed over ${plural(count, "file")} that could not be read as a log, such as ${about[0]}.`,
  noCalls: ({ count, about }) =>
    `no tool call in ${plural(count, "file")}: ${listSome(about)}. If the format is wrong, set --from.`,
  orphans: ({ count }) =>
    `left out ${plural(count, "result")} whose call is not in the same file. Is the start of the log missing?`,

  looksFailed: ({ about }) =>
    `some successes look like errors: ${listSome(about, 5)}. To count them as failures, add --error-pattern REGEX.`,
  causesCapped: ({ about }) =>
    `more than ${formatCount(MAX_CAUSES)} causes, so their counts are lower bounds, short by at most: ${listSome(about)}.`,
  findingsCapped: ({ count }) =>
    `too many kinds of failure to keep: ${formatCount(count)} of the rarest were forgotten, so counts are lower bounds.`,
  garbledNames: ({ about }) =>
    `some tool names are not UTF-8, and may have been merged: ${listSome(about)}. Save the log as UTF-8.`,
  noConversation: ({ count }) =>
    `${had(count, '"conversation"')}, so each file was taken as one. If it holds several, the inferred retries are wrong.`,
  noTurn: ({ count }) => `${had(count, "turn")}, so --retries turn saw no turn end there.`,
  noTime: ({ count }) => `${had(count, "time")}: left out as filtered.`,
  ungrouped: ({ count, about }) => `${had(count, `${about[0]}`)}: grouped under "(none)".`,
};

export function warningText(warning: Warning): string {
  return WORDS[warning.kind](warning);
}
