// Reads the event log of GitHub Copilot CLI.

import { join } from "node:path";
import { type CallResult, OK } from "../../core/outcome.js";
import { asText, dig, firstOf, isObject, listAt, nameAt, toName } from "../../text/json.js";
import { parseTime } from "../../text/time.js";
import type { CallBuilder } from "../call-builder.js";
import { type FormatReader, type LogFormat, sureIf } from "../format.js";
import { type BackgroundProcesses, stillRunning } from "../helpers/processes.js";
import {
  denied,
  exited,
  type Markers,
  notUnderstood,
  resultByMarkers,
  toExitCode,
  unflaggedResult,
} from "../helpers/results.js";
import { flaggedFailure } from "../helpers/text-rule.js";
import type { RecordPosition } from "../input/parsed-item.js";

/**
 * Copilot calls every command a success. The exit code is in a note at the end of the result, such as
 * `<exited with exit code 1>`.
 */
const NOTE = /<[^<>\n]*>$/;
const NOTE_LENGTH = 400;
/** These tools check on a command that an earlier call started. */
const POLL = /^(read|write|stop)_(bash|powershell)$/;
/** These events only mention a call that we read from another event. */
const REPEATED_EVENT = /^(hook\.|permission\.|subagent\.|tool\.execution_start)/;

export const COPILOT_MARKERS: Markers = [
  ["denied", /^The user rejected this tool call/],
  // If the arguments are not valid JSON, the result is the JSON parser's own message.
  ["args", /^(Expected|Unexpected|Unterminated|Bad) .*\bJSON\b/],
];

/** If the call checks on a running command, `polls` is the id of that command's shell. */
function resultOf(
  { success, result, error }: Record<string, unknown>,
  polls: string | undefined,
  processes: BackgroundProcesses,
): CallResult {
  const text = asText(dig(error, "message") ?? error ?? dig(result, "content")).trim();
  if (typeof success !== "boolean") return notUnderstood("a result without `success`");
  if (!success) {
    if (/^(denied|rejected)$/.test(asText(dig(error, "code")))) return denied(text);
    return resultByMarkers(COPILOT_MARKERS, text) ?? flaggedFailure(text);
  }

  const note = NOTE.exec(text.slice(-NOTE_LENGTH))?.[0] ?? "";
  const output = text.slice(0, text.length - note.length);
  const exit = toExitCode(/with exit code (-?\d+)>$/.exec(note)?.[1]);
  if (polls !== undefined) {
    processes.update(polls, { exit, output });
    return OK;
  }
  if (exit !== undefined) return exited(exit, output);
  const shell = /^<command .*(?:shell|session)Id: ([^\s>,]+)/.exec(note)?.[1];
  return shell ? stillRunning(shell, output) : unflaggedResult(text);
}

class EventReader implements FormatReader {
  private session: string;
  private directory: string | undefined;
  private model: string | undefined;
  private turn = 0;
  /** The call id for each permission request, because the answer may name only the request. */
  private readonly requests = new Map<unknown, string | undefined>();
  private readonly deniedIds = new Set<string>();
  /** The shell that each polling call asks about, by the call's id. */
  private readonly polls = new Map<unknown, string>();
  private readonly userCommands = new Set<unknown>();
  private lastNotice: unknown;

  constructor(private readonly log: CallBuilder) {
    this.session = log.summary.file;
  }

  read(event: unknown, { line }: RecordPosition): void {
    const [type, data] = [asText(dig(event, "type")), dig(event, "data")];
    if (!isObject(data)) return;
    const { log } = this;
    const id = toName(data.toolCallId) ?? this.requests.get(data.requestId);
    this.model = toName(data.newModel ?? data.selectedModel) ?? this.model;
    if (REPEATED_EVENT.test(type)) log.markUnderstood(event);
    // A command that the user ran with `!` is not a call of the model's.
    if (type === "tool.user_requested") this.userCommands.add(id ?? "");
    if (this.userCommands.has(id) || data.isUserRequested === true) {
      log.markUnderstood(event);
      return;
    }

    if (type === "session.start") {
      this.session = toName(data.sessionId) ?? this.session;
      this.directory = nameAt(data, "context", "cwd");
    } else if (type === "user.message") this.turn++;
    else if (type === "assistant.message") this.readCalls(event, data, line);
    else if (type === "permission.requested")
      this.requests.set(data.requestId, nameAt(data, "permissionRequest", "toolCallId"));
    else if (type === "permission.completed" && id && asText(dig(data, "result", "kind")).startsWith("denied")) {
      this.deniedIds.add(id);
      log.addResult(event, id, denied());
    } else if (type === "tool.execution_complete" && id) {
      const result = this.deniedIds.delete(id) ? denied() : resultOf(data, this.polls.get(id), log.processes);
      log.addResult(event, id, result);
    } else if (type === "system.notification") {
      this.lastNotice = dig(event, "id");
      log.processes.update(nameAt(data, "kind", "shellId"), { exit: toExitCode(dig(data, "kind", "exitCode")) });
    }
  }

  private readCalls(event: unknown, data: Record<string, unknown>, line: number): void {
    const response = toName(data.messageId) ?? `${this.log.recordNumber}`;
    // After a notice, Copilot reads the command's output by itself, but logs that as if the model had asked.
    const isMadeByCopilot = this.lastNotice !== undefined && dig(event, "parentId") === this.lastNotice && !data.model;
    for (const request of listAt(data, "toolRequests").filter(isObject)) {
      const isPoll = POLL.test(asText(request.name));
      if (isPoll) this.polls.set(request.toolCallId, asText(firstOf(request.arguments, "shellId", "sessionId")));
      const call = this.log.addCall(request, {
        tool: request.name,
        args: request.arguments,
        id: toName(request.toolCallId),
        repeats: { response },
        line,
        conversation: data.parentToolCallId ? `${this.session}/${data.parentToolCallId}` : this.session,
        parent: data.parentToolCallId ? this.session : undefined,
        turn: this.turn,
        batch: response,
        time: parseTime(dig(event, "timestamp")),
        directory: this.directory,
        labels: { model: toName(data.model) ?? this.model, server: toName(request.mcpServerName) },
      });
      if (isPoll && isMadeByCopilot) this.log.drop(call);
    }
  }
}

export const copilot: LogFormat = {
  name: "copilot",
  agentName: "Copilot CLI",
  shells: { bash: "posix", powershell: "powershell" },
  // Older versions do not name the server, but always call an MCP tool `SERVER-tool`.
  isBuiltIn: (tool, server) => server === undefined && !tool.includes("-"),
  logFolders: (home, env) => [join(env.COPILOT_HOME || join(home, ".copilot"), "session-state", "*", "events.jsonl")],
  recognise(record) {
    const type = dig(record, "type");
    return sureIf(
      (type === "session.start" && nameAt(record, "data", "sessionId")) ||
        (type === "assistant.message" && isObject(dig(record, "data"))),
    );
  },
  open: (log) => new EventReader(log),
};
