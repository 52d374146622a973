// Reads Gemini CLI's chats. A chat is either one JSON document, or JSON lines in which a message is written again each
// time that it changes.

import { join } from "node:path";
import { CANCELLED, type CallResult } from "../../core/outcome.js";
import { asText, dig, firstOf, isObject, listAt, nameAt, toName } from "../../text/json.js";
import { parseTime } from "../../text/time.js";
import type { CallBuilder } from "../call-builder.js";
import { type FormatReader, type LogFormat, sureIf } from "../format.js";
import { type BackgroundProcesses, stillRunning } from "../helpers/processes.js";
import { denied, exited, failedAs, type Markers, resultByMarkers, unflaggedResult } from "../helpers/results.js";
import { resultByStatus } from "../helpers/statuses.js";

/** Gemini CLI's own messages. Most must be at the start, because an error from some service may quote similar words. */
export const GEMINI_MARKERS: Markers = [
  ["denied", /^(\[Operation Cancelled\] Reason: )?(User denied|User did not allow)/],
  ["denied", /^Tool execution (blocked|.{0,100}denied by policy)/],
  ["args", /\bparams(\/\S*)? must |^The '\w+' parameter must/],
];

/**
 * Matches the lines at the end of a command's result, such as `Exit Code: 1`. If other text follows such a line, it is
 * part of the output.
 */
const TRAILER = /(?:^|\n)((?:(?:Error|Exit Code|Signal|Background PIDs|Process Group PGID): .*(?:\n|$))+)$/;
const TRAILER_LENGTH = 2000;
/** Matches `Command moved to background (PID: 412` and Qwen Code's `Background shell started.\nid: bg_1`. */
const IN_BACKGROUND =
  /^(?:Command (?:moved to|is running in) background\W+PID:|Background shell(?: started\.\nid:)?) (\w+)/;
/**
 * Matches `- [PID 412] npm test (Exit Code: 1)` in the result of `list_background_processes`. Nothing else in a chat
 * says how a background command ended.
 */
const LISTED_EXIT = /^- \[PID (\d+)\] .*\(Exit Code: (-?\d+)\)/gm;

/** Reads how a command ended from its text, because its status is always `success`. Qwen Code uses the same words. */
export function shellResult(wrapped: string): CallResult {
  const [body = ""] = wrapped.split("\n<hook_context>");
  const text = body.replace(/<\/?untrusted_context>/g, "").trim();
  if (text.startsWith("Command was automatically cancelled")) return failedAs("error", text);
  if (text.startsWith("Command was cancelled by user")) return CANCELLED;
  if (text.startsWith("Command injection detected")) return denied(text);
  const process = IN_BACKGROUND.exec(text)?.[1];
  if (process) return stillRunning(process);
  const trailer = TRAILER.exec(text.slice(-TRAILER_LENGTH))?.[1] ?? "";
  const lastValueOf = (name: string): string | undefined =>
    [...trailer.matchAll(new RegExp(`^${name}: (\\w+|-\\d+)`, "gm"))].at(-1)?.[1];
  const outputLabel = /^(?:Output|Stdout): /m.exec(text);
  const start = outputLabel ? outputLabel.index + outputLabel[0].length : 0;
  // An `Error:` line at the top of the trailer stays in the output, unless it only says `(none)`.
  const statusLinesAt = Math.max(trailer.search(/^(?:Error: \(none\)|Exit Code|Signal|Background|Process)/m), 0);
  const output = text.slice(start, text.length - trailer.length + statusLinesAt).replace(/^\(empty\)/, "");

  const code = Number(lastValueOf("Exit Code")) || 0;
  const signal = lastValueOf("Signal") ?? "0";
  if (code === 0 && signal !== "0") return failedAs("error", `Killed by signal ${signal}\n${output}`);
  return exited(code, output);
}

/** The text of a `functionResponse` part. */
export function responseText(response: unknown): string {
  return asText(firstOf(dig(response, "response"), "error", "output"));
}

function resultOf({ id, name, status, result }: Record<string, unknown>, processes: BackgroundProcesses): CallResult {
  // A call's result also lists the responses of the calls that ran in parallel with it.
  const responses = [result].flat().map((part) => dig(part, "functionResponse"));
  const text = responseText(responses.find((one) => dig(one, "id") === id) ?? responses.find((one) => !dig(one, "id")));
  if (name === "list_background_processes")
    for (const [, process, code] of text.matchAll(LISTED_EXIT)) processes.update(process, { exit: Number(code) });
  const byMarker = status === "success" ? undefined : resultByMarkers(GEMINI_MARKERS, text);
  return byMarker ?? resultByStatus(status, text, name === "run_shell_command" ? shellResult : otherResult);
}

/** Matches the start of a subagent's result, and captures why it stopped. */
const SUBAGENT_END = /^(?:<untrusted_context>\s*)?Subagent '[^'\n]*' finished\.\s*Termination Reason: (\w+)/;

/** A subagent's call has the status `success` even if it ran out of turns or crashed. */
function otherResult(text: string): CallResult {
  const reason = SUBAGENT_END.exec(text)?.[1] ?? "GOAL";
  return reason === "GOAL" ? unflaggedResult(text) : failedAs("error", `The subagent stopped with ${reason}.\n${text}`);
}

/** Older versions do not mark an MCP tool in any way, so we list Gemini CLI's own. */
const BUILT_IN_TOOLS = new Set([
  "run_shell_command",
  "read_file",
  "read_many_files",
  "write_file",
  "replace",
  "glob",
  "grep_search",
  "search_file_content",
  "list_directory",
  "web_fetch",
  "google_web_search",
  "save_memory",
  "write_todos",
  "ask_user",
  "activate_skill",
  "get_internal_docs",
  "enter_plan_mode",
  "exit_plan_mode",
  "invoke_agent",
  "delegate_to_agent",
  "codebase_investigator",
  "cli_help",
  "generalist",
  "complete_task",
  "update_topic",
  "list_background_processes",
  "read_background_output",
]);

/** Chats are kept in a folder with the project's name. Older versions used a hash, which is no use as a name. */
function projectIn(file: string): string | undefined {
  return /(?:^|[\\/])(?![\da-f]{64}[\\/])([^\\/]+)[\\/]chats[\\/]/.exec(file)?.[1];
}

/** A subagent's chat is kept in a folder that is named for its parent. */
function parentIn(file: string): string | undefined {
  return /[\\/]chats[\\/]([^\\/]+)[\\/][^\\/]+$/.exec(file)?.[1];
}

function open(log: CallBuilder): FormatReader {
  const [project, parent] = [projectIn(log.summary.file), parentIn(log.summary.file)];
  const userMessages = new Set<unknown>();
  let session = log.summary.file;
  return {
    read(record, { line }) {
      session = nameAt(record, "sessionId") ?? session;
      // After a session is resumed, a patch repeats calls that the chat already has.
      log.markUnderstood(dig(record, "$patch"));
      const messages = [record, ...listAt(record, "messages"), ...listAt(record, "$set", "messages")];
      for (const message of messages.filter(isObject)) {
        const response = toName(message.id);
        const isAnswer = listAt(message, "content").some((part) => dig(part, "functionResponse"));
        if (message.type === "user" && !isAnswer) userMessages.add(`${session}/${response ?? userMessages.size}`);
        if (message.type !== "gemini") continue;
        const labels = { model: toName(message.model), project };
        const context = {
          line,
          conversation: session,
          parent,
          turn: userMessages.size,
          batch: response ?? log.recordNumber,
          labels,
        };
        for (const node of listAt(message, "toolCalls").filter(isObject)) {
          const time = parseTime(node.timestamp ?? message.timestamp);
          const repeats = { response, salt: session };
          const call = log.addCall(node, {
            ...context,
            id: toName(node.id),
            tool: node.name,
            args: node.args,
            time,
            repeats,
          });
          log.setResult(call, resultOf(node, log.processes));
        }
      }
    },
    end() {
      if (log.processes.anyRunning) log.noteBlindSpot("background");
    },
  };
}

export const gemini: LogFormat = {
  name: "gemini",
  agentName: "Gemini CLI",
  shells: { run_shell_command: "host" },
  isBuiltIn: (tool) => BUILT_IN_TOOLS.has(tool),
  // In the macOS sandbox, Gemini CLI cannot write to the home folder itself, and uses `.cache`.
  logFolders: (home, env) =>
    [env.GEMINI_CLI_HOME || home, join(env.GEMINI_CLI_HOME || home, ".cache")].map((root) =>
      join(root, ".gemini", "tmp", "*", "chats"),
    ),
  recognise: (record) =>
    sureIf(
      (nameAt(record, "sessionId") && nameAt(record, "projectHash")) ||
        dig(record, "$set", "messages") ||
        (dig(record, "type") === "gemini" && dig(record, "toolCalls")),
    ),
  open,
};
