// Follows one conversation's messages: turns, batches, and which call a result answers.

import type { Call, Result } from "../../../core/call.js";
import { NO_RESULT } from "../../../core/call.js";
import type { Draft, Log } from "../../call-builder.js";
import { failure } from "../../helpers/results.js";
import type { Message } from "./dialects.js";
import type { PartCall } from "./parts.js";

/** What the enclosing record says about a message. */
export interface Setting extends Pick<Draft, "line" | "time" | "repeats"> {
  model?: string | undefined;
}

/** A shorter id may be a counter that starts again in every run. */
export const MIN_UNIQUE_ID = 16;

/** ADK asks a person for a confirmation or a credential by a call that the model did not make. */
const isTools = ({ name }: { name: string | undefined }): boolean => !name?.startsWith("adk_request_");

export class Conversation {
  private turn = 0;
  private batch = 0;
  private inResponse = false;
  private hasSteps = false;
  /** The calls of the latest batch, for results that have no id. */
  private latest: { name: string | undefined; call: Call }[] = [];

  constructor(
    private readonly log: Log,
    private readonly name: string,
  ) {}

  /** Returns the message's calls. They are settled in place when their results are added. */
  add(message: Message, setting: Setting): Call[] {
    const { role, form, said, complaint } = message;
    if (role === "user" && said.length > 0) this.turn++;
    this.hasSteps ||= form === "step";
    const joins = role === "assistant" && (form === "item" || form === "part");
    if (!(form === "part" && this.hasSteps) && !(this.inResponse && joins)) this.batch++;
    this.inResponse = joins;

    // In some benchmarks the simulated person has tools too.
    const calls =
      role === "assistant"
        ? message.calls.filter(isTools).flatMap((call) => this.ask(call, message, setting) ?? [])
        : [];
    for (const { node, id, name, result, lostFlag } of message.results.filter(isTools)) {
      if (lostFlag) this.log.cannotShow("mcpErrors");
      if (id !== undefined) this.log.answer(node, id, result, this.name);
      else if (!this.settleLatest((tool) => name === undefined || name === tool, result)) this.log.source.orphans++;
    }
    if (complaint) this.settleLatest((tool) => complaint.includes(tool), failure(complaint));
    return calls;
  }

  private ask(
    { node, id, name, args, server }: PartCall,
    message: Message,
    { line, time, model, repeats }: Setting,
  ): Call | undefined {
    const { name: conversation, turn, batch } = this;
    const response = (message.id?.length ?? 0) >= MIN_UNIQUE_ID ? message.id : undefined;
    const call = this.log.ask(node, {
      tool: name,
      args,
      id,
      scope: conversation,
      repeats: repeats ?? (response ? { response } : undefined),
      line,
      conversation,
      turn,
      batch,
      time: message.time ?? time,
      labels: { model: message.model ?? model, server },
    });
    if (this.latest[0]?.call.batch !== batch) this.latest = [];
    if (call) this.latest.push({ name, call });
    return call;
  }

  /** Without ids, results come in the order of their calls. */
  private settleLatest(isFor: (tool: string) => boolean, result: Result): boolean {
    const waiting = this.latest.find(({ name = "", call }) => call.result === NO_RESULT && isFor(name));
    this.log.settle(waiting?.call, result);
    return waiting !== undefined;
  }
}
