import type { ReadOptions } from "../../../core/options/read-options.js";
import { NO_RESULT } from "../../../core/outcome.js";
import { isObject, toName } from "../../../text/json.js";
import type { CallBuilder } from "../../call-builder.js";
import type { FormatReader } from "../../format.js";
import { denied } from "../../helpers/results.js";
import type { RecordPosition } from "../../input/parsed-item.js";
import { countUnreadable } from "../../summary.js";
import { addLine, errorText, markAsCall } from "./add-line.js";
import { hasValue, toFlag } from "./check-line.js";
import { withNativeNames } from "./keys.js";
import { applyMappings, type Mapping, mappingsOf } from "./mapping.js";

// Reads a log under `--map`. With `--map id=…`, a call may be logged in several records, such as a start and an
// end, and we join them.

type Fields = Record<string, unknown>;

export function isMappedCall(record: Fields, readOptions: ReadOptions): boolean {
  const mappings = mappingsOf(readOptions);
  const fields = applyMappings(record, mappings);
  const mayLackOk = mappings.some(({ field }) => field === "id" || field === "denied");
  return hasValue(fields, "tool") && (hasValue(fields, "ok") || mayLackOk);
}

export class MappedReader implements FormatReader {
  private readonly mappings: Mapping[];
  private readonly mappedFields: Set<string>;
  /** The calls that have started but not ended, by their id. */
  private readonly started = new Map<string, { fields: Fields; line: number }>();

  constructor(private readonly log: CallBuilder) {
    this.mappings = mappingsOf(log.readOptions);
    this.mappedFields = new Set(this.mappings.map(({ field }) => field));
  }

  read(record: unknown, { line }: RecordPosition): void {
    const { summary } = this.log;
    if (!isObject(record)) {
      countUnreadable(summary, line, "not a JSON object");
      return;
    }
    const fields = applyMappings(record, this.mappings, summary);
    const id = this.mappedFields.has("id") ? toName(fields.id) : undefined;
    if (!hasValue(fields, "tool") && !this.started.has(id ?? "")) {
      summary.otherEvents++;
      return;
    }
    markAsCall(this.log, record);
    if (id === undefined) this.add(fields, line);
    else this.join(id, fields, line);
  }

  end(): void {
    for (const { fields, line } of this.started.values()) addLine(this.log, fields, line, NO_RESULT);
  }

  /** Gathers the records of one call, up to the one that says how it ended. */
  private join(id: string, part: Fields, line: number): void {
    const start = this.started.get(id);
    const given = Object.entries(part).filter(([key]) => hasValue(part, key));
    const call = { fields: { ...start?.fields, ...Object.fromEntries(given) }, line: start?.line ?? line };
    if (hasValue(part, "ok") || this.isDenied(part)) {
      this.started.delete(id);
      this.add(call.fields, call.line);
    } else this.started.set(id, call);
  }

  private add(fields: Fields, line: number): void {
    const result = this.isDenied(fields) ? denied(errorText(withNativeNames(fields).err)) : undefined;
    addLine(this.log, fields, line, result);
  }

  private isDenied(fields: Fields): boolean {
    return this.mappedFields.has("denied") && toFlag(fields.denied) === true;
  }
}
