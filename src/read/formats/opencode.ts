// OpenCode: its database, the document of `opencode export`, and the lines of `opencode run --format json`.

import { join, resolve } from "node:path";
import type { Call } from "../../core/call.js";
import { CANCELLED, type CallResult, NO_RESULT } from "../../core/outcome.js";
import { asText, dig, isObject, listAt, nameAt, parseJson, toName } from "../../text/json.js";
import { parseTime } from "../../text/time.js";
import type { CallBuilder, PendingCall } from "../call-builder.js";
import { type FormatReader, type LogFormat, sureIf } from "../format.js";
import {
  exited,
  failedAs,
  flaggedFailure,
  type Markers,
  resultByMarkers,
  resultByStatus,
  toExitCode,
  unflaggedResult,
} from "../helpers/results.js";
import type { Query } from "../input/database.js";

export const OPENCODE_MARKERS: Markers = [
  ["denied", /^(Error: )?(The user rejected permission|The user has specified a rule)/],
  ["cancelled", /^Tool execution aborted/],
  ["args", /^(Error: )?The \S+ tool was called with invalid arguments/],
];

/** A command is `completed` whatever its exit code. It has none if it was stopped. */
function completed(text: string, exit: unknown): CallResult {
  if (exit === null) return /User aborted the command/.test(text.slice(-300)) ? CANCELLED : failedAs("error", text);
  const code = toExitCode(exit);
  return code === undefined ? unflaggedResult(text) : exited(code, text);
}

function resultOf({ status, output, error, metadata }: Record<string, unknown>): CallResult {
  const text = asText(error ?? output);
  const decided = status === "error" ? resultByMarkers(OPENCODE_MARKERS, text) : undefined;
  return decided ?? resultByStatus(status, text, () => completed(text, dig(metadata, "exit")));
}

/** Broken JSON and an unknown tool are logged as a completed call of a tool named `invalid`. */
function callOf({ tool, state }: Record<string, unknown>): { tool: unknown; args: unknown; result: CallResult } {
  const input = dig(state, "input");
  if (tool !== "invalid" || !nameAt(input, "tool")) return { tool, args: input, result: resultOf(Object(state)) };
  return { tool: dig(input, "tool"), args: undefined, result: flaggedFailure(asText(dig(input, "error"))) };
}

function readPart(
  log: CallBuilder,
  part: Record<string, unknown>,
  context: Omit<PendingCall, "tool">,
): Call | undefined {
  const { tool, args, result } = callOf(part);
  const lacksExit =
    tool === "bash" && result.outcome === "ok" && dig(part, "state", "metadata", "redacted") !== undefined;
  if (lacksExit) log.noteBlindSpot("sanitized");
  const start = dig(part, "state", "time", "start");
  const call = log.addCall(part, {
    ...context,
    // A fork gives its copy of a message a new id, and keeps the call's own id and its time.
    repeats: { ...context.repeats, response: toName(start) ?? context.repeats?.response },
    tool,
    args,
    id: toName(part.callID),
    conversation: toName(part.sessionID) ?? context.conversation,
    batch: toName(part.messageID) ?? context.batch,
    time: parseTime(start),
  });
  log.setResult(call, lacksExit ? NO_RESULT : result);
  return call;
}

const isToolPart = (part: unknown): part is Record<string, unknown> => dig(part, "type") === "tool";

/** Every part of an export is a call, whatever its id. */
function readExport(log: CallBuilder, document: unknown, line: number): void {
  const [conversation, directory] = [
    nameAt(document, "info", "id") ?? log.summary.file,
    nameAt(document, "info", "directory"),
  ];
  let turn = 0;
  for (const [index, message] of listAt(document, "messages").entries()) {
    const info = dig(message, "info");
    if (dig(info, "role") === "user") turn++;
    const context = {
      line,
      conversation,
      parent: nameAt(document, "info", "parentID"),
      turn,
      batch: index,
      directory: directory ?? nameAt(info, "path", "cwd"),
      labels: { model: nameAt(info, "modelID") },
    };
    for (const part of listAt(message, "parts").filter(isToolPart)) {
      readPart(log, part, {
        ...context,
        repeats: { response: toName(part.messageID) ?? `${conversation} ${index}`, part: log.recordNumber },
      });
    }
  }
}

function open(log: CallBuilder): FormatReader {
  /** In the lines of a run, a part is written again as its state changes, and the last counts. */
  const latest = new Map<unknown, Call | undefined>();
  /** A subagent is a session of its own. */
  const [sessions, subagents] = [new Set<unknown>(), new Set<unknown>()];
  return {
    end() {
      if ([...subagents].some((session) => session && !sessions.has(session))) log.noteBlindSpot("subagents");
    },
    read(record, { line }) {
      const part = dig(record, "part");
      sessions.add(dig(record, "info", "id"));
      for (const one of [part, ...listAt(record, "messages").flatMap((message) => listAt(message, "parts"))])
        if (dig(one, "tool") === "task") subagents.add(dig(one, "state", "metadata", "sessionId"));
      if (!isToolPart(part)) return readExport(log, record, line);
      const key = asText([part.sessionID, part.messageID, part.id ?? part.callID]);
      log.markUnderstood(record);
      log.drop(latest.get(key));
      latest.set(key, readPart(log, part, { line, repeats: { response: toName(part.messageID), part: 0 } }));
    },
  };
}

/** Each session as its export would be, without the parts that are no calls. A row's ids are columns. */
function* exportsIn(query: Query): Iterable<unknown> {
  for (const { id, parent_id, directory } of query(
    "select id, parent_id, directory from session order by time_created, id",
  )) {
    const parts = new Map<unknown, unknown[]>();
    for (const row of query(
      `select id, message_id, data from part where session_id = ? and data like '%"tool"%' order by id`,
      id,
    )) {
      const part = { ...Object(parseJson(asText(row.data))), id: row.id, messageID: row.message_id, sessionID: id };
      parts.set(row.message_id, [...(parts.get(row.message_id) ?? []), part]);
    }
    const rows = [...query("select id, data from message where session_id = ? order by time_created, id", id)];
    const messages = rows.map((row) => ({ info: parseJson(asText(row.data)), parts: parts.get(row.id) }));
    yield { info: { id, parentID: parent_id, directory }, messages };
  }
}

const isRunLine = (record: unknown): boolean => nameAt(record, "part", "sessionID") !== undefined;

export const opencode: LogFormat = {
  name: "opencode",
  shells: { bash: "posix" },
  logFolders(home, env) {
    const data = join(env.XDG_DATA_HOME || join(home, ".local", "share"), "opencode");
    return [env.OPENCODE_DB ? resolve(data, env.OPENCODE_DB) : join(data, "opencode*.db")];
  },
  database: {
    name: /^opencode.*\.db$/,
    recordsIn: exportsIn,
    alternative: "Or save a session and name that file: opencode export SESSION > FILE",
  },
  hasStderr: isRunLine,
  recognise: (record) =>
    sureIf(isRunLine(record) || (isObject(dig(record, "info")) && isObject(dig(record, "messages", 0, "info")))),
  open,
};
