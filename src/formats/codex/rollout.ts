// Codex's rollouts. In script mode every call is a script that says "completed" whatever happened in it, so the
// commands, patches and MCP calls that it ran are counted in its place.

import type { Place } from "../../input/found.js";
import type { Call, Result } from "../../model/call.js";
import { argsOf, OK } from "../../model/call.js";
import { asText, dig, firstOf, isObject, nameAt, toName } from "../../text/json.js";
import { parseTime } from "../../text/time.js";
import type { Reader } from "../format.js";
import { failure, marked, notUnderstood, textOf, unflagged } from "../kit/results.js";
import type { Draft, Log } from "../log.js";
import { qualifiedName } from "../messages/parts.js";
import type { Item } from "./items.js";
import { itemOf, mcpResult, mcpTool, wasKilled } from "./items.js";
import type { Asked } from "./outputs.js";
import { asked, CODEX_MARKERS, Outputs } from "./outputs.js";

/** An item that comes late is matched with one of the latest scripts. */
const SCRIPTS_KEPT = 20;
const PATCH_IN_SCRIPT = /^Script error:\s*(apply_patch verification failed[\s\S]*)/m;
/** These describe a call again. */
const ECHOES = new Set<unknown>(["exec_command_end", "patch_apply_end", "dynamic_tool_call_request"]);

interface Script {
  call: Call | undefined;
  id: string;
  source: string;
  batch: number;
}

/** One file may hold several sessions, one after another. */
export class Rollouts implements Reader {
  private session: Session | undefined;
  private afterHeader = false;

  constructor(private readonly log: Log) {}

  read(record: unknown, place: Place): void {
    const meta = dig(record, "type") === "session_meta" ? dig(record, "payload") : undefined;
    // In a fork or a subagent, the parent's header directly follows the child's.
    if (!this.session || (meta && !this.afterHeader)) this.session = new Session(this.log, meta);
    this.afterHeader = meta !== undefined;
    if (meta)
      this.session.family.push(
        ...["id", "forked_from_id", "parent_thread_id"].flatMap((key) => nameAt(meta, key) ?? []),
      );
    else this.session.read(record, place);
  }
}

class Session implements Reader {
  /** Only sessions of one family repeat each other. */
  readonly family: string[] = [];
  private readonly outputs: Outputs;
  /** By id. `settled`: an item has given the result, which outranks the output's text. */
  private readonly calls = new Map<string, Asked & { settled?: boolean; waitsFor?: Script | undefined }>();
  private scripts: Script[] = [];
  /** By cell: the scripts that are still running. */
  private readonly cells = new Map<string | undefined, Script | undefined>();
  private readonly context: Pick<Draft, "conversation" | "directory" | "repeats">;
  private readonly replayEnd: number;
  private now = { line: 0, time: undefined as number | undefined, isReplay: false };
  private model: string | undefined;
  private turn = 0;
  private batch = 0;

  constructor(
    private readonly log: Log,
    meta: unknown,
  ) {
    this.outputs = new Outputs(log);
    const repeats = { part: log.record, family: meta ? this.family : undefined };
    this.context = { conversation: nameAt(meta, "id") ?? log.source.file, directory: nameAt(meta, "cwd"), repeats };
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
    const { conversation, directory, repeats } = this.context;
    return this.log.ask(node, {
      conversation,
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
    const waitsFor = tool === "wait" ? this.cells.get(nameAt(argsOf({ args }), "cell_id")) : undefined;
    this.calls.set(id, Object.assign(asked(call, tool ?? "", args), { waitsFor }));
    if (tool !== "exec" || payload.type !== "custom_tool_call") return;
    this.scripts = [...this.scripts.slice(-SCRIPTS_KEPT), { call, id, source: asText(args), batch: this.batch }];
    if (!this.now.isReplay) return;
    // A replayed script comes without its items, so only the parent's file can say what it did.
    this.log.drop(call);
    this.log.source.repeats++;
  }

  private readOutput(payload: Record<string, unknown>): void {
    const [id, text] = [asText(payload.call_id), textOf(payload.output)];
    const entry = this.calls.get(id) ?? asked(undefined, "", undefined);
    const { settled, waitsFor } = this.calls.get(id) ?? {};
    const script = waitsFor ?? this.scripts.findLast((one) => one.id === id);
    const result = this.outputs.resultOf(entry, text);
    if (script) this.readScriptOutput(script, text, result);
    if (settled && result.outcome !== "denied" && result.outcome !== "cancelled") this.log.know(payload);
    // Like a poll, a wait has done its job even if the script failed.
    else this.log.answer(payload, id, waitsFor && text.startsWith("Script") ? OK : result);
    // Only a process that is still running will be heard of again.
    if (!result.running) entry.call = undefined;
    this.batch++;
  }

  private readScriptOutput(script: Script, text: string, result: Result): void {
    const cell = /^Script running with cell ID (\S+)/.exec(text)?.[1];
    if (cell) this.cells.set(cell, script);
    if (text.startsWith("Script failed")) this.log.settle(script.call, result);
    // A patch that fails verification writes no item.
    const patch = text.startsWith("Script failed") && !this.now.isReplay ? PATCH_IN_SCRIPT.exec(text)?.[1] : undefined;
    if (!patch) return;
    const failed = marked(CODEX_MARKERS, patch) ?? failure(patch);
    this.addItem(undefined, { id: `${script.id}/patch`, tool: "apply_patch", args: undefined, result: failed }, script);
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
    if (!entry) this.addItem(node, item, this.scriptThatRan(item));
    else if (entry.polls !== undefined || wasKilled(node)) this.log.know(node);
    else {
      entry.settled = true;
      this.log.answer(node, item.id, item.result);
    }
  }

  private scriptThatRan({ args }: Item): Script | undefined {
    const command = JSON.stringify([dig(args, "command") ?? ""].flat().at(-1) ?? "").slice(1, -1);
    return this.scripts.findLast(({ source }) => source.includes(command)) ?? this.scripts.at(-1);
  }

  /** The items of one script are a batch. */
  private addItem(node: unknown, { id, tool, args, result }: Item, script: Script | undefined): void {
    this.log.drop(script?.call);
    this.log.settle(this.ask(node, id, tool, args, script?.batch ?? this.batch++), result);
    this.calls.set(id, { ...asked(undefined, tool, args), settled: true });
  }
}
