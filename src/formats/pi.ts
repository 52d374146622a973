// pi's sessions, which OpenClaw also writes.

import { join } from "node:path";
import type { Result } from "../model/call.js";
import { asText, dig, isObject, listAt, nameAt, toName } from "../text/json.js";
import { parseTime } from "../text/time.js";
import type { Format, Reader } from "./format.js";
import { sureIf } from "./format.js";
import type { Markers } from "./kit/results.js";
import { exited, flagged, marked, resultByText, textOf, unflagged } from "./kit/results.js";
import type { Log } from "./log.js";

export const PI_MARKERS: Markers = [
  ["args", /^Validation failed for tool/],
  ["denied", /^Tool execution was blocked/],
  ["cancelled", /^(Operation aborted|Skipped due to queued user message)|Command aborted$/],
];
const PI_EXIT = /\(?Command exited with code (\d+)\)?$/;

function resultOf({ content, isError, details }: Record<string, unknown>): Result {
  const text = textOf(content).trim();
  // OpenClaw does not always set the flag.
  const failed = isError === true || dig(details, "status") === "error";
  const code = Number(dig(details, "exitCode") ?? (failed ? PI_EXIT.exec(text.slice(-40))?.[1] : 0));
  if (code) return exited(code, text.replace(PI_EXIT, "").trimEnd());
  if (failed) return marked(PI_MARKERS, text) ?? flagged(text);
  return isError === false ? unflagged(text) : resultByText(text);
}

function open(log: Log): Reader {
  let session = { conversation: log.source.file, directory: undefined as string | undefined };
  let turn = 0;
  return {
    read(entry, { line }) {
      if (!isObject(entry)) return;
      if (entry.type === "session")
        session = { conversation: toName(entry.id) ?? session.conversation, directory: toName(entry.cwd) };
      const { message } = entry;
      if (entry.type !== "message" || !isObject(message)) return;
      if (message.role === "user") turn++;
      if (message.role === "toolResult") log.answer(message, asText(message.toolCallId), resultOf(message));
      const context = {
        ...session,
        line,
        turn,
        batch: log.record,
        time: parseTime(entry.timestamp),
        labels: { model: toName(message.model) },
      };
      // A branch that is saved as a session of its own starts with copies of its parent's entries.
      const repeats = { response: toName(entry.id ?? entry.timestamp) ?? `${log.record}` };
      for (const block of listAt(message, "content").filter(isObject)) {
        if (block.type === "toolCall")
          log.ask(block, { ...context, id: toName(block.id), tool: block.name, args: block.arguments, repeats });
      }
    },
  };
}

export const pi: Format = {
  name: "pi",
  homes: (home, env) => [
    join(env.PI_CODING_AGENT_DIR || join(home, ".pi", "agent"), "sessions"),
    join(home, ".openclaw", "agents", "*", "sessions"),
  ],
  sidecars: /[\\/]sessions[\\/]sessions\.json$/,
  recognise(record) {
    const type = dig(record, "type");
    return sureIf(
      type === "session"
        ? nameAt(record, "id") && nameAt(record, "cwd")
        : type === "message" && dig(record, "message", "role") === "toolResult",
    );
  },
  open,
};
