// Reads message histories: what agent frameworks save, the trajectories of benchmarks, and logs of requests to a model.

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
  /**
   * A later record may name the conversation that it continues. It does so with the id of a response, of a conversation
   * on the server, or of a call that waits for approval.
   */
  private readonly chained = new Map<string | undefined, Conversation>();
  /**
   * If the records are themselves messages, this is their conversation, with the number of the top-level array that
   * they are in.
   */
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
    // In Mastra's stream, the parts that end a step or a run repeat all of its calls.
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

  /** This includes the calls that we skipped because an earlier record had them. */
  private markUnderstood(messages: Message[]): void {
    for (const { calls, results } of messages)
      for (const { node } of [...calls, ...results]) this.log.markUnderstood(node);
  }

  private readExchange({ record, history: whole, reply }: Exchange, line: number): void {
    // We ignore system prompts, because they may change between requests, for example with the date.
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
    this.log.addToolSchemas(
      firstOf(request, "tools", "functions", "toolConfig") ?? dig(request, "tool_calls", "tools"),
    );
    const context = contextOf(record, line);
    const isRequestLog = reply.length > 0 || dig(record, "request") !== undefined;
    const made: Call[] = [];
    let prompt = "";
    for (const [index, message] of [...history, ...reply].entries()) {
      // Some logs have one request in each file, so we must recognise a call across files. We go by its id or, if the
      // id is short, also by what the model was shown.
      if (message.role !== "assistant") prompt = digests[index] ?? prompt;
      if (index < (continued?.known ?? 0)) continue;
      const salt = message.calls.every(({ id = "" }) => id.length >= MIN_UNIQUE_ID) ? "" : prompt;
      // If this file saw the call being made, it cannot be a copy of a call in another file.
      const response =
        index >= history.length || continued ? `${this.log.summary.file}:${this.log.recordNumber}` : undefined;
      const calls = conversation.add(message, {
        ...context,
        repeats: isRequestLog ? { salt, response, part: 0 } : undefined,
      });
      if (index >= history.length) made.push(...calls);
    }
    this.latest = conversation;
    this.continuations.remember({ record, history, reply }, digests, { conversation, reply: made });
    for (const id of [nameAt(record, "response", "id"), serverConversation(record), ...approvalsAskedIn(record)])
      if (id) this.chained.set(id, conversation);
  }

  /** If the AI SDK stopped to ask for approval, its next result starts with the results of those calls. */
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

/**
 * A stream of updates gives each response, and each set of results, as a separate list. Such a list continues the
 * latest conversation.
 */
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

/** A request that holds only its new items names what it continues. This returns that id. */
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
    // An application's log event may hold a history whose calls are also logged as native lines, so we are not sure of
    // it.
    return callsIn(exchanges) > 0 && firstOf(record, "level", "msg", "event") === undefined ? "sure" : "maybe";
  },
  open: (log) => new HistoryReader(log),
};
