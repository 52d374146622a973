// Follows the messages of one conversation, and works out its turns, its batches and the call that each result answers.

import type { Call } from "../../../core/call.js";
import { type CallResult, NO_RESULT } from "../../../core/outcome.js";
import type { CallBuilder, PendingCall } from "../../call-builder.js";
import { failedWith } from "../../helpers/results.js";
import type { Message } from "./dialects.js";
import type { PartCall } from "./parts.js";

/** What the enclosing record says about a message. */
export interface RecordContext extends Pick<PendingCall, "line" | "time" | "repeats"> {
  model?: string | undefined;
}

/** An id that is shorter than this may be a counter that starts again in every run. */
export const MIN_UNIQUE_ID = 16;

/** Google's ADK asks the user for a confirmation or a credential with a call that the model did not make. */
const isModelsCall = ({ name }: { name: string | undefined }): boolean => !name?.startsWith("adk_request_");

export class Conversation {
  private turn = 0;
  private batch = 0;
  private inResponse = false;
  private hasSteps = false;
  /** The calls of the latest batch. A result without an id must belong to one of them. */
  private latest: { name: string | undefined; call: Call }[] = [];

  constructor(
    private readonly log: CallBuilder,
    private readonly name: string,
  ) {}

  /** Adds a message, and returns its calls. They get their results when later messages are added. */
  add(message: Message, context: RecordContext): Call[] {
    const { role, form, content, unmatchedError } = message;
    if (role === "user" && content.length > 0) this.turn++;
    this.hasSteps ||= form === "step";
    const isPieceOfResponse = role === "assistant" && (form === "item" || form === "part");
    const continuesBatch = (form === "part" && this.hasSteps) || (this.inResponse && isPieceOfResponse);
    if (!continuesBatch) this.batch++;
    this.inResponse = isPieceOfResponse;

    // In some benchmarks the simulated user has tools too. We count only the assistant's calls.
    const calls =
      role === "assistant"
        ? message.calls.filter(isModelsCall).flatMap((call) => this.addCall(call, message, context) ?? [])
        : [];
    for (const { node, id, name, result, lostFlag } of message.results.filter(isModelsCall)) {
      if (lostFlag) this.log.noteBlindSpot("mcpErrors");
      if (id !== undefined) this.log.addResult(node, id, result, this.name);
      else if (!this.answerLatest((tool) => name === undefined || name === tool, result)) this.log.summary.orphans++;
    }
    if (unmatchedError) this.answerLatest((tool) => unmatchedError.includes(tool), failedWith(unmatchedError));
    return calls;
  }

  private addCall(
    { node, id, name, args, server }: PartCall,
    message: Message,
    { line, time, model, repeats }: RecordContext,
  ): Call | undefined {
    const { name: conversation, turn, batch } = this;
    const response = (message.id?.length ?? 0) >= MIN_UNIQUE_ID ? message.id : undefined;
    const call = this.log.addCall(node, {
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
  private answerLatest(isFor: (tool: string) => boolean, result: CallResult): boolean {
    const waiting = this.latest.find(({ name = "", call }) => call.result === NO_RESULT && isFor(name));
    this.log.setResult(waiting?.call, result);
    return waiting !== undefined;
  }
}
