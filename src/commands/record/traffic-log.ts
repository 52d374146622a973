// The file that `record` writes. It has each JSON-RPC message that passed, with its time.

import { randomUUID } from "node:crypto";
import { appendFileSync, mkdirSync, openSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { sum } from "../../core/counts.js";
import { parseRecord } from "../../read/input/json-text.js";
import { MAX_RECORD_BYTES } from "../../read/input/records.js";
import { dig, isObject } from "../../text/json.js";

const INTERNAL_ERROR = -32603;

type Side = "client" | "server";

export class TrafficLog {
  private file: number | undefined;
  /** For each side, the start of a line whose end has not arrived yet. */
  private readonly unfinished: Record<Side, Buffer[]> = { client: [], server: [] };
  /** The ids of the calls that the server has not answered. */
  private readonly unanswered = new Set<unknown>();

  /** `onError` is called at most once. After that, nothing more is written. */
  constructor(
    folder: string,
    private readonly onError: (reason: string) => void,
  ) {
    this.catchingErrors(() => {
      const isNew = mkdirSync(folder, { recursive: true, mode: 0o700 }) !== undefined;
      // Raw traffic may hold secrets, so it must not be committed by accident.
      if (isNew) writeFileSync(join(folder, ".gitignore"), "*\n");
      // Request ids repeat, so each connection has a file of its own.
      const name = `${new Date().toISOString().replaceAll(":", "")}-${randomUUID().slice(0, 8)}.jsonl`;
      this.file = openSync(join(folder, name), "ax", 0o600);
    });
  }

  /** Takes bytes as they arrive. They may hold any part of a message. */
  add(from: Side, bytes: Buffer): void {
    if (this.file === undefined) return;
    this.catchingErrors(() => {
      const parts = this.unfinished[from];
      let start = 0;
      for (let end = bytes.indexOf("\n"); end >= 0; end = bytes.indexOf("\n", start)) {
        this.addLine(from, Buffer.concat([...parts.splice(0), bytes.subarray(start, end)]).toString());
        start = end + 1;
      }
      if (start < bytes.length) parts.push(bytes.subarray(start));
      if (sum(parts.map(({ length }) => length)) > MAX_RECORD_BYTES) parts.length = 0;
    });
  }

  /** Takes the last line of each side, if it had no line end. */
  flush(): void {
    for (const side of ["client", "server"] as const) this.add(side, Buffer.from("\n"));
  }

  /**
   * MCP sends one message or batch on each line. We read each line on its own, as a client does, so that a stray print
   * costs no other line.
   */
  private addLine(from: Side, line: string): void {
    for (const message of [parseRecord(line.trim())].flat()) {
      if (!isObject(message) || message.jsonrpc === undefined) continue;
      this.trackUnanswered(from, message);
      this.write(message);
    }
  }

  /** If the server crashes, every call that it had not answered has failed. */
  failUnanswered(message: string): void {
    this.catchingErrors(() => {
      for (const id of this.unanswered) this.write({ jsonrpc: "2.0", id, error: { code: INTERNAL_ERROR, message } });
    });
  }

  private trackUnanswered(from: Side, { id, method, params }: Record<string, unknown>): void {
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
