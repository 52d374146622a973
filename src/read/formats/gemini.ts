// Gemini CLI chats: one document, or lines in which a message is written again whenever it changes.
import * as z from "zod";
import type { Call, Result } from "../../call.js";
import { asText } from "../../excerpt.js";
import { parseTime } from "../../time.js";
import { anything, dig, label, labelAt, listAt, time, toolName } from "../fields.js";
import type { Format, Reader, Sink } from "../format.js";
import { exited, failedAs, failure, unflagged } from "../results.js";

const toolCall = z.object({
  id: label,
  name: toolName,
  args: anything,
  status: z.string(),
  timestamp: time,
  result: anything,
});
type ToolCall = z.output<typeof toolCall>;

const DENIED = /User denied|User did not allow|denied by policy/;
const BAD_PARAMS = /\bparams(\/\S*)? must /;
/** The exit code stands among a few closing lines. One further up is part of the command's output. */
const TRAILER_LENGTH = 400;

function responseText({ id, result }: ToolCall): string {
  // The responses of parallel calls are listed too.
  const responses = [result].flat().map((part) => dig(part, "functionResponse"));
  const mine = responses.find((response) => labelAt(response, "id") === id) ?? responses.find((one) => !dig(one, "id"));
  return asText(dig(mine, "response", "error") ?? dig(mine, "response", "output"));
}

function shellFailure(text: string): Result | undefined {
  const code = Number([...text.slice(-TRAILER_LENGTH).matchAll(/^Exit Code: (\S+)/gm)].at(-1)?.[1]);
  if (!code) return undefined;
  const start = /^Output: /m.exec(text);
  const output = text.slice(start ? start.index + start[0].length : 0, text.lastIndexOf("Exit Code: "));
  return exited(code, output.replace(/^\(empty\)|Error: \(none\)\s*$/g, ""));
}

function resultOf(sink: Sink, call: ToolCall): Result {
  const text = responseText(call);
  if (call.status === "success")
    return (call.name === "run_shell_command" && shellFailure(text)) || unflagged(sink, text);
  if (DENIED.test(text)) return { outcome: "denied" };
  if (call.status === "error") return BAD_PARAMS.test(text) ? failedAs("args", text) : failure(text);
  return { outcome: call.status === "cancelled" ? "cancelled" : "noResult" };
}

class Chat implements Reader {
  /** In order of first appearance, each in its last version. */
  private readonly messages = new Map<string, { startsTurn: boolean; calls: Call[] }>();
  private session: string;

  constructor(private readonly sink: Sink) {
    this.session = sink.file;
  }

  record(value: unknown, line: number): void {
    this.session = labelAt(value, "sessionId") ?? this.session;
    for (const message of [value, ...listAt(value, "messages"), ...listAt(value, "$set", "messages")]) {
      const type = dig(message, "type");
      if (type !== "user" && type !== "gemini") continue;
      const key = `${this.session}/${labelAt(message, "id") ?? this.messages.size}`;
      const startsTurn = type === "user" && !listAt(message, "content").some((part) => dig(part, "functionResponse"));
      this.messages.set(key, { startsTurn, calls: this.callsOf(message, key, line) });
    }
  }

  end(): void {
    const latest = new Map<unknown, Call>();
    let turn = 0;
    for (const { startsTurn, calls } of this.messages.values()) {
      if (startsTurn) turn++;
      for (const call of calls) latest.set(call.id ?? call, Object.assign(call, { turn }));
    }
    for (const call of latest.values()) this.sink.emit(call);
  }

  private callsOf(message: unknown, batch: string, line: number): Call[] {
    const context = { line, batch, conversation: this.session, model: labelAt(message, "model") };
    return listAt(message, "toolCalls").flatMap((value) => {
      const fields = this.sink.check(toolCall, value, line);
      if (!fields) return [];
      const id = fields.id && `${this.session}/${fields.id}`;
      const time = fields.timestamp ?? parseTime(dig(message, "timestamp"));
      const call = this.sink.draft({ ...context, tool: fields.name, args: fields.args, id, time });
      return [Object.assign(call, resultOf(this.sink, fields))];
    });
  }
}

export const gemini: Format = {
  name: "gemini",
  recognise: (record) => labelAt(record, "sessionId") !== undefined && labelAt(record, "projectHash") !== undefined,
  open: (sink) => new Chat(sink),
};
