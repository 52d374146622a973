// The file that `record` writes. It has each JSON-RPC message that passed, with its time.

import { randomUUID } from "node:crypto";
import { appendFileSync, mkdirSync, openSync } from "node:fs";
import { join } from "node:path";
import { RecordSplitter } from "../../read/input/records.js";
import { dig, isObject } from "../../text/json.js";

const INTERNAL_ERROR = -32603;

export class TrafficLog {
  private file: number | undefined;
  private readonly splitters = { client: new RecordSplitter(), server: new RecordSplitter() };
  /** The ids of the calls that the server has not answered. */
  private readonly unanswered = new Set<unknown>();

  /** `onError` is called at most once. After that, nothing more is written. */
  constructor(
    folder: string,
    private readonly onError: (reason: string) => void,
  ) {
    this.catchingErrors(() => {
      mkdirSync(folder, { recursive: true, mode: 0o700 });
      // Request ids repeat, so each connection has a file of its own.
      const name = `${new Date().toISOString().replaceAll(":", "")}-${randomUUID().slice(0, 8)}.jsonl`;
      this.file = openSync(join(folder, name), "ax", 0o600);
    });
  }

  /** Takes bytes as they arrive. They may hold any part of a message. */
  add(from: "client" | "server", bytes: Buffer): void {
    if (this.file === undefined) return;
    this.catchingErrors(() => {
      for (const item of this.splitters[from].split(bytes)) {
        const message = "value" in item && !item.prefixed ? item.value : undefined;
        if (!isObject(message) || message.jsonrpc === undefined) continue;
        this.trackUnanswered(from, message);
        this.write(message);
      }
    });
  }

  /** If the server crashes, every call that it had not answered has failed. */
  failUnanswered(message: string): void {
    this.catchingErrors(() => {
      for (const id of this.unanswered) this.write({ jsonrpc: "2.0", id, error: { code: INTERNAL_ERROR, message } });
    });
  }

  private trackUnanswered(from: "client" | "server", { id, method, params }: Record<string, unknown>): void {
    if (from === "server" && method === undefined) this.unanswered.delete(id);
    if (from === "client" && method === "tools/call" && id !== undefined) this.unanswered.add(id);
    if (from === "client" && method === "notifications/cancelled") this.unanswered.delete(dig(params, "requestId"));
  }

  private write(message: object): void {
    if (this.file !== undefined) appendFileSync(this.file, `${JSON.stringify({ ...message, ts: new Date() })}\n`);
  }

  /** A problem with the log must never disturb the connection. */
  private catchingErrors(work: () => void): void {
    try {
      work();
    } catch (error) {
      this.file = undefined;
      this.onError((error as Error).message);
    }
  }
}
