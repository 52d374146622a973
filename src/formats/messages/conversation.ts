// Follows one conversation's messages: turns, batches, and which call a result answers.
import type { Call } from "../../model/call.js";
import type { Log } from "../log.js";
import type { Message } from "./dialects.js";
import { resultOfMessage } from "./dialects.js";

/** What the enclosing record says about a message. `id` starts the ids of its calls, where files may repeat them. */
export type Setting = Pick<Call, "line" | "time" | "id"> & { model?: string | undefined };

export class Conversation {
  private turn = 0;
  private batch = 0;
  private inResponse = false;

  constructor(
    private readonly log: Log,
    private readonly name: string,
  ) {}

  /** Returns the message's calls. They are settled in place when their results are added. */
  add(message: Message, setting: Setting): Call[] {
    // Without ids, results come in the order of their calls.
    for (const result of message.results)
      this.log.answer(this.key(result.id), resultOfMessage(result), result.id ? "latest" : "oldest");
    if (message.role === "user" && message.said.length > 0) this.turn++;
    const isResponseItem = message.role === "assistant" && message.isItem;
    if (!(this.inResponse && isResponseItem)) this.batch++;
    this.inResponse = isResponseItem;

    const { name: conversation, turn, batch } = this;
    const context = {
      conversation,
      turn,
      batch,
      time: message.time ?? setting.time,
      labels: { model: message.model ?? setting.model },
    };
    return message.calls.flatMap(({ id, name, args }) => {
      const shared = setting.id && id && `${setting.id}/${id}`;
      return this.log.ask({ ...context, line: setting.line, tool: name, args, id: shared }, this.key(id)) ?? [];
    });
  }

  private key(id = ""): string {
    return `${this.name}/${id}`;
  }
}
