// Codex's rollouts: calls, their outputs, and the events that tell of both.

import type { Call } from "../../../core/call.js";
import { argsOf, OK } from "../../../core/call.js";
import { asText, dig, firstOf, isObject, nameAt, toName } from "../../../text/json.js";
import { parseTime } from "../../../text/time.js";
import type { Draft, Log } from "../../call-builder.js";
import type { Reader } from "../../format.js";
import { failure, notUnderstood, unflagged } from "../../helpers/results.js";
import { textOf } from "../../helpers/wrapping.js";
import type { Place } from "../../input/found.js";
import { qualifiedName } from "../messages/parts.js";
import type { Item } from "./items.js";
import { itemOf, mcpResult, mcpTool, wasKilled } from "./items.js";
import type { Asked } from "./outputs.js";
import { asked, codexResult } from "./outputs.js";
import type { Script } from "./scripts.js";
import { Scripts } from "./scripts.js";

const SCRIPT_OUTPUT = /^Script (completed|running|failed)/;
/** These describe a call again. */
const ECHOES = new Set<unknown>(["exec_command_end", "patch_apply_end", "dynamic_tool_call_request"]);

/** One file may hold several sessions, one after another. */
export class Rollouts implements Reader {
  private session: Session | undefined;
  private afterHeader = false;

  constructor(private readonly log: Log) {}

  read(record: unknown, place: Place): void {
    const meta = dig(record, "type") === "session_meta" ? dig(record, "payload") : undefined;
    // In a fork or a subagent, the parent's header directly follows the child's.
    if (!this.session || (meta && !this.afterHeader)) {
      this.end();
      this.session = new Session(this.log, meta);
    }
    this.afterHeader = meta !== undefined;
    if (meta)
      this.session.family.push(
        ...["id", "forked_from_id", "parent_thread_id"].flatMap((key) => nameAt(meta, key) ?? []),
      );
    else this.session.read(record, place);
  }

  end(): void {
    if (this.session?.scripts.hidesExits) this.log.cannotShow("codexScripts");
  }
}

interface Known extends Asked {
  /** An item has given its result, which outranks the output's text. */
  settled?: boolean;
  /** The script that it is, or that it waits for. */
  script?: Script | undefined;
}

class Session implements Reader {
  /** Only sessions of one family repeat each other. */
  readonly family: string[] = [];
  readonly scripts: Scripts;
  /** By id. */
  private readonly calls = new Map<string, Known>();
  /** By cell: the scripts that are still running. */
  private readonly cells = new Map<string | undefined, Script | undefined>();
  private readonly context: Pick<Draft, "conversation" | "parent" | "directory" | "repeats">;
  private readonly replayEnd: number;
  private now = { line: 0, time: undefined as number | undefined, isReplay: false };
  private model: string | undefined;
  private turn = 0;
  private batch = 0;

  constructor(
    private readonly log: Log,
    meta: unknown,
  ) {
    this.scripts = new Scripts(log, (...call) => this.ask(...call));
    const repeats = { part: log.record, family: meta ? this.family : undefined };
    const parent =
      nameAt(meta, "parent_thread_id") ?? nameAt(meta, "source", "subagent", "thread_spawn", "parent_thread_id");
    this.context = {
      conversation: nameAt(meta, "id") ?? log.source.file,
      parent,
      directory: nameAt(meta, "cwd"),
      repeats,
    };
    this.replayEnd = Number(dig(meta, "subagent_history_start_ordinal"));
  }

  read(record: unknown, { line }: Place): void {
    const [type, payload] = [dig(record, "type"), dig(record, "payload")];
    if (!isObject(payload)) return;
    this.now = {
      line,
      time: parseTime(dig(record, "timestamp")),
      isReplay: Number(dig(record, "ordinal")) < this.replayEnd,
    };
    if (type === "turn_context") this.model = toName(payload.model) ?? this.model;
    else if (type === "compacted" || ECHOES.has(payload.type)) this.log.know(payload);
    else if (type === "event_msg") this.readEvent(payload);
    else if (type !== "response_item") return;
    else if (/^(function|custom_tool|local_shell)_call$/.test(asText(payload.type))) this.readCall(payload);
    else if (/^(function|custom_tool)_call_output$/.test(asText(payload.type))) this.readOutput(payload);
  }

  private ask(node: unknown, id: string, tool: unknown, args: unknown, batch: number = this.batch): Call | undefined {
    const { line, time } = this.now;
    const { conversation, parent, directory, repeats } = this.context;
    return this.log.ask(node, {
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
    const call = this.ask(payload, id, tool, args);
    const known: Known = asked(tool ?? "", args);
    this.calls.set(id, known);
    if (tool === "wait") known.script = this.cells.get(nameAt(argsOf({ args }), "cell_id"));
    if (tool !== "exec" || payload.type !== "custom_tool_call") return;
    if (this.now.isReplay) {
      // A replayed script comes without its items, so only the parent's file can say what it did.
      this.log.drop(call);
      this.log.source.repeats++;
    } else known.script = this.scripts.start(id, asText(args), this.batch, call);
  }

  private readOutput(payload: Record<string, unknown>): void {
    const [id, text] = [asText(payload.call_id), textOf(payload.output)];
    const known: Known = this.calls.get(id) ?? asked("", undefined);
    const script = SCRIPT_OUTPUT.test(text) ? known.script : undefined;
    // A script's own result is set below. Like a poll, a wait has done its job even if the script failed.
    const result = script ? OK : codexResult(known, text, this.log.processes);
    if (known.settled && result.outcome !== "denied" && result.outcome !== "cancelled") this.log.know(payload);
    else this.log.answer(payload, id, result);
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
    // A command that the person typed is no call.
    else if (type === "item_started" || dig(node, "source") === "user_shell") this.log.know(node);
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
        result: payload.success === false ? failure(text) : unflagged(text),
      });
    }
  }

  private readItem(node: unknown, item: Item | undefined): void {
    if (!item) return;
    const entry = this.calls.get(item.id);
    if (!entry) this.addItem(node, item);
    else if (entry.polls !== undefined || wasKilled(node)) this.log.know(node);
    else {
      entry.settled = true;
      this.log.answer(node, item.id, item.result);
    }
  }

  private addItem(node: unknown, item: Item): void {
    const { id, tool, args, result } = item;
    if (!this.scripts.addItem(node, item)) this.log.settle(this.ask(node, id, tool, args, this.batch++), result);
    this.calls.set(id, { ...asked(tool, args), settled: true });
  }
}
