// GitHub Copilot CLI's events.

import { join } from "node:path";
import type { Result } from "../model/call.js";
import { DENIED } from "../model/call.js";
import { asText, dig, isObject, listAt, nameAt, toName } from "../text/json.js";
import { parseTime } from "../text/time.js";
import type { Format, Reader } from "./format.js";
import { sureIf } from "./format.js";
import { exited, flagged, notUnderstood, unflagged } from "./kit/results.js";
import type { Log } from "./log.js";

/** A command is a success whatever its exit code. */
const COPILOT_EXIT = /<[^<>\n]*with exit code (-?\d+)>$/;

function resultOf({ success, result, error }: Record<string, unknown>): Result {
  const text = asText(dig(error, "message") ?? error ?? dig(result, "content")).trim();
  if (typeof success !== "boolean") return notUnderstood("a result without `success`");
  if (!success)
    return /^(denied|rejected)$/.test(asText(dig(error, "code"))) || text.startsWith("The user rejected this tool call")
      ? DENIED
      : flagged(text);
  const exit = COPILOT_EXIT.exec(text.slice(-200));
  return exit ? exited(Number(exit[1]), text.slice(0, -exit[0].length)) : unflagged(text);
}

function open(log: Log): Reader {
  let session = { id: log.source.file, directory: undefined as string | undefined };
  let model: string | undefined;
  let turn = 0;
  /** A permission's answer may name its call through its request alone. */
  const requests = new Map<unknown, string | undefined>();
  const refused = new Set<string | undefined>();
  return {
    read(event, { line }) {
      const [type, data] = [dig(event, "type"), dig(event, "data")];
      if (!isObject(data)) return;
      const id = toName(data.toolCallId) ?? requests.get(data.requestId);
      model = toName(data.newModel ?? data.selectedModel) ?? model;
      if (type === "session.start")
        session = { id: toName(data.sessionId) ?? session.id, directory: nameAt(data, "context", "cwd") };
      else if (type === "user.message") turn++;
      else if (type === "permission.requested")
        requests.set(data.requestId, nameAt(data, "permissionRequest", "toolCallId"));
      else if (type === "permission.completed" && id && asText(dig(data, "result", "kind")).startsWith("denied")) {
        refused.add(id);
        log.answer(event, id, DENIED);
      } else if (type === "tool.execution_complete" && id)
        log.answer(event, id, refused.delete(id) ? DENIED : resultOf(data));
      else if (type === "assistant.message") {
        const response = toName(data.messageId) ?? `${log.record}`;
        const conversation = data.parentToolCallId ? `${session.id}/${data.parentToolCallId}` : session.id;
        const context = {
          line,
          conversation,
          turn,
          batch: response,
          repeats: { response },
          directory: session.directory,
        };
        const [time, labels] = [parseTime(dig(event, "timestamp")), { model: toName(data.model) ?? model }];
        for (const request of listAt(data, "toolRequests").filter(isObject)) {
          log.ask(request, {
            ...context,
            time,
            labels,
            id: toName(request.toolCallId),
            tool: request.name,
            args: request.arguments,
          });
        }
      }
      // These tell of a call again.
      if (/^(hook\.|permission\.|subagent\.|tool\.execution_start)/.test(asText(type))) log.know(event);
    },
  };
}

export const copilot: Format = {
  name: "copilot",
  homes: (home, env) => [join(env.COPILOT_HOME || join(home, ".copilot"), "session-state", "*", "events.jsonl")],
  recognise(record) {
    const type = dig(record, "type");
    return sureIf(
      (type === "session.start" && nameAt(record, "data", "sessionId")) ||
        (type === "assistant.message" && isObject(dig(record, "data"))),
    );
  },
  open,
};
