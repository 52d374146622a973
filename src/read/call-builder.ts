// What a format tells of one file: its calls, their results, and what it knows to be neither.
import { argsOf, type Call, type Labels } from "../core/call.js";
import type { ReadOptions } from "../core/options/read-options.js";
import { type CallResult, NO_RESULT } from "../core/outcome.js";
import type { CallIdentity } from "../core/repeats.js";
import { isNonEmpty, leavesOf, toName, valueAt } from "../text/json.js";
import type { LogFormat } from "./format.js";
import { prepareCall, resultToKeep, trimArgs } from "./helpers/apply-options.js";
import { Pairing } from "./helpers/pairing.js";
import { BackgroundProcesses } from "./helpers/processes.js";
import { toolsIn } from "./helpers/tool-list.js";
import { type BlindSpot, countUnreadable, type FileSummary } from "./summary.js";
import { signatureOf, type UnreadCalls } from "./unread-calls.js";

/** What a format knows of a call before it has seen the result. */
export interface PendingCall
  extends Omit<
    Call,
    "tool" | "schema" | "command" | "result" | "diagnosis" | "uses" | "format" | "file" | "identity" | "extraKeys"
  > {
  /** Checked here. */
  tool: unknown;
  /** As the log gives it. */
  id?: string | undefined;
  /** Ids are matched within this, if not within the whole file. */
  scope?: string;
  /** Set if the log may hold the call more than once. `salt` is whatever else two copies must share. */
  repeats?: (Omit<CallIdentity, "key"> & { salt?: string | undefined }) | undefined;
}

/** What the formats of one file share. */
export interface FileState {
  summary: FileSummary;
  readOptions: ReadOptions;
  unread: UnreadCalls;
  take(call: Call): void;
  /** Whether some format has been sure of a record. */
  recognised: boolean;
  /** How many records have been handed to a reader. */
  records: number;
}

/** Enough to suggest a key for one that was misspelt. */
const KEYS_SAMPLED_IN = 20;

export class CallBuilder {
  readonly summary: FileSummary;
  readonly readOptions: ReadOptions;
  calls = 0;
  readonly processes = new BackgroundProcesses((call, result) => this.setResult(call, result));
  private readonly pairing = new Pairing((call) => this.emit(call));
  private readonly schemas = new Map<string, unknown>();
  private sampled = 0;

  constructor(
    private readonly format: Pick<LogFormat, "name" | "shells">,
    private readonly file: FileState,
  ) {
    this.summary = file.summary;
    this.readOptions = file.readOptions;
  }

  get recognised(): boolean {
    return this.file.recognised;
  }

  /** Tells the record being read from every other in its file. Its line does not: several may share one. */
  get recordNumber(): number {
    return this.file.records;
  }

  /** Takes `node`, a part of the record, as a call. Undefined if it has no name, or is a copy of one long past. */
  addCall(node: unknown, pending: PendingCall): Call | undefined {
    const call = this.create(node, pending);
    if (!call) return undefined;
    const key = pending.id === undefined ? undefined : keyOf(pending.id, pending.scope);
    const { original, early } = this.pairing.add(call, key, !isNonEmpty(pending.args));
    if (original !== call) this.summary.repeats++;
    if (original && early) this.setResult(original, early);
    return original;
  }

  /** Takes `node` as the result of the call with this id, which may be still to come. */
  addResult(node: unknown, id: string, result: CallResult, scope?: string): void {
    this.markUnderstood(node);
    const call = this.pairing.callForResult(keyOf(id, scope), result);
    if (call) this.setResult(call, result);
  }

  /** Gives a call its result, in place of any that it had. */
  setResult(call: Call | undefined, result: CallResult): void {
    if (!call) return;
    // A log may give a call's first result again, after its process has ended.
    if (result.running !== undefined && call.result.outcome === "useful") return;
    if (result.running !== undefined) this.processes.track(result.running, call, result.message ?? "");
    call.result = resultToKeep(call, result, this.readOptions);
    trimArgs(call, this.readOptions);
    this.pairing.requeue(call);
  }

  /** Takes back a call that turned out to be none, or to be a copy. */
  drop(call: Call | undefined): void {
    if (call) this.pairing.drop(call);
  }

  /** Says that `node` is understood, with all that it holds, so that nothing in it is counted as unread. */
  markUnderstood(node: unknown, id?: string): void {
    this.file.unread.markUnderstood(node, id);
  }

  /** Takes a list of tools, or a page of one. Its schemas hold for the calls that follow. */
  addToolSchemas(tools: unknown): void {
    for (const [tool, schema] of this.readOptions.schemas ? toolsIn(tools) : []) {
      this.schemas.set(tool, schema);
      this.summary.listedTools.add(tool);
    }
  }

  /** Says that the record holds more than a log, so that a name and arguments alone are no call in it. */
  expectExtras(): void {
    this.file.unread.expectExtras();
  }

  /** Says that some failures cannot be seen in this log, so that the report can say so. */
  noteBlindSpot(blindSpot: BlindSpot): void {
    this.summary.blindSpots.add(blindSpot);
  }

  /** For a format that pairs and orders calls in its own way. The call is not in the log until it is emitted. */
  create(node: unknown, pending: PendingCall): Call | undefined {
    const { id, repeats, args, line, conversation, parent, turn, batch, directory, cwd, retry, time, labels } = pending;
    this.markUnderstood(node, id ?? signatureOf(pending.tool, argsOf(pending)));
    const tool = typeof pending.tool === "string" ? pending.tool.trim() : "";
    if (!tool) {
      countUnreadable(this.summary, pending.line, "a call has no name");
      return undefined;
    }
    // Every key is written out: spreading the draft made this the slowest step of reading a transcript.
    const call: Call = {
      tool,
      args,
      schema: this.schemas.get(tool),
      command: undefined,
      result: NO_RESULT,
      diagnosis: undefined,
      format: this.format.name,
      file: this.summary.file,
      line,
      conversation,
      parent,
      turn,
      batch,
      identity: undefined,
      directory,
      cwd,
      retry,
      time,
      labels,
    };
    if (repeats && id !== undefined) {
      const { salt = "", response, family, part } = repeats;
      call.identity = {
        key: [this.format.name, salt, id, signatureOf(tool, argsOf(pending))].join(" "),
        response,
        family,
        part,
      };
    }
    if (id !== undefined) this.file.unread.watch(id, call);
    prepareCall(call, this.readOptions, this.format.shells);
    return call;
  }

  /** Hands on a settled call. The calls of a conversation must come in the order they were made. */
  emit(call: Call): void {
    const { outcome, message } = call.result;
    if (outcome === "noResult" && message) this.file.unread.count(message, call.line);
    trimArgs(call, this.readOptions);
    this.calls++;
    this.file.take(call);
  }

  /** The labels that the plan names, from an object whose keys are the user's own. */
  labelsIn(keys: unknown): Labels | undefined {
    if (this.readOptions.labels.length === 0) return undefined;
    if (this.sampled++ < KEYS_SAMPLED_IN) {
      for (const [path, value] of leavesOf(keys, 3)) if (toLabel(value)) this.summary.labelKeys.add(path);
    }
    const labels: Labels = {};
    for (const key of this.readOptions.labels) {
      const label = toLabel(valueAt(keys, key));
      if (label === undefined) continue;
      labels[key] = label;
      this.summary.labelKeys.add(key);
    }
    return labels;
  }

  end(): void {
    this.summary.orphans += this.pairing.end();
    this.summary.calls += this.calls;
  }
}

function keyOf(id: string, scope?: string): string {
  return scope === undefined ? id : `${scope}\0${id}`;
}

function toLabel(value: unknown): string | undefined {
  return typeof value === "boolean" ? String(value) : toName(value);
}
