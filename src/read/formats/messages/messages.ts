// Message histories: what frameworks save, benchmark trajectories, and request logs that repeat their history.

import type { Call } from "../../../core/call.js";
import { dig, firstOf, listAt, nameAt, toName } from "../../../text/json.js";
import { parseTime } from "../../../text/time.js";
import type { CallBuilder } from "../../call-builder.js";
import type { FormatReader, LogFormat } from "../../format.js";
import type { RecordPosition } from "../../input/parsed-item.js";
import { Continuations, digestsOf } from "./continuation.js";
import { Conversation, MIN_UNIQUE_ID, type RecordContext } from "./conversation.js";
import { type Message, readMessages } from "./dialects.js";
import { callsIn, type Exchange, exchangesIn, OPENING } from "./lists.js";

class HistoryReader implements FormatReader {
  private readonly continuations = new Continuations();
  /** By the id of a response, of a conversation that the server keeps, or of a call that waits for approval. */
  private readonly chained = new Map<string | undefined, Conversation>();
  /** The conversation whose messages are the records themselves, and the top-level array that holds them. */
  private bare: { conversation: Conversation; array: number } | undefined;
  private latest: Conversation | undefined;
  private conversations = 0;

  constructor(private readonly log: CallBuilder) {}

  read(record: unknown, { line, array }: RecordPosition): void {
    const messages = readMessages(record);
    if (messages.length > 0) {
      if (this.bare?.array !== array) this.bare = { conversation: this.newConversation(), array };
      for (const message of messages) this.bare.conversation.add(message, { line });
      this.markUnderstood(messages);
      return;
    }
    // In Mastra's stream, the parts that end a step and a run hold all the calls again.
    if (this.bare && /finish$/.test(nameAt(record, "type") ?? "")) {
      this.log.markUnderstood(record);
      return;
    }
    const exchanges = exchangesIn(record);
    if (exchanges.length > 0) this.log.expectExtras();
    for (const exchange of exchanges) {
      this.readExchange(exchange, line);
      this.markUnderstood([...exchange.history, ...exchange.reply]);
    }
  }

  /** Also the calls that were read in an earlier record. */
  private markUnderstood(messages: Message[]): void {
    for (const { calls, results } of messages)
      for (const { node } of [...calls, ...results]) this.log.markUnderstood(node);
  }

  private readExchange({ record, history: whole, reply }: Exchange, line: number): void {
    // A system prompt may change from one request to the next, with the date for instance.
    const history = whole.filter((message) => message.role !== "system" || message.results.length > 0);
    const digests = digestsOf(history);
    const isRequest =
      reply.length > 0 ||
      dig(record, "request") !== undefined ||
      (dig(record, "model") ?? dig(record, "tools")) !== undefined;
    const chained = this.chained.get(chainOf(record)) ?? this.awaitingApproval(record);
    const continued = chained ? undefined : this.continuations.find(history, digests, isRequest);
    const conversation =
      chained ?? continued?.conversation ?? (isFragment(history) ? this.latest : undefined) ?? this.newConversation();
    for (const call of continued?.reply.splice(0) ?? []) this.log.drop(call);

    const request = dig(record, "request") ?? record;
    this.log.addToolSchemas(firstOf(request, "tools", "functions", "toolConfig"));
    const context = contextOf(record, line);
    const inFiles = reply.length > 0 || dig(record, "request") !== undefined;
    const made: Call[] = [];
    let prompt = "";
    for (const [index, message] of [...history, ...reply].entries()) {
      // With one request a file, a call is known again by its id or, if that is short, by what the model was shown.
      if (message.role !== "assistant") prompt = digests[index] ?? prompt;
      if (index < (continued?.known ?? 0)) continue;
      const salt = message.calls.every(({ id = "" }) => id.length >= MIN_UNIQUE_ID) ? "" : prompt;
      // A call that this file saw being made is no copy of another file's.
      const response =
        index >= history.length || continued ? `${this.log.summary.file}:${this.log.recordNumber}` : undefined;
      const calls = conversation.add(message, {
        ...context,
        repeats: inFiles ? { salt, response, part: 0 } : undefined,
      });
      if (index >= history.length) made.push(...calls);
    }
    this.latest = conversation;
    this.continuations.remember({ record, history, reply }, digests, { conversation, reply: made });
    for (const id of [nameAt(record, "response", "id"), serverConversation(record), ...approvalsAskedIn(record)])
      if (id) this.chained.set(id, conversation);
  }

  /** A result of the AI SDK starts with the results of the calls for which the one before it asked approval. */
  private awaitingApproval(record: unknown): Conversation | undefined {
    const [first] = listAt(record, OPENING)
      .flatMap(readMessages)
      .flatMap(({ results }) => results);
    return this.chained.get(first?.id);
  }

  private newConversation(): Conversation {
    return new Conversation(this.log, `${this.log.summary.file}#${++this.conversations}`);
  }
}

/** A stream of updates gives each response, and each set of results, as a list of its own. */
function isFragment(history: Message[]): boolean {
  return (
    history.length > 0 &&
    (history.every(({ role, results }) => role === "assistant" && results.length === 0) ||
      history.every(({ role }) => role === "tool"))
  );
}

function approvalsAskedIn(record: unknown): (string | undefined)[] {
  return listAt(listAt(record, "steps").at(-1), "content").map((part) => nameAt(part, "toolCall", "toolCallId"));
}

function serverConversation(record: unknown): string | undefined {
  const given = dig(record, "request", "conversation");
  return toName(dig(given, "id") ?? given);
}

/** Chained requests hold only the new items. */
function chainOf(record: unknown): string | undefined {
  return (
    nameAt(record, "request", "previous_response_id") ??
    nameAt(record, "previous_response_id") ??
    nameAt(record, "request", "thread", "previous_message_id") ??
    serverConversation(record)
  );
}

function contextOf(record: unknown, line: number): RecordContext {
  const times = [dig(record, "timestamp"), dig(record, "response", "created"), dig(record, "response", "created_at")];
  const model = nameAt(record, "response", "model") ?? nameAt(record, "request", "model") ?? nameAt(record, "model");
  return { line, model, time: times.map(parseTime).find((time) => time !== undefined) };
}

export const messages: LogFormat = {
  name: "messages",
  recognise(record) {
    const history = readMessages(record);
    const exchanges = history.length > 0 ? [{ record, history, reply: [] }] : exchangesIn(record);
    if (exchanges.length === 0) return undefined;
    // A logger's event may hold a history whose calls are also logged as native lines.
    return callsIn(exchanges) > 0 && firstOf(record, "level", "msg", "event") === undefined ? "sure" : "maybe";
  },
  open: (log) => new HistoryReader(log),
};
