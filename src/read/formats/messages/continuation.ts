// In a log of requests to a model, every record repeats the whole history so far. To count each call once, we find the
// earlier record that a new one continues, and work out how many of its messages we have already read.

import { argsOf, type Call } from "../../../core/call.js";
import { digestOf } from "../../../text/hash.js";
import { textOf } from "../../helpers/wrapping.js";
import { signatureOf } from "../../unread-calls.js";
import type { Conversation } from "./conversation.js";
import type { Message } from "./dialects.js";
import type { Exchange } from "./lists.js";

/** A record that a later one may continue. */
export interface EarlierRecord {
  conversation: Conversation;
  /**
   * The calls in the model's reply. The next record repeats them with their results, and we then count those instead.
   */
  reply: Call[];
}

export interface Continuation extends EarlierRecord {
  /** How many messages at the start of the new record have been read before. */
  known: number;
}

/**
 * For each message, a hash of the history up to and including it. We hash only the text, because its wrapping varies
 * between requests.
 */
export function digestsOf(messages: Message[]): string[] {
  let digest = "";
  return messages.map((message) => {
    const results = message.results.map(({ id, result }) => [id, result.outcome, result.message]);
    digest = digestOf([digest, message.role, textOf(message.content), callsKey(message), results]);
    return digest;
  });
}

function callsKey({ calls }: Message): string {
  return calls.map((call) => `${call.id} ${signatureOf(call.name, argsOf(call))}`).join();
}

export class Continuations {
  /** Looks records up by the hash of their whole history. `open` holds those that no later record has continued yet. */
  private readonly byHistory = new Map<string, { conversation: Conversation; open: EarlierRecord[] }>();
  /** Looks a request up by its last calls. `before` is the hash of the history that came before those calls. */
  private readonly byLastCalls = new Map<
    string,
    { earlier: EarlierRecord; before: string | undefined; inReply: boolean }
  >();

  /** Finds the record whose history is the longest prefix of this one's. */
  find(history: Message[], digests: string[], isRequest: boolean): Continuation | undefined {
    const known = digests.slice(0, -1).findLastIndex((digest) => this.byHistory.has(digest)) + 1;
    const cut = isRequest ? this.afterCut(history, digests) : undefined;
    if (cut && cut.known > known) return cut;
    const prefix = this.byHistory.get(digests[known - 1] ?? "");
    if (!prefix) return cut;
    const earlier = prefix.open.pop();
    // If nothing is left to continue and we have seen this very history, the request was simply sent again.
    const resent = earlier ? undefined : this.byHistory.get(digests.at(-1) ?? "");
    const { conversation } = earlier ?? resent ?? prefix;
    return { conversation, reply: earlier?.reply.splice(0) ?? [], known: resent ? digests.length : known };
  }

  remember({ history, reply }: Exchange, digests: string[], earlier: EarlierRecord): void {
    const digest = digests.at(-1);
    if (digest === undefined) return;
    const open = this.byHistory.get(digest)?.open ?? [];
    open.push(earlier);
    this.byHistory.set(digest, { conversation: earlier.conversation, open });
    const messages = [...history, ...reply];
    const index = messages.findLastIndex(({ calls }) => calls.length > 0);
    const last = messages[index];
    if (last)
      this.byLastCalls.set(callsKey(last), { earlier, before: digests[index - 1], inReply: index >= history.length });
  }

  /**
   * Recognises a history that was trimmed or summarised. It still has the last calls of an earlier request, but
   * different messages come before them.
   */
  private afterCut(history: Message[], digests: string[]): Continuation | undefined {
    for (const [index, message] of [...history.entries()].reverse()) {
      const found = message.calls.length > 0 ? this.byLastCalls.get(callsKey(message)) : undefined;
      if (!found) continue;
      if (found.before === digests[index - 1]) return undefined;
      const { conversation, reply } = found.earlier;
      if (found.inReply)
        return reply.length > 0 ? { conversation, reply, known: startOfResponse(history, index) } : undefined;
      const next = history.findIndex(({ results }, later) => later > index && results.length === 0);
      return next < 0 ? undefined : { conversation, reply, known: next };
    }
    return undefined;
  }
}

/** In OpenAI's Responses API, one response is several items in a row. This finds the first. */
function startOfResponse(history: Message[], index: number): number {
  return history.findLastIndex(({ role, form }, at) => at < index && !(role === "assistant" && form === "item")) + 1;
}
