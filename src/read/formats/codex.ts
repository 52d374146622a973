// Codex CLI rollouts. No result has a failure flag: outcomes come from exit codes and from how the output starts.
import * as z from "zod";
import type { Call, Result } from "../../call.js";
import { asText, bothEnds, isObject, parseJson } from "../../excerpt.js";
import { parseTime } from "../../time.js";
import { anything, dig, label, labelAt, toolName } from "../fields.js";
import type { Format, Reader, Request, Sink } from "../format.js";
import { exited, failedAs, failure, textOf } from "../results.js";

const RECORD_TYPES = ["session_meta", "turn_context", "response_item", "event_msg"];

const toolCall = z.object({
  call_id: z.string(),
  name: toolName,
  namespace: label,
  arguments: anything,
  input: anything,
});
const toolOutput = z.object({ call_id: z.string(), output: anything });
const scriptItem = z.object({
  id: z.string(),
  status: label,
  exit_code: z.number().nullish(),
  command: anything,
  changes: anything,
  aggregated_output: anything,
  stderr: anything,
});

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
  private readonly running = new Map<string, Call>();
  private readonly mcpFailures = new Map<string, Result>();
  private script: { id: string; replaced: boolean } | undefined;
  private conversation: string | undefined;
  private model: string | undefined;
  private time: number | undefined;
  private turn = 0;
  private batch = 0;

  constructor(private readonly sink: Sink) {}

  record(value: unknown, line: number): void {
    const [type, payload] = [dig(value, "type"), dig(value, "payload")];
    this.time = parseTime(dig(value, "timestamp"));
    if (type === "session_meta") this.conversation ??= labelAt(payload, "id");
    else if (type === "turn_context") this.model = labelAt(payload, "model") ?? this.model;
    else if (type === "event_msg") this.readEvent(payload, line);
    else if (type === "response_item") {
      const kind = dig(payload, "type");
      if (kind === "function_call" || kind === "custom_tool_call") this.readCall(payload, line);
      else if (kind === "function_call_output" || kind === "custom_tool_call_output") this.readOutput(payload, line);
    }
  }

  end(): void {
    for (const [id, call] of this.calls) this.sink.emit(Object.assign(call, this.mcpFailures.get(id)));
  }

  private add(request: Request & { id: string }): Call {
    const { turn, batch, time, model, conversation = this.sink.file } = this;
    const call = this.sink.draft({ ...request, conversation, turn, batch, time, model });
    this.calls.set(request.id, call);
    return call;
  }

  private readCall(payload: unknown, line: number): void {
    const fields = this.sink.check(toolCall, payload, line);
    if (!fields) return;
    const { call_id: id, name, namespace } = fields;
    const args = fields.arguments ?? fields.input;
    this.add({ id, tool: namespace ? `${namespace.replace(/__$/, "")}__${name}` : name, args, line });
    if (name === "write_stdin") this.polls.set(id, labelAt(parseJson(asText(args)), "session_id") ?? "");
    const isScript = name === "exec" && dig(payload, "type") === "custom_tool_call";
    if (isScript) this.script = { id, replaced: false };
  }

  private readOutput(payload: unknown, line: number): void {
    const fields = this.sink.check(toolOutput, payload, line);
    if (!fields) return;
    this.batch++;
    const script = this.script?.id === fields.call_id ? this.script : undefined;
    if (script) this.script = undefined;
    const call = this.calls.get(fields.call_id);
    if (call) Object.assign(call, this.resultOf(call, textOf(fields.output), this.polls.get(fields.call_id)));
    else if (!script?.replaced) this.sink.orphans(1);
  }

  private resultOf(call: Call, text: string, polled: string | undefined): Result {
    const marked = MARKERS.find(([, marker]) => marker.test(text));
    if (marked) return { outcome: marked[0], message: bothEnds(text) };
    const command = readCommand(text);
    if (!command) return { ...this.sink.success(text), byText: true };
    if (command.session && polled === undefined) this.running.set(command.session, call);
    if (!command.exitCode) return this.sink.success(text);
    const exit = exited(command.exitCode, command.output);
    if (polled === undefined) return exit;
    // The exit belongs to the call that started the process. The poll did its job.
    Object.assign(this.running.get(polled) ?? {}, exit);
    this.running.delete(polled);
    return { outcome: "ok" };
  }

  private readEvent(payload: unknown, line: number): void {
    const type = dig(payload, "type");
    const item = type === "item_completed" ? dig(payload, "item") : undefined;
    if (type === "user_message" || dig(item, "type") === "UserMessage") this.turn++;
    else if (item) this.readScriptItem(item, line);
    else if (type === "mcp_tool_call_end") {
      const [error, answer] = [dig(payload, "result", "Err"), dig(payload, "result", "Ok")];
      if (error === undefined && dig(answer, "isError") !== true) return;
      this.mcpFailures.set(labelAt(payload, "call_id") ?? "", failure(textOf(error ?? dig(answer, "content"))));
    }
  }

  /** A script says "completed" even when a command in it failed, so its commands are counted in its place. */
  private readScriptItem(item: unknown, line: number): void {
    const tool = SCRIPT_TOOLS.get(dig(item, "type"));
    const fields = this.script && tool ? this.sink.check(scriptItem, item, line) : undefined;
    if (!this.script || !tool || !fields) return;
    this.script.replaced = true;
    this.calls.delete(this.script.id);
    const args = isObject(fields.changes) ? { files: Object.keys(fields.changes) } : { command: fields.command };
    Object.assign(this.add({ id: fields.id, tool, args, line }), this.resultOfItem(fields));
  }

  private resultOfItem({ status, exit_code, aggregated_output, stderr }: z.output<typeof scriptItem>): Result {
    const output = asText(aggregated_output ?? stderr);
    if (status === "declined") return { outcome: "denied" };
    if (exit_code) return exited(exit_code, output);
    return status === "failed" ? failedAs("error", output) : this.sink.success(output);
  }
}

export const codex: Format = {
  name: "codex",
  recognise: (record) => RECORD_TYPES.includes(labelAt(record, "type") ?? "") && isObject(dig(record, "payload")),
  open: (sink) => new Rollout(sink),
};
