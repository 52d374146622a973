// Reads Qwen Code's logs. Its chats put Gemini's message parts inside Claude Code's lines, and its stream has Claude
// Code's layout.

import { join } from "node:path";
import { argsOf } from "../../core/call.js";
import type { CallResult } from "../../core/outcome.js";
import { dig, isObject, listAt, nameAt, toName } from "../../text/json.js";
import { parseTime } from "../../text/time.js";
import type { CallBuilder } from "../call-builder.js";
import { type FormatReader, type LogFormat, sureIf } from "../format.js";
import { readTaskNotifications } from "../helpers/processes.js";
import { denied, exited, failedAs, type Markers, resultByMarkers, unflaggedResult } from "../helpers/results.js";
import { resultByStatus } from "../helpers/statuses.js";
import { textOf } from "../helpers/wrapping.js";
import type { RecordPosition } from "../input/parsed-item.js";
import { isClaudeTool, TranscriptReader } from "./claude.js";
import { GEMINI_MARKERS, responseText, shellResult } from "./gemini.js";

/** In a stream or a subagent's chat, there is no flag for these outcomes, so we go by the words. */
export const QWEN_MARKERS: Markers = [
  ["denied", /^(This "\S+" invocation was denied|Qwen Code requires permission)/],
  ["cancelled", /^\[Operation Cancelled\](?! Reason: User d)/],
];

function qwenResult(status: unknown, text: string, tool: string | undefined): CallResult {
  // Some versions give a failed command the status `success`, and others `error`.
  const command = tool === "run_shell_command" && status !== "cancelled" ? commandResult(text) : undefined;
  if (command && (status === "success" || command.outcome === "useful")) return command;
  const byMarker =
    status === "success" ? undefined : (resultByMarkers(QWEN_MARKERS, text) ?? resultByMarkers(GEMINI_MARKERS, text));
  return byMarker ?? resultByStatus(status, text, unflaggedResult);
}

/** A stream shows what a person would see. For a command without output, that may be only the exit code. */
function commandResult(text: string): CallResult {
  const code = /^Command exited with code: (-?\d+)$/.exec(text.trim())?.[1];
  return code ? exited(Number(code), "") : shellResult(text);
}

function resultOf(response: unknown, outcome: unknown): CallResult {
  const text = responseText(response);
  const kind = dig(outcome, "errorType");
  if (kind === "execution_denied") return denied(text);
  if (kind === "invalid_tool_params") return failedAs("args", text);
  const status = dig(outcome, "status") ?? (dig(response, "response", "error") ? "error" : "success");
  return qwenResult(status, text, nameAt(response, "name"));
}

/** Qwen Code hides the schemas of some tools, and the model calls those through a tool named `tool_call`. */
function callOf(name: unknown, args: unknown): { tool: unknown; args: unknown } {
  const deferred = name === "tool_call" ? nameAt(argsOf({ args }), "name") : undefined;
  return deferred ? { tool: deferred, args: dig(argsOf({ args }), "arguments") } : { tool: name, args };
}

const startsStream = (record: unknown): boolean => nameAt(record, "qwen_code_version") !== undefined;

class ChatReader implements FormatReader {
  private readonly stream: TranscriptReader;
  private readonly streamed = new Set<unknown>();
  private readonly directories = new Map<string, string | undefined>();
  private turn = 0;
  /**
   * A subagent's chat has a separate line for each call, so a batch lasts until the next line that is not the model's.
   */
  private batch = 0;

  constructor(private readonly log: CallBuilder) {
    this.stream = new TranscriptReader(log, {
      callOf,
      idsNameResponses: false,
      resultOf: (text, isError, tool) => qwenResult(isError ? "error" : "success", text, tool),
    });
  }

  continuesWith(record: unknown): boolean {
    return this.streamed.has(dig(record, "session_id"));
  }

  read(record: unknown, place: RecordPosition): void {
    if (!isObject(record)) return;
    if (startsStream(record) && record.session_id) this.streamed.add(record.session_id);
    if (this.continuesWith(record)) this.stream.read(record, place);
    else this.readEntry(record, place.line);
  }

  end(): void {
    if (this.log.processes.anyRunning) this.log.noteBlindSpot("background");
  }

  private readEntry(entry: Record<string, unknown>, line: number): void {
    const { log } = this;
    const parts = listAt(entry, "message", "parts");
    const session = toName(entry.sessionId) ?? log.summary.file;
    if (!this.directories.get(session)) this.directories.set(session, toName(entry.cwd));
    // System lines describe the calls again.
    log.markUnderstood(entry.systemPayload);
    if (entry.type === "user") this.turn++;
    if (entry.type === "user") readTaskNotifications(log.processes, textOf(parts));
    if (entry.type === "user" || entry.type === "tool_result") this.batch++;
    for (const part of parts) {
      const [call, response] = [dig(part, "functionCall"), dig(part, "functionResponse")];
      const name = nameAt(call ?? response, "name");
      const id = nameAt(call ?? response, "id") ?? name;
      if (response) log.addResult(entry, id ?? "", resultOf(response, entry.toolCallResult));
      if (!call) continue;
      log.addCall(part, {
        ...callOf(name, dig(call, "args")),
        id,
        line,
        conversation: entry.agentId ? `${session}/${entry.agentId}` : session,
        parent: entry.agentId ? session : undefined,
        turn: this.turn,
        batch: this.batch,
        time: parseTime(entry.timestamp),
        directory: this.directories.get(session),
        labels: { model: toName(entry.model) },
        repeats: { response: toName(entry.uuid) ?? `${log.recordNumber}` },
      });
    }
  }
}

export const qwen: LogFormat = {
  name: "qwen",
  agentName: "Qwen Code",
  shells: { run_shell_command: "host" },
  isBuiltIn: isClaudeTool,
  logFolders: (home, env) =>
    ["chats", "subagents"].map((name) =>
      join(env.QWEN_RUNTIME_DIR || env.QWEN_HOME || join(home, ".qwen"), "projects", "*", name),
    ),
  recognise: (record) =>
    sureIf(
      startsStream(record) ||
        (nameAt(record, "sessionId") && nameAt(record, "type") && Array.isArray(dig(record, "message", "parts"))),
    ),
  open: (log) => new ChatReader(log),
};
