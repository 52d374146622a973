// A request log holds the history so far in every record. This finds the record that a new one continues, and how
// many of the new one's messages have been read before.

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
  /** The calls of its reply. They give way to their echo in the record that continues it. */
  reply: Call[];
}

export interface Continuation extends EarlierRecord {
  known: number;
}

/** For each message, a digest of the history up to it. It ignores how the content is wrapped, which varies. */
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
  /** By the digest of a whole history: the latest record with it, and those that nothing has continued yet. */
  private readonly byHistory = new Map<string, { conversation: Conversation; open: EarlierRecord[] }>();
  /** By the last calls in a request, with the digest of what came before them. */
  private readonly byLastCalls = new Map<
    string,
    { earlier: EarlierRecord; before: string | undefined; inReply: boolean }
  >();

  find(history: Message[], digests: string[], isRequest: boolean): Continuation | undefined {
    const known = digests.slice(0, -1).findLastIndex((digest) => this.byHistory.has(digest)) + 1;
    const cut = isRequest ? this.afterCut(history, digests) : undefined;
    if (cut && cut.known > known) return cut;
    const prefix = this.byHistory.get(digests[known - 1] ?? "");
    if (!prefix) return cut;
    const earlier = prefix.open.pop();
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

  /** A history that was cut or summarised holds an earlier request's last calls, after other messages than it did. */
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

/** One response of the Responses API is several items. */
function startOfResponse(history: Message[], index: number): number {
  return history.findLastIndex(({ role, form }, at) => at < index && !(role === "assistant" && form === "item")) + 1;
}
