import { join } from "node:path";
import { foldersIn } from "../input/paths.js";
import type { Place } from "../input/records.js";
import type { Call, Result } from "../model/call.js";
import { DENIED } from "../model/call.js";
import { asText, dig, isObject, listAt, nameAt, toName } from "../text/json.js";
import { parseTime } from "../text/time.js";
import type { Format, Reader } from "./format.js";
import { exited, failedAs, failure, unflagged } from "./kit/results.js";
import type { Log } from "./log.js";

const REFUSED = /User denied|User did not allow|denied by policy/;
const BAD_PARAMS = /\bparams(\/\S*)? must /;
/** The exit code stands among a few closing lines. One further up is part of the command's output. */
const TRAILER_LENGTH = 400;

function responseText({ id, result }: Record<string, unknown>): string {
  // The responses of parallel calls are listed too.
  const responses = [result].flat().map((part) => dig(part, "functionResponse"));
  const mine = responses.find((response) => nameAt(response, "id") === id) ?? responses.find((one) => !dig(one, "id"));
  return asText(dig(mine, "response", "error") ?? dig(mine, "response", "output"));
}

function shellFailure(text: string): Result | undefined {
  const code = Number([...text.slice(-TRAILER_LENGTH).matchAll(/^Exit Code: (\S+)/gm)].at(-1)?.[1]);
  if (!code) return undefined;
  const start = /^Output: /m.exec(text);
  const output = text.slice(start ? start.index + start[0].length : 0, text.lastIndexOf("Exit Code: "));
  return exited(code, output.replace(/^\(empty\)|Error: \(none\)\s*$/g, ""));
}

function resultOf(call: Record<string, unknown>): Result {
  const text = responseText(call);
  if (call.status === "success") return (call.name === "run_shell_command" && shellFailure(text)) || unflagged(text);
  if (REFUSED.test(text)) return DENIED;
  if (call.status === "error") return BAD_PARAMS.test(text) ? failedAs("args", text) : failure(text);
  return { outcome: call.status === "cancelled" ? "cancelled" : "noResult" };
}

/** Chats are kept under their project's name or, by older versions, its hash. */
function projectIn(file: string): string | undefined {
  return /(?:^|[\\/])(?![\da-f]{64}[\\/])([^\\/]+)[\\/]chats[\\/]/.exec(file)?.[1];
}

class Chat implements Reader {
  /** In order of first appearance, each in its last version. */
  private readonly messages = new Map<string, { startsTurn: boolean; calls: Call[] }>();
  private session: string;

  constructor(private readonly log: Log) {
    this.session = log.source.file;
  }

  read(value: unknown, { line }: Place): void {
    this.session = nameAt(value, "sessionId") ?? this.session;
    for (const message of [value, ...listAt(value, "messages"), ...listAt(value, "$set", "messages")]) {
      const type = dig(message, "type");
      if (type !== "user" && type !== "gemini") continue;
      const key = `${this.session}/${nameAt(message, "id") ?? this.messages.size}`;
      const startsTurn = type === "user" && !listAt(message, "content").some((part) => dig(part, "functionResponse"));
      this.messages.set(key, { startsTurn, calls: this.callsOf(message, key, line) });
    }
  }

  end(): void {
    const latest = new Map<unknown, Call>();
    let turn = 0;
    for (const { startsTurn, calls } of this.messages.values()) {
      if (startsTurn) turn++;
      for (const call of calls) latest.set(call.id ?? call, { ...call, turn });
    }
    for (const call of latest.values()) this.log.emit(call);
  }

  private callsOf(message: unknown, batch: string, line: number): Call[] {
    const context = {
      line,
      batch,
      conversation: this.session,
      labels: { model: nameAt(message, "model"), project: projectIn(this.log.source.file) },
    };
    return listAt(message, "toolCalls")
      .filter(isObject)
      .flatMap((fields) => {
        const id = toName(fields.id) && `${this.session}/${fields.id}`;
        const time = parseTime(fields.timestamp) ?? parseTime(dig(message, "timestamp"));
        const call = this.log.create({ ...context, tool: fields.name, args: fields.args, id, time });
        if (call) this.log.settle(call, resultOf(fields));
        return call ?? [];
      });
  }
}

export const gemini: Format = {
  name: "gemini",
  homes: (home, env) =>
    foldersIn(join(env.GEMINI_CLI_HOME || home, ".gemini", "tmp")).map((project) => join(project, "chats")),
  recognise: (record) => nameAt(record, "sessionId") !== undefined && nameAt(record, "projectHash") !== undefined,
  open: (log) => new Chat(log),
};
