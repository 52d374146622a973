// OpenCode: the document of `opencode export`, and the lines of `opencode run --format json`.

import type { Call, Result } from "../model/call.js";
import { CANCELLED } from "../model/call.js";
import { asText, dig, isObject, listAt, nameAt, toName } from "../text/json.js";
import { parseTime } from "../text/time.js";
import type { Format, Reader } from "./format.js";
import { sureIf } from "./format.js";
import type { Markers } from "./kit/results.js";
import { byStatus, exited, failedAs, flagged, marked, toExitCode, unflagged } from "./kit/results.js";
import type { Draft, Log } from "./log.js";

export const OPENCODE_MARKERS: Markers = [
  ["denied", /^(Error: )?(The user rejected permission|The user has specified a rule)/],
  ["cancelled", /^Tool execution aborted/],
  ["args", /^(Error: )?The \S+ tool was called with invalid arguments/],
];

/** A command is `completed` whatever its exit code. It has none if it was stopped. */
function completed(text: string, exit: unknown): Result {
  if (exit === null) return /User aborted the command/.test(text.slice(-300)) ? CANCELLED : failedAs("error", text);
  const code = toExitCode(exit);
  return code === undefined ? unflagged(text) : exited(code, text);
}

function resultOf({ status, output, error, metadata }: Record<string, unknown>): Result {
  const text = asText(error ?? output);
  const decided = status === "error" ? marked(OPENCODE_MARKERS, text) : undefined;
  return decided ?? byStatus(status, text, () => completed(text, dig(metadata, "exit")));
}

/** Broken JSON and an unknown tool are logged as a completed call of a tool named `invalid`. */
function callOf({ tool, state }: Record<string, unknown>): { tool: unknown; args: unknown; result: Result } {
  const input = dig(state, "input");
  if (tool !== "invalid" || !nameAt(input, "tool")) return { tool, args: input, result: resultOf(Object(state)) };
  return { tool: dig(input, "tool"), args: undefined, result: flagged(asText(dig(input, "error"))) };
}

function readPart(log: Log, part: Record<string, unknown>, context: Omit<Draft, "tool">): Call | undefined {
  const { tool, args, result } = callOf(part);
  const call = log.ask(part, {
    ...context,
    tool,
    args,
    id: toName(part.callID),
    conversation: toName(part.sessionID) ?? context.conversation,
    batch: toName(part.messageID) ?? context.batch,
    time: parseTime(dig(part, "state", "time", "start")),
  });
  log.settle(call, result);
  return call;
}

const isToolPart = (part: unknown): part is Record<string, unknown> => dig(part, "type") === "tool";

/** Every part of an export is a call, whatever its id. */
function readExport(log: Log, document: unknown, line: number): void {
  const [conversation, directory] = [
    nameAt(document, "info", "id") ?? log.source.file,
    nameAt(document, "info", "directory"),
  ];
  let turn = 0;
  for (const [index, message] of listAt(document, "messages").entries()) {
    const info = dig(message, "info");
    if (dig(info, "role") === "user") turn++;
    const context = {
      line,
      conversation,
      turn,
      batch: index,
      directory: directory ?? nameAt(info, "path", "cwd"),
      labels: { model: nameAt(info, "modelID") },
    };
    for (const part of listAt(message, "parts").filter(isToolPart)) {
      readPart(log, part, {
        ...context,
        repeats: { response: toName(part.messageID) ?? `${conversation} ${index}`, part: log.record },
      });
    }
  }
}

function open(log: Log): Reader {
  /** In the lines of a run, a part is written again as its state changes, and the last counts. */
  const latest = new Map<unknown, Call | undefined>();
  return {
    read(record, { line }) {
      const part = dig(record, "part");
      if (!isToolPart(part)) return readExport(log, record, line);
      const key = asText([part.sessionID, part.messageID, part.id ?? part.callID]);
      log.know(record);
      log.drop(latest.get(key));
      latest.set(key, readPart(log, part, { line, repeats: { response: toName(part.messageID), part: 0 } }));
    },
  };
}

const isRunLine = (record: unknown): boolean => nameAt(record, "part", "sessionID") !== undefined;

export const opencode: Format = {
  name: "opencode",
  hasStderr: isRunLine,
  recognise: (record) =>
    sureIf(isRunLine(record) || (isObject(dig(record, "info")) && isObject(dig(record, "messages", 0, "info")))),
  open,
};
