// Reads Codex's rollouts, which hold calls, their outputs, and events that describe both.

import { argsOf, type Call } from "../../../core/call.js";
import { OK } from "../../../core/outcome.js";
import { asText, dig, firstOf, isObject, nameAt, toName } from "../../../text/json.js";
import { parseTime } from "../../../text/time.js";
import type { CallBuilder, PendingCall } from "../../call-builder.js";
import type { FormatReader } from "../../format.js";
import { failedWith, notUnderstood, unflaggedResult } from "../../helpers/results.js";
import { textOf } from "../../helpers/wrapping.js";
import type { RecordPosition } from "../../input/parsed-item.js";
import { qualifiedName } from "../messages/parts.js";
import { type CodexItem, itemOf, mcpResult, mcpTool, wasKilled } from "./items.js";
import { type CodexRequest, codexRequest, codexResult } from "./outputs.js";
import { type Script, Scripts } from "./scripts.js";

const SCRIPT_OUTPUT = /^Script (completed|running|failed)/;
/** These events only repeat a call that we read from another record. */
const REPEATED_EVENTS = new Set<unknown>(["exec_command_end", "patch_apply_end", "dynamic_tool_call_request"]);

/** One file may hold several sessions, one after another. */
export class RolloutReader implements FormatReader {
  private session: SessionReader | undefined;
  private afterHeader = false;

  constructor(private readonly log: CallBuilder) {}

  read(record: unknown, place: RecordPosition): void {
    const meta = dig(record, "type") === "session_meta" ? dig(record, "payload") : undefined;
    // In a fork or a subagent, the parent's header comes right after the child's. It does not start a new session.
    if (!this.session || (meta && !this.afterHeader)) {
      this.end();
      this.session = new SessionReader(this.log, meta);
    }
    this.afterHeader = meta !== undefined;
    if (meta)
      this.session.family.push(
        ...["id", "forked_from_id", "parent_thread_id"].flatMap((key) => nameAt(meta, key) ?? []),
      );
    else this.session.read(record, place);
  }

  end(): void {
    if (this.session?.scripts.hidesExits) this.log.noteBlindSpot("codexScripts");
  }
}

interface KnownRequest extends CodexRequest {
  /** An item has already given the call's result, and we trust that over the output's text. */
  hasItemResult?: boolean;
  /** The script that this call runs, or that it waits for. */
  script?: Script | undefined;
}

class SessionReader implements FormatReader {
  /** The ids of this session and its ancestors. Only sessions of one family can repeat each other's calls. */
  readonly family: string[] = [];
  readonly scripts: Scripts;
  /** The calls so far, by id. */
  private readonly calls = new Map<string, KnownRequest>();
  /** The scripts that are still running, by the id of their cell. */
  private readonly cells = new Map<string | undefined, Script | undefined>();
  private readonly context: Pick<PendingCall, "conversation" | "parent" | "directory" | "repeats">;
  /** A subagent's file starts with a replay of its parent's history, up to the record with this number. */
  private readonly replayEnd: number;
  private now = { line: 0, time: undefined as number | undefined, isReplay: false };
  private model: string | undefined;
  private turn = 0;
  private batch = 0;

  constructor(
    private readonly log: CallBuilder,
    meta: unknown,
  ) {
    this.scripts = new Scripts(log, (...call) => this.addCall(...call));
    const repeats = { part: log.recordNumber, family: meta ? this.family : undefined };
    const parent =
      nameAt(meta, "parent_thread_id") ?? nameAt(meta, "source", "subagent", "thread_spawn", "parent_thread_id");
    this.context = {
      conversation: nameAt(meta, "id") ?? log.summary.file,
      parent,
      directory: nameAt(meta, "cwd"),
      repeats,
    };
    this.replayEnd = Number(dig(meta, "subagent_history_start_ordinal"));
  }

  read(record: unknown, { line }: RecordPosition): void {
    const [type, payload] = [dig(record, "type"), dig(record, "payload")];
    if (!isObject(payload)) return;
    this.now = {
      line,
      time: parseTime(dig(record, "timestamp")),
      isReplay: Number(dig(record, "ordinal")) < this.replayEnd,
    };
    if (type === "turn_context") this.model = toName(payload.model) ?? this.model;
    else if (type === "compacted" || REPEATED_EVENTS.has(payload.type)) this.log.markUnderstood(payload);
    else if (type === "event_msg") this.readEvent(payload);
    else if (type !== "response_item") return;
    else if (/^(function|custom_tool|local_shell)_call$/.test(asText(payload.type))) this.readCall(payload);
    else if (/^(function|custom_tool)_call_output$/.test(asText(payload.type))) this.readOutput(payload);
  }

  private addCall(
    node: unknown,
    id: string,
    tool: unknown,
    args: unknown,
    batch: number = this.batch,
  ): Call | undefined {
    const { line, time } = this.now;
    const { conversation, parent, directory, repeats } = this.context;
    return this.log.addCall(node, {
      conversation,
      parent,
      directory,
      repeats,
      id,
      tool,
      args,
      line,
      time,
      batch,
      turn: this.turn,
      labels: { model: this.model },
    });
  }

  private readCall(payload: Record<string, unknown>): void {
    const id = asText(payload.call_id);
    const tool = payload.type === "local_shell_call" ? "shell" : qualifiedName(payload);
    const args = firstOf(payload, "arguments", "input", "action");
    const call = this.addCall(payload, id, tool, args);
    const known: KnownRequest = codexRequest(tool ?? "", args);
    this.calls.set(id, known);
    if (tool === "wait") known.script = this.cells.get(nameAt(argsOf({ args }), "cell_id"));
    if (tool !== "exec" || payload.type !== "custom_tool_call") return;
    if (this.now.isReplay) {
      // A script in the replayed history comes without its items, so only the parent's file can say what it did.
      this.log.drop(call);
      this.log.summary.repeats++;
    } else known.script = this.scripts.start(id, asText(args), this.batch, call);
  }

  private readOutput(payload: Record<string, unknown>): void {
    const [id, text] = [asText(payload.call_id), textOf(payload.output)];
    const known: KnownRequest = this.calls.get(id) ?? codexRequest("", undefined);
    const script = SCRIPT_OUTPUT.test(text) ? known.script : undefined;
    // A script's real result is set below. A call that only waited for a script has succeeded, even if the script
    // failed.
    const result = script ? OK : codexResult(known, text, this.log.processes);
    if (known.hasItemResult && result.outcome !== "denied" && result.outcome !== "cancelled")
      this.log.markUnderstood(payload);
    else this.log.addResult(payload, id, result);
    if (script) this.scripts.readOutput(script, text);
    const cell = /^Script running with cell ID (\S+)/.exec(text)?.[1];
    if (cell) this.cells.set(cell, script);
    known.script = undefined;
    this.batch++;
  }

  private readEvent(payload: Record<string, unknown>): void {
    const { type, item: node } = payload;
    const id = asText(payload.call_id);
    if (type === "user_message" || (type === "item_completed" && dig(node, "type") === "UserMessage")) this.turn++;
    // A command that the user typed is not a tool call.
    else if (type === "item_started" || dig(node, "source") === "user_shell") this.log.markUnderstood(node);
    else if (type === "item_completed") this.readItem(node, itemOf(node));
    else if (type === "mcp_tool_call_end") {
      const [error, answer] = [dig(payload, "result", "Err"), dig(payload, "result", "Ok")];
      const result = (error ?? answer) === undefined ? notUnderstood(type) : mcpResult(error, answer);
      this.readItem(payload, {
        id,
        tool: mcpTool(payload.invocation),
        args: dig(payload, "invocation", "arguments"),
        result,
      });
    } else if (type === "dynamic_tool_call_response" && this.calls.has(id)) {
      const text = textOf(payload.error ?? payload.content_items);
      this.readItem(payload, {
        id,
        tool: "",
        args: undefined,
        result: payload.success === false ? failedWith(text) : unflaggedResult(text),
      });
    }
  }

  private readItem(node: unknown, item: CodexItem | undefined): void {
    if (!item) return;
    const entry = this.calls.get(item.id);
    if (!entry) this.addItem(node, item);
    else if (entry.polls !== undefined || wasKilled(node)) this.log.markUnderstood(node);
    else {
      entry.hasItemResult = true;
      this.log.addResult(node, item.id, item.result);
    }
  }

  private addItem(node: unknown, item: CodexItem): void {
    const { id, tool, args, result } = item;
    if (!this.scripts.addItem(node, item)) this.log.setResult(this.addCall(node, id, tool, args, this.batch++), result);
    this.calls.set(id, { ...codexRequest(tool, args), hasItemResult: true });
  }
}
