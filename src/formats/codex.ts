import { join } from "node:path";
import type { Place } from "../input/records.js";
import type { Call, Result } from "../model/call.js";
import { DENIED, OK } from "../model/call.js";
import { projectOf } from "../model/labels.js";
import { asText, dig, firstOf, isObject, nameAt, parseJson } from "../text/json.js";
import { parseTime } from "../text/time.js";
import type { Format, Reader } from "./format.js";
import { exited, failedAs, failure, succeeded, textOf } from "./kit/results.js";
import type { Log } from "./log.js";

const RECORD_TYPES = ["session_meta", "turn_context", "response_item", "event_msg"];

const SCRIPT_TOOLS = new Map<unknown, string>([
  ["CommandExecution", "exec_command"],
  ["FileChange", "apply_patch"],
]);

/** How an output without an exit code starts. The first match decides. */
const MARKERS: [Result["outcome"], RegExp][] = [
  ["args", /^failed to parse function arguments/],
  ["args", /^(apply_patch verification failed: |error: )invalid (patch|hunk)/],
  ["denied", /^(exec command rejected|patch rejected|exec_command failed.*rejected: blocked by policy)/s],
  ["cancelled", /^(Wall time.*\n)?aborted/],
  ["error", /^(apply_patch verification|exec_command|write_stdin|collab spawn|resources\/(list|read)|Script) failed/],
  ["error", /^(execution error|failed in sandbox|error: |unsupported call)/],
];

interface Command {
  exitCode: number | undefined;
  /** Set while the process is still running. */
  session: string | undefined;
  output: string;
}

/** What a command's wrapper says. Only the header is searched, since the output may quote another one. */
function readCommand(text: string): Command | undefined {
  const json = text.startsWith("{") ? parseJson(text) : undefined;
  const code = dig(json, "metadata", "exit_code");
  if (typeof code === "number") return { exitCode: code, session: undefined, output: asText(dig(json, "output")) };
  const divider = /^Output:\s?/m.exec(text);
  if (!divider) return undefined;
  const header = text.slice(0, divider.index);
  const exit = /^(?:Exit code:|Process exited with code) (-?\d+)/m.exec(header)?.[1];
  const session = /^Process running with session ID (\d+)/m.exec(header)?.[1];
  if (!exit && !session) return undefined;
  return { exitCode: exit ? Number(exit) : undefined, session, output: text.slice(divider.index + divider[0].length) };
}

class Rollout implements Reader {
  private readonly calls = new Map<string, Call>();
  /** By `write_stdin` call id: the session that it polls. */
  private readonly polls = new Map<string, string>();
  /** By session: the call that started the process. */
  private readonly running = new Map<string, string>();
  private readonly mcpFailures = new Map<string, Result>();
  private script: string | undefined;
  private conversation: string | undefined;
  private project: string | undefined;
  private model: string | undefined;
  private time: number | undefined;
  private turn = 0;
  private batch = 0;

  constructor(private readonly log: Log) {}

  read(value: unknown, { line }: Place): void {
    const [type, payload] = [dig(value, "type"), dig(value, "payload")];
    this.time = parseTime(dig(value, "timestamp"));
    if (type === "session_meta") this.project ??= projectOf(nameAt(payload, "cwd"));
    if (type === "session_meta") this.conversation ??= nameAt(payload, "id");
    else if (type === "turn_context") this.model = nameAt(payload, "model") ?? this.model;
    else if (type === "event_msg") this.readEvent(payload, line);
    else if (type === "response_item") {
      const kind = dig(payload, "type");
      if (kind === "function_call" || kind === "custom_tool_call") this.readCall(payload, line);
      else if (kind === "function_call_output" || kind === "custom_tool_call_output") this.readOutput(payload);
    }
  }

  end(): void {
    for (const [id, result] of this.mcpFailures) this.settle(id, result);
  }

  private settle(id: string, result: Result): void {
    const call = this.calls.get(id);
    if (call) this.log.settle(call, { ...result, byText: call.result.byText });
  }

  private add(id: string, tool: unknown, args: unknown, line: number): void {
    const { turn, batch, time, model, conversation = this.log.source.file } = this;
    const call = this.log.ask(
      { id, tool, args, line, conversation, turn, batch, time, labels: { model, project: this.project } },
      id,
    );
    if (call) this.calls.set(id, call);
  }

  private readCall(payload: unknown, line: number): void {
    const [id = "", name, namespace] = ["call_id", "name", "namespace"].map((key) => nameAt(payload, key));
    const args = firstOf(payload, "arguments", "input");
    this.add(id, namespace ? `${namespace.replace(/__$/, "")}__${name}` : name, args, line);
    if (name === "write_stdin") this.polls.set(id, nameAt(parseJson(asText(args)), "session_id") ?? "");
    if (name === "exec" && dig(payload, "type") === "custom_tool_call") this.script = id;
  }

  private readOutput(payload: unknown): void {
    const id = nameAt(payload, "call_id") ?? "";
    this.batch++;
    if (this.script === id) this.script = undefined;
    this.log.answer(id, this.resultOf(id, textOf(dig(payload, "output")), this.polls.get(id)));
  }

  private resultOf(id: string, text: string, polled: string | undefined): Result {
    const marked = MARKERS.find(([, marker]) => marker.test(text));
    if (marked) return { outcome: marked[0], message: text };
    const command = readCommand(text);
    if (!command) return { ...succeeded(text), byText: true };
    if (command.session && polled === undefined) this.running.set(command.session, id);
    if (!command.exitCode) return succeeded(text);
    const exit = exited(command.exitCode, command.output);
    if (polled === undefined) return exit;
    // The exit belongs to the call that started the process. The poll did its job.
    this.settle(this.running.get(polled) ?? "", exit);
    this.running.delete(polled);
    return OK;
  }

  private readEvent(payload: unknown, line: number): void {
    const type = dig(payload, "type");
    const item = type === "item_completed" ? dig(payload, "item") : undefined;
    if (type === "user_message" || dig(item, "type") === "UserMessage") this.turn++;
    else if (item) this.readScriptItem(item, line);
    else if (type === "mcp_tool_call_end") {
      const [error, answer] = [dig(payload, "result", "Err"), dig(payload, "result", "Ok")];
      if (error === undefined && dig(answer, "isError") !== true) return;
      this.mcpFailures.set(nameAt(payload, "call_id") ?? "", failure(textOf(error ?? dig(answer, "content"))));
    }
  }

  /** A script says "completed" even when a command in it failed, so its commands are counted in its place. */
  private readScriptItem(item: unknown, line: number): void {
    const tool = SCRIPT_TOOLS.get(dig(item, "type"));
    const [id, script] = [nameAt(item, "id"), this.calls.get(this.script ?? "")];
    if (!script || !tool || !id) return;
    this.log.drop(script);
    const changes = dig(item, "changes");
    this.add(id, tool, isObject(changes) ? { files: Object.keys(changes) } : { command: dig(item, "command") }, line);
    this.log.answer(id, resultOfItem(item));
  }
}

function resultOfItem(item: unknown): Result {
  const [status, code] = [dig(item, "status"), Number(dig(item, "exit_code"))];
  const output = asText(firstOf(item, "aggregated_output", "stderr"));
  if (status === "declined") return DENIED;
  if (code) return exited(code, output);
  return status === "failed" ? failedAs("error", output) : succeeded(output);
}

export const codex: Format = {
  name: "codex",
  homes: (home, env) =>
    ["sessions", "archived_sessions"].map((name) => join(env.CODEX_HOME || join(home, ".codex"), name)),
  recognise: (record) => RECORD_TYPES.includes(nameAt(record, "type") ?? "") && isObject(dig(record, "payload")),
  open: (log) => new Rollout(log),
};
