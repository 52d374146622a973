// Message histories: bare lists of messages, benchmark trajectories, and request logs that repeat their history.
import { createHash } from "node:crypto";
import type { Place } from "../../input/records.js";
import type { Call } from "../../model/call.js";
import { asText, dig, listAt, nameAt } from "../../text/json.js";
import { parseTime } from "../../text/time.js";
import type { Format, Reader } from "../format.js";
import { textOf } from "../kit/results.js";
import type { Log } from "../log.js";
import type { Setting } from "./conversation.js";
import { Conversation } from "./conversation.js";
import type { Message } from "./dialects.js";
import { isMessage, readMessage } from "./dialects.js";

/** Where a record keeps its history. A blind search would find the second copies that benchmarks also save. */
const HISTORY_AT = [
  ["messages"],
  ["traj"],
  ["history"],
  ["request", "messages"],
  ["request", "input"],
  ["input"],
  ["responses_create_params", "input"],
];

function historyOf(record: unknown): unknown[] {
  if (Array.isArray(record)) return record;
  return HISTORY_AT.map((keys) => listAt(record, ...keys)).find((list) => list.some(isMessage)) ?? [];
}

function replyOf(record: unknown): unknown[] {
  const response = dig(record, "response");
  const message = dig(response, "choices", 0, "message") ?? response;
  return isMessage(message) ? [message] : listAt(response, "output");
}

function recordsIn(value: unknown): unknown[] {
  const simulations = listAt(value, "simulations");
  return simulations.length > 0 ? simulations : [value];
}

/** For each message, a digest of the history up to it. It ignores how the content is wrapped, which varies. */
function digests(messages: Message[]): string[] {
  let digest = "";
  return messages.map(({ role, said, calls, results }) => {
    const content = asText([digest, role, textOf(said), calls, results]);
    digest = createHash("sha1").update(content).digest("base64");
    return digest;
  });
}

/** A record that a later one may continue. */
interface Exchange {
  conversation: Conversation;
  /** The calls of its reply. They give way to their echo in the record that continues it. */
  reply: Call[];
}

class Histories implements Reader {
  /** By the digest of a whole history: the latest record with it, and those that nothing has continued yet. */
  private readonly earlier = new Map<string, { conversation: Conversation; open: Exchange[] }>();
  private readonly byResponseId = new Map<string, Conversation>();
  /** The conversation whose messages are the records themselves. */
  private bare: Conversation | undefined;
  private conversations = 0;

  constructor(private readonly log: Log) {}

  read(value: unknown, { line, opensArray }: Place): void {
    if (opensArray) this.bare = undefined;
    const message = readMessage(value);
    if (message) {
      this.bare ??= this.newConversation();
      this.bare.add(message, { line });
    } else for (const record of recordsIn(value)) this.readExchange(record, line);
  }

  private readExchange(record: unknown, line: number): void {
    const read = (list: unknown[]): Message[] => list.flatMap((value) => readMessage(value) ?? []);
    // A system prompt may change from one request to the next, with the date for instance.
    const history = read(historyOf(record)).filter((message) => message.role !== "system");
    const messages = [...history, ...read(replyOf(record))];
    if (messages.length === 0) return;
    const keys = digests(messages.slice(0, history.length));
    const { conversation, known } = this.continued(record, keys);
    const setting = settingOf(record, line);
    const isRequest = dig(record, "request") !== undefined || messages.length > history.length;

    const reply: Call[] = [];
    let prompt: string | undefined;
    for (const [index, message] of messages.entries()) {
      // With one request a file, a call is known again by what the model had been shown.
      if (message.role !== "assistant") prompt = isRequest ? keys[index] : undefined;
      const calls = index < known ? [] : conversation.add(message, { ...setting, id: prompt });
      if (index >= history.length) reply.push(...calls);
    }
    this.remember(keys.at(-1), { conversation, reply }, nameAt(record, "response", "id"));
  }

  /** The conversation that a record belongs to, and how many of its messages have been read before. */
  private continued(record: unknown, keys: string[]): { conversation: Conversation; known: number } {
    const previous = nameAt(record, "request", "previous_response_id") ?? nameAt(record, "previous_response_id");
    const chained = this.byResponseId.get(previous ?? "");
    if (chained) return { conversation: chained, known: 0 };
    const known = keys.slice(0, -1).findLastIndex((key) => this.earlier.has(key)) + 1;
    const prefix = this.earlier.get(keys[known - 1] ?? "");
    if (!prefix) return { conversation: this.newConversation(), known };
    const exchange = prefix.open.pop();
    for (const call of exchange?.reply ?? []) this.log.drop(call);
    const resent = exchange ? undefined : this.earlier.get(keys.at(-1) ?? "");
    return { conversation: (exchange ?? resent ?? prefix).conversation, known: resent ? keys.length : known };
  }

  private remember(key: string | undefined, exchange: Exchange, responseId: string | undefined): void {
    if (responseId) this.byResponseId.set(responseId, exchange.conversation);
    if (key === undefined) return;
    const open = this.earlier.get(key)?.open ?? [];
    open.push(exchange);
    this.earlier.set(key, { conversation: exchange.conversation, open });
  }

  private newConversation(): Conversation {
    return new Conversation(this.log, `${this.log.source.file}#${++this.conversations}`);
  }
}

function settingOf(record: unknown, line: number): Setting {
  const times = [dig(record, "timestamp"), dig(record, "response", "created"), dig(record, "response", "created_at")];
  const model = nameAt(record, "response", "model") ?? nameAt(record, "request", "model") ?? nameAt(record, "model");
  return { line, model, time: times.map(parseTime).find((time) => time !== undefined) };
}

export const messages: Format = {
  name: "messages",
  recognise: (value) =>
    isMessage(value) || recordsIn(value).some((one) => [...historyOf(one), ...replyOf(one)].some(isMessage)),
  open: (log) => new Histories(log),
};
