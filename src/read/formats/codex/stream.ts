// Reads the output of `codex exec --json`, in which each item starts and later completes. Items that are open at the
// same time form a batch.

import type { Call } from "../../../core/call.js";
import { dig, nameAt } from "../../../text/json.js";
import type { CallBuilder } from "../../call-builder.js";
import type { FormatReader } from "../../format.js";
import { BatchesByOverlap } from "../../helpers/overlap.js";
import type { RecordPosition } from "../../input/parsed-item.js";
import { itemOf } from "./items.js";

export class ExecStream implements FormatReader {
  private readonly overlaps: BatchesByOverlap;
  private readonly open = new Map<string, Call | undefined>();
  private conversation: string;
  private turn = 0;

  constructor(private readonly log: CallBuilder) {
    this.overlaps = new BatchesByOverlap(log);
    this.conversation = log.summary.file;
  }

  read(record: unknown, { line }: RecordPosition): void {
    const [type, node] = [dig(record, "type"), dig(record, "item")];
    if (type === "thread.started") {
      // Ids restart in every run.
      this.end();
      this.conversation = nameAt(record, "thread_id") ?? `${this.log.summary.file}:${line}`;
      this.turn++;
    }
    this.log.noteBlindSpot("codexStream");
    const item = itemOf(node);
    if (!item) return;
    const { id, tool, args, result } = item;
    this.log.markUnderstood(node);
    if (!this.open.has(id)) {
      const call = this.log.create(node, { id, tool, args, line, conversation: this.conversation, turn: this.turn });
      this.open.set(id, call);
      this.overlaps.start(call);
    }
    if (type !== "item.completed") return;
    this.overlaps.finish(this.open.get(id), result);
    this.open.delete(id);
  }

  end(): void {
    this.overlaps.end();
    this.open.clear();
  }
}
