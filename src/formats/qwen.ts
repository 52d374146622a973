// Qwen Code: Claude Code's envelope around Gemini's parts.

import { join } from "node:path";
import type { Result } from "../model/call.js";
import { DENIED } from "../model/call.js";
import { dig, isObject, listAt, nameAt, toName } from "../text/json.js";
import { parseTime } from "../text/time.js";
import type { Format, Reader } from "./format.js";
import { sureIf } from "./format.js";
import { GEMINI_MARKERS, responseText, shellResult } from "./gemini.js";
import { byStatus, failedAs, marked, unflagged } from "./kit/results.js";
import type { Log } from "./log.js";

function resultOf(response: unknown, outcome: unknown): Result {
  const text = responseText(response);
  const kind = dig(outcome, "errorType");
  if (kind === "execution_denied") return DENIED;
  if (kind === "invalid_tool_params") return failedAs("args", text);
  const status = dig(outcome, "status") ?? (dig(response, "response", "error") ? "error" : "success");
  // Some versions call a non-zero exit a success, and others an error.
  const command =
    dig(response, "name") === "run_shell_command" && status !== "cancelled" ? shellResult(text) : undefined;
  if (command && (status === "success" || command.outcome === "useful")) return command;
  return (status === "success" ? undefined : marked(GEMINI_MARKERS, text)) ?? byStatus(status, text, unflagged);
}

function open(log: Log): Reader {
  const directories = new Map<string, string | undefined>();
  let turn = 0;
  return {
    read(entry, { line }) {
      if (!isObject(entry)) return;
      const session = toName(entry.sessionId) ?? log.source.file;
      if (!directories.get(session)) directories.set(session, toName(entry.cwd));
      // System lines describe the calls again.
      log.know(entry.systemPayload);
      if (entry.type === "user") turn++;
      const conversation = entry.agentId ? `${session}/${entry.agentId}` : session;
      const context = {
        line,
        conversation,
        turn,
        batch: log.record,
        time: parseTime(entry.timestamp),
        directory: directories.get(session),
      };
      for (const part of listAt(entry, "message", "parts")) {
        const [call, response] = [dig(part, "functionCall"), dig(part, "functionResponse")];
        const [id, name] = [nameAt(call ?? response, "id"), nameAt(call ?? response, "name")];
        const [labels, repeats] = [{ model: toName(entry.model) }, { response: toName(entry.uuid) ?? `${log.record}` }];
        if (call) log.ask(part, { ...context, id: id ?? name, tool: name, args: dig(call, "args"), labels, repeats });
        else if (response) log.answer(entry, id ?? name ?? "", resultOf(response, entry.toolCallResult));
      }
    },
  };
}

export const qwen: Format = {
  name: "qwen",
  homes: (home) => [join(home, ".qwen", "projects", "*", "chats")],
  recognise: (record) =>
    sureIf(nameAt(record, "sessionId") && nameAt(record, "type") && Array.isArray(dig(record, "message", "parts"))),
  open,
};
