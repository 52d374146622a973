// Follows one conversation's messages: turns, batches, and which call a result answers.
import type { Call } from "../call.js";
import { judgeResult, type Message } from "./dialects.js";
import type { Request, Sink } from "./format.js";

/** What the enclosing record says about a message. `id` starts the ids of its calls, where files may repeat them. */
export type Setting = Pick<Request, "line" | "time" | "model" | "id">;

export class Thread {
  /** By id, oldest first. Ids repeat, even within a conversation. */
  private readonly unanswered = new Map<string | undefined, Call[]>();
  private turn = 0;
  private batch = 0;
  private inResponse = false;

  constructor(
    private readonly sink: Sink,
    private readonly conversation: string,
  ) {}

  /** Returns the message's calls. They are settled in place when their results are added. */
  add(message: Message, setting: Setting): Call[] {
    for (const result of message.results) {
      const call = this.answer(result.id);
      if (call) Object.assign(call, judgeResult(this.sink, result));
      else this.sink.orphans(1);
    }
    if (message.role === "user" && message.said.length > 0) this.turn++;
    const isResponseItem = message.role === "assistant" && message.isItem;
    if (!(this.inResponse && isResponseItem)) this.batch++;
    this.inResponse = isResponseItem;

    const { conversation, turn, batch } = this;
    const context = {
      conversation,
      turn,
      batch,
      time: message.time ?? setting.time,
      model: message.model ?? setting.model,
    };
    return message.calls.map(({ id, name, args }) => {
      const shared = setting.id && id && `${setting.id}/${id}`;
      const call = this.sink.draft({ ...context, line: setting.line, tool: name, args, id: shared });
      const waiting = this.unanswered.get(id);
      if (waiting) waiting.push(call);
      else this.unanswered.set(id, [call]);
      return call;
    });
  }

  /** The latest unanswered call with this id. Without ids, results come in the order of their calls. */
  private answer(id: string | undefined): Call | undefined {
    const waiting = this.unanswered.get(id) ?? [];
    if (waiting.length <= 1) this.unanswered.delete(id);
    return id === undefined ? waiting.shift() : waiting.pop();
  }
}
