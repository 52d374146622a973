import type { Place } from "../input/records.js";
import type { Result } from "../model/call.js";
import { CANCELLED } from "../model/call.js";
import { asText, dig, firstOf, nameAt } from "../text/json.js";
import { parseTime } from "../text/time.js";
import type { Format, Reader } from "./format.js";
import type { Timed } from "./kit/overlap.js";
import { inBatches } from "./kit/overlap.js";
import { failure, textOf, unflagged } from "./kit/results.js";
import type { Log } from "./log.js";

/** An error's code says nothing: -32602 also marks an unknown tool and the server's own invalid output. */
function resultOf(response: unknown): Result {
  const [error, result] = [dig(response, "error"), dig(response, "result")];
  if (error) return failure([dig(error, "message") ?? error, dig(error, "data")].map(asText).join("\n").trim());
  const text = textOf(dig(result, "content")) || asText(dig(result, "structuredContent"));
  return dig(result, "isError") === true ? failure(text) : unflagged(text);
}

class Traffic implements Reader {
  private readonly calls = new Set<Timed>();
  /** Each side numbers its own requests, so an id can be outstanding twice. Undefined stands for another method. */
  private readonly outstanding = new Map<unknown, (Timed | undefined)[]>();
  private conversations = 0;
  private server: string | undefined;
  private position = 0;

  constructor(private readonly log: Log) {}

  read(value: unknown, { line }: Place): void {
    if (Array.isArray(value)) for (const message of value) this.readMessage(message, line);
    else this.readMessage(value, line);
  }

  end(): void {
    for (const call of inBatches([...this.calls])) this.log.emit(call);
    this.calls.clear();
    this.outstanding.clear();
  }

  private readMessage(message: unknown, line: number): void {
    const [method, id] = [dig(message, "method"), dig(message, "id")];
    this.position++;
    this.server = nameAt(message, "result", "serverInfo", "name") ?? this.server;
    if (method === "initialize") {
      this.end();
      this.conversations++;
    }
    if (method === "notifications/cancelled") {
      const request = this.answer(dig(message, "params", "requestId"));
      if (request) this.log.settle(request.call, CANCELLED);
    } else if (method === undefined) this.readResponse(message, id);
    else if (method === "tools/call") this.expect(id, this.readCall(message, line));
    else if (id !== undefined) this.expect(id, undefined);
  }

  private readCall(message: unknown, line: number): Timed | undefined {
    const [tool, args] = [dig(message, "params", "name"), dig(message, "params", "arguments")];
    const conversation = `${this.log.source.file}#${this.conversations}`;
    const call = this.log.create({
      tool,
      args,
      line,
      conversation,
      labels: { server: this.server },
      time: parseTime(firstOf(message, "ts", "timestamp")),
    });
    if (!call) return undefined;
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
    else this.log.settle(request.call, resultOf(response));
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
  open: (log) => new Traffic(log),
};
