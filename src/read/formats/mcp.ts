// Reads MCP traffic, which is JSON-RPC messages in both directions.

import type { Call } from "../../core/call.js";
import { CANCELLED, type CallResult } from "../../core/outcome.js";
import { asText, dig, firstOf, isNonEmpty, isObject, nameAt } from "../../text/json.js";
import { parseTime } from "../../text/time.js";
import type { CallBuilder } from "../call-builder.js";
import { type FormatReader, type LogFormat, sureIf } from "../format.js";
import { BatchesByOverlap } from "../helpers/overlap.js";
import { failedAs, failedWith, notUnderstood, unflaggedResult } from "../helpers/results.js";
import { resultByStatus } from "../helpers/statuses.js";
import { flaggedFailure } from "../helpers/text-rule.js";
import { textOf } from "../helpers/wrapping.js";
import type { RecordPosition } from "../input/parsed-item.js";

/** These methods do not call a tool, although their parameters may look as if they did. */
const OTHER_METHOD = /^(prompts|completion|sampling|elicitation|resources|notifications)\//;
const SERVER_INFO = "io.modelcontextprotocol/serverInfo";

/**
 * We ignore an error's code. -32602 means invalid parameters, but servers also use it for an unknown tool and for their
 * own invalid output.
 */
function resultOf(error: unknown, result: unknown): CallResult {
  if (error) return failedWith([dig(error, "message") ?? error, dig(error, "data")].map(asText).join("\n").trim());
  const text = textOf(dig(result, "content")) || asText(dig(result, "structuredContent"));
  if (/^true$/i.test(asText(firstOf(result, "isError", "is_error")))) return flaggedFailure(text);
  return isToolResult(result) || !isNonEmpty(result)
    ? unflaggedResult(text)
    : notUnderstood("a tools/call result without content");
}

function isToolResult(result: unknown): boolean {
  return firstOf(result, "content", "structuredContent", "isError", "is_error", "toolResult") !== undefined;
}

/** A request that has not been answered. */
interface OpenRequest {
  method: string;
  /** The call that the request makes, or whose task it asks about. */
  call: Call | undefined;
  /** Another call with the same id was open at the same time, and has been answered. One client never does that. */
  sharedIdWithCall?: boolean;
}

class TrafficReader implements FormatReader {
  private readonly overlaps: BatchesByOverlap;
  /** The client and the server each number their own requests, so two open requests can have the same id. */
  private readonly outstanding = new Map<unknown, OpenRequest[]>();
  private readonly tasks = new Map<unknown, Call>();
  /** A connection counts as a conversation. */
  private connection = { number: 0, calls: 0, firstCall: undefined as Call | undefined };
  /**
   * Calls for which the server asked for more input. If the client sends one again, the new call counts in its place.
   */
  private readonly awaitingInput: Call[] = [];
  private server: string | undefined;

  constructor(private readonly log: CallBuilder) {
    this.overlaps = new BatchesByOverlap(log);
  }

  read(record: unknown, { line }: RecordPosition): void {
    for (const message of [record].flat().filter(isObject)) {
      if (typeof message.method === "string") this.readRequest(message, message.method, line);
      else if ("result" in message || "error" in message) this.readResponse(message);
    }
  }

  end(): void {
    // A stateless server has a connection for each call, so the retry of such a call comes in another connection.
    const { calls, firstCall } = this.connection;
    if (calls === 1 && firstCall) firstCall.retryGroup = `\0stateless ${firstCall.labels?.server ?? ""}`;
    this.overlaps.end();
  }

  private readRequest(message: Record<string, unknown>, method: string, line: number): void {
    const { id, params } = message;
    if (OTHER_METHOD.test(method)) this.log.markUnderstood(message);
    // Since the MCP revision of 2026-07-28, a connection has no `initialize`. It may start with `server/discover`.
    if (method === "initialize" || (method === "server/discover" && this.outstanding.size === 0)) {
      this.end();
      this.outstanding.clear();
      this.tasks.clear();
      this.connection = { number: this.connection.number + 1, calls: 0, firstCall: undefined };
    }
    if (method === "notifications/cancelled") this.cancel(dig(params, "requestId"), asText(dig(params, "reason")));
    if (method.startsWith("notifications/tasks")) this.readTask(params);
    if (id === undefined && method !== "tools/call") return;
    const call = method === "tools/call" ? this.readCall(message, line) : this.tasks.get(dig(params, "taskId"));
    const sameId = this.outstanding.get(id) ?? [];
    sameId.push({ method, call });
    this.outstanding.set(id, sameId);
  }

  /**
   * A client that is tired of waiting cancels its call, and we count that as a failure. The server may still answer
   * later.
   */
  private cancel(id: unknown, reason: string): void {
    const request = this.outstanding.get(id)?.findLast(({ call }) => call);
    if (!request) return;
    const hasTimedOut = /timed?[ _-]?out|deadline/i.test(reason);
    this.overlaps.finish(request.call, hasTimedOut ? failedAs("error", reason) : CANCELLED);
    request.call = undefined;
  }

  private readCall(message: Record<string, unknown>, line: number): Call | undefined {
    const call = this.log.create(message, {
      tool: dig(message, "params", "name"),
      args: dig(message, "params", "arguments") ?? {},
      line,
      conversation: `${this.log.summary.file}#${this.connection.number}`,
      time: parseTime(message.ts ?? message.timestamp),
      labels: { server: this.server },
    });
    this.connection.calls++;
    this.connection.firstCall ??= call;
    const isResent = firstOf(message.params, "inputResponses", "requestState") !== undefined;
    const index = isResent ? this.awaitingInput.findLastIndex(({ tool }) => tool === call?.tool) : -1;
    for (const original of index < 0 ? [] : this.awaitingInput.splice(index, 1)) this.overlaps.drop(original);
    this.overlaps.start(call);
    return call;
  }

  private readResponse(message: Record<string, unknown>): void {
    const { id, result, error } = message;
    this.log.markUnderstood(message);
    this.log.addToolSchemas(dig(result, "tools"));
    this.server = nameAt(dig(result, "serverInfo") ?? dig(result, "_meta", SERVER_INFO), "name") ?? this.server;
    const isForCall = error ? undefined : isToolResult(result) || firstOf(result, "task", "resultType") !== undefined;
    const { method, call, sharedIdWithCall } = this.takeRequest(id, isForCall) ?? {};
    if (sharedIdWithCall)
      this.log.summary.damage ??= "two connections share it, so answers may be matched with the wrong calls";
    if (!method && isToolResult(result)) this.log.summary.orphans++;
    if (!call) return;
    call.labels = { server: this.server ?? call.labels?.server };
    const task = dig(result, "task") ?? (dig(result, "resultType") === "task" ? result : undefined);
    if (task) this.tasks.set(dig(task, "taskId"), call);
    if (task || method === "tasks/get" || method === "tasks/cancel") this.readTask(task ?? result);
    else if (dig(result, "resultType") === "input_required") this.awaitingInput.push(call);
    else if (method === "tools/call" || (method === "tasks/result" && call.result.outcome !== "cancelled")) {
      this.overlaps.finish(call, resultOf(error, result));
    }
  }

  /**
   * A long call may be answered with a task. The task's final state gives the call a result, which `tasks/result` may
   * then replace.
   */
  private readTask(task: unknown): void {
    if (!isObject(task)) return;
    const { taskId, status, statusMessage, error, result } = task;
    const outcome =
      (error ?? result) ? resultOf(error, result) : resultByStatus(status, asText(statusMessage), unflaggedResult);
    const call = this.tasks.get(taskId);
    if (outcome.outcome !== "noResult" && call?.result.outcome === "noResult") this.overlaps.finish(call, outcome);
  }

  /**
   * If two requests share an id, the shape of the response tells us which one it answers. An error could answer either,
   * so we take the later one.
   */
  private takeRequest(id: unknown, isForCall: boolean | undefined): OpenRequest | undefined {
    const waiting = this.outstanding.get(id) ?? [];
    if (waiting.length <= 1) this.outstanding.delete(id);
    const index = waiting.findLastIndex(({ call }) => (call !== undefined) === isForCall);
    // If none fits, the index is -1, which takes the last.
    const [request] = waiting.splice(index, 1);
    if (request?.method === "tools/call" && request.call) {
      for (const other of waiting) other.sharedIdWithCall = other.method === "tools/call" && other.call !== undefined;
    }
    return request;
  }
}

export const mcp: LogFormat = {
  name: "mcp",
  recognise: (record) => sureIf(dig(Array.isArray(record) ? record[0] : record, "jsonrpc") === "2.0"),
  open: (log) => new TrafficReader(log),
};
