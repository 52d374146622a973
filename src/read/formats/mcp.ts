// MCP traffic: JSON-RPC messages in both directions.
import * as z from "zod";
import type { Result } from "../../call.js";
import { asText } from "../../excerpt.js";
import { anything, dig, time, toolName } from "../fields.js";
import type { Format, Reader, Sink } from "../format.js";
import { inBatches, type Timed } from "../overlap.js";
import { failure, textOf, unflagged } from "../results.js";

const toolCall = z.object({
  id: z.union([z.string(), z.number()]),
  params: z.object({ name: toolName, arguments: anything }),
  ts: time,
  timestamp: time,
});

/** An error's code says nothing: -32602 also marks an unknown tool and the server's own invalid output. */
function resultOf(sink: Sink, response: unknown): Result {
  const [error, result] = [dig(response, "error"), dig(response, "result")];
  if (error) return failure([dig(error, "message") ?? error, dig(error, "data")].map(asText).join("\n").trim());
  const text = textOf(dig(result, "content")) || asText(dig(result, "structuredContent"));
  return dig(result, "isError") === true ? failure(text) : unflagged(sink, text);
}

class Traffic implements Reader {
  private readonly calls = new Set<Timed>();
  /** Each side numbers its own requests, so an id can be outstanding twice. Undefined stands for another method. */
  private readonly outstanding = new Map<unknown, (Timed | undefined)[]>();
  private conversations = 0;
  private position = 0;

  constructor(private readonly sink: Sink) {}

  record(value: unknown, line: number): void {
    if (Array.isArray(value)) for (const message of value) this.read(message, line);
    else this.read(value, line);
  }

  end(): void {
    for (const call of inBatches([...this.calls])) this.sink.emit(call);
    this.calls.clear();
    this.outstanding.clear();
  }

  private read(message: unknown, line: number): void {
    const [method, id] = [dig(message, "method"), dig(message, "id")];
    this.position++;
    if (method === "initialize") {
      this.end();
      this.conversations++;
    }
    if (method === "notifications/cancelled") {
      const request = this.answer(dig(message, "params", "requestId"));
      if (request) request.call.outcome = "cancelled";
    } else if (method === undefined) this.readResponse(message, id);
    else if (method === "tools/call") this.expect(id, this.readCall(message, line));
    else if (id !== undefined) this.expect(id, undefined);
  }

  private readCall(message: unknown, line: number): Timed | undefined {
    const fields = this.sink.check(toolCall, message, line);
    if (!fields) return undefined;
    const { name: tool, arguments: args } = fields.params;
    const conversation = `${this.sink.file}#${this.conversations}`;
    const call = this.sink.draft({ tool, args, line, conversation, time: fields.ts ?? fields.timestamp });
    const request = { call, start: this.position, end: this.position };
    this.calls.add(request);
    return request;
  }

  private readResponse(response: unknown, id: unknown): void {
    const request = (dig(response, "result") ?? dig(response, "error")) === undefined ? undefined : this.answer(id);
    if (!request) return;
    request.end = this.position;
    // The client will send the call again with the input, and that one counts.
    if (dig(response, "result", "resultType") === "input_required") this.calls.delete(request);
    else Object.assign(request.call, resultOf(this.sink, response));
  }

  private expect(id: unknown, request: Timed | undefined): void {
    const waiting = this.outstanding.get(id);
    if (waiting) waiting.push(request);
    else this.outstanding.set(id, [request]);
  }

  private answer(id: unknown): Timed | undefined {
    const waiting = this.outstanding.get(id) ?? [];
    if (waiting.length <= 1) this.outstanding.delete(id);
    return waiting.pop();
  }
}

export const mcp: Format = {
  name: "mcp",
  recognise: (record) => dig(Array.isArray(record) ? record[0] : record, "jsonrpc") === "2.0",
  open: (sink) => new Traffic(sink),
};
