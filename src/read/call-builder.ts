// A format reports what it finds in a file to a CallBuilder, which pairs calls with their results and passes them on in
// order.
import { argsOf, type Call, type Labels } from "../core/call.js";
import type { CallIdentity } from "../core/call-identity.js";
import type { ReadOptions } from "../core/options/read-options.js";
import { type CallResult, NO_RESULT } from "../core/outcome.js";
import { isNonEmpty, leavesOf, toName, valueAt } from "../text/json.js";
import { prepareCall, resultToKeep, trimArgsEarly } from "./helpers/apply-options.js";
import type { ShellTools } from "./helpers/commands.js";
import { Pairing } from "./helpers/pairing.js";
import { BackgroundProcesses } from "./helpers/processes.js";
import { toolsIn } from "./helpers/tool-list.js";
import { type BlindSpot, countUnreadable, type FileSummary } from "./summary.js";
import { signatureOf, type UnreadCalls } from "./unread-calls.js";

/** What a format knows of a call before it has seen the result. */
export interface PendingCall
  extends Pick<
    Call,
    | "args"
    | "line"
    | "conversation"
    | "parent"
    | "turn"
    | "batch"
    | "directory"
    | "cwd"
    | "retry"
    | "time"
    | "labels"
    | "isBuiltIn"
  > {
  /** The builder checks that this is a name. */
  tool: unknown;
  /** The call's id in the log, which its result refers to. */
  id?: string | undefined;
  /** Set this if ids are unique only within some part of the file, such as one session. */
  scope?: string;
  /**
   * Set this if the log may hold the call more than once. `salt` is anything else that two copies must have in common.
   */
  repeats?: (Omit<CallIdentity, "key"> & { salt?: string | undefined }) | undefined;
}

/** What the formats of one file share. */
export interface FileState {
  summary: FileSummary;
  readOptions: ReadOptions;
  unread: UnreadCalls;
  emit(call: Call): void;
  /** Whether some format has been sure of a record. */
  recognised: boolean;
  /** How many records have been handed to a reader. */
  records: number;
}

/** We note the keys of this many calls, which is enough to suggest one when the user misspells a label. */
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
    private readonly format: {
      name: string;
      shells?: ShellTools;
      isBuiltIn?(tool: string, server: string | undefined): boolean;
    },
    private readonly file: FileState,
  ) {
    this.summary = file.summary;
    this.readOptions = file.readOptions;
  }

  get recognised(): boolean {
    return this.file.recognised;
  }

  /** A number for the record that is being read. Its line would not do, because several records may share a line. */
  get recordNumber(): number {
    return this.file.records;
  }

  /**
   * Adds a call. `node` is the part of the record that describes it. Returns undefined if the call has no name, or if
   * it is a copy of one that has already been passed on.
   */
  addCall(node: unknown, pending: PendingCall): Call | undefined {
    const call = this.create(node, pending);
    if (!call) return undefined;
    const key = pending.id === undefined ? undefined : keyOf(pending.id, pending.scope);
    const { original, early } = this.pairing.add(call, key, !isNonEmpty(pending.args));
    if (original !== call) this.summary.repeats++;
    if (original && early) this.setResult(original, early);
    return original;
  }

  /** Adds the result of the call with this id. The call may come later in the file. */
  addResult(node: unknown, id: string, result: CallResult, scope?: string): void {
    this.markUnderstood(node);
    const call = this.pairing.callForResult(keyOf(id, scope), result);
    if (call) this.setResult(call, result);
  }

  /** Gives a call its result, and replaces any that it had. */
  setResult(call: Call | undefined, result: CallResult): void {
    if (!call) return;
    // A log may repeat a command's "still running" result after its process has ended.
    if (result.running !== undefined && call.result.outcome === "useful") return;
    if (result.running !== undefined) this.processes.track(result.running, call, result.message ?? "");
    call.result = resultToKeep(call, result, this.readOptions);
    trimArgsEarly(call, this.readOptions);
    this.pairing.requeue(call);
  }

  /** While this is on, no call is passed on, because a later record may still change the result of any of them. */
  holdAllCalls(isOn: boolean): void {
    this.pairing.holdsAll = isOn;
  }

  /** Takes back a call that turned out not to be one, or to be a copy. */
  drop(call: Call | undefined): void {
    if (call) this.pairing.drop(call);
  }

  /** Says that the format has understood `node` and everything in it, so none of it is counted as an unread call. */
  markUnderstood(node: unknown, id?: string): void {
    this.file.unread.markUnderstood(node, id);
  }

  /** Adds a list of tools, or one page of such a list. Its schemas apply to the calls that follow. */
  addToolSchemas(tools: unknown): void {
    for (const [tool, schema] of this.readOptions.schemas ? toolsIn(tools) : []) {
      this.schemas.set(tool, schema);
      this.summary.listedTools.add(tool);
    }
  }

  /**
   * Says that this record holds other data too, such as a test set. In it, a name with arguments is not enough to
   * suspect a call.
   */
  expectExtras(): void {
    this.file.unread.expectExtras();
  }

  /** Says that this log cannot show some kinds of failure, so that the report can warn of it. */
  noteBlindSpot(blindSpot: BlindSpot): void {
    this.summary.blindSpots.add(blindSpot);
  }

  /**
   * Creates a call without adding it. This is for a format that pairs and orders its calls itself, and then calls
   * `emit`.
   */
  create(node: unknown, pending: PendingCall): Call | undefined {
    const { id, repeats, args, line, conversation, parent, turn, batch, directory, cwd, retry, time, labels } = pending;
    this.markUnderstood(node, id ?? signatureOf(pending.tool, argsOf(pending)));
    const tool = typeof pending.tool === "string" ? pending.tool.trim().normalize() : "";
    if (!tool) {
      countUnreadable(this.summary, pending.line, "a call has no name");
      return undefined;
    }
    // Every key is written out, because `...pending` made this the slowest step of reading a transcript.
    const call: Call = {
      tool,
      args,
      schema: this.schemas.get(tool),
      isBuiltIn: pending.isBuiltIn ?? this.format.isBuiltIn?.(tool, labels?.server),
      command: undefined,
      result: NO_RESULT,
      diagnosis: undefined,
      attempt: undefined,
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

  /** Passes on a finished call. The calls of one conversation must be emitted in the order in which they were made. */
  emit(call: Call): void {
    const { outcome, message } = call.result;
    if (outcome === "noResult" && message) this.file.unread.count(message, call.line);
    trimArgsEarly(call, this.readOptions);
    this.calls++;
    this.file.emit(call);
  }

  /** Picks the labels that this run needs out of an object whose keys are the user's own. */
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
